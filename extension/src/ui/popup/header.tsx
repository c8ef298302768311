import type { VNode } from 'preact';
import type { View } from '../contract.ts';
import { Button } from '../shared/controls.tsx';
import { Icon } from '../shared/icons.tsx';
import { Dot, StartButton, StatusText } from '../shared/status.tsx';
import { t } from '../shared/text.ts';
import { changeSettings, send } from '../shared/worker.ts';
import { sendToOthers } from './other-browsers.tsx';

const MENU = ['restart_hub', 'stop', 'stop_all'] as const;

export function Header({ view: { status, consent } }: { view: View }): VNode {
  const { readOnly, silent } = consent.settings;
  const items = MENU.filter((type) => status.state === 'connected' || type === 'stop');
  return (
    <header class="line">
      <h1 class="unseen">{t('name')}</h1>
      {status.state === 'stopped' ? (
        <span class="dot-menu">
          <Dot status={status} />
        </span>
      ) : (
        <>
          <button type="button" class="quiet dot-menu" popovertarget="menu" aria-label={t('menu')} title={t('menu')}>
            <Dot status={status} />
            <Icon name="chevron" />
          </button>
          <div id="menu" class="menu" popover="auto">
            {items.map((type) => (
              <button
                key={type}
                type="button"
                class="quiet"
                popovertarget="menu"
                popovertargetaction="hide"
                aria-label={t(`menu_${type}`)}
                aria-describedby={type}
                onClick={() => send({ type })}
              >
                {t(`menu_${type}`)}
                <span class="hint" id={type}>
                  {t(`menuHint_${type}`)}
                </span>
              </button>
            ))}
          </div>
        </>
      )}
      <StatusText status={status} />
      <StartButton status={status} />
      <span class="grow" />
      <span title={t('readOnlyHint')}>
        <Button look="quiet" pressed={readOnly} onPress={() => changeSettings({ readOnly: !readOnly })}>
          <Icon name="eye" />
          {t('readOnly')}
        </Button>
      </span>
      <span title={t('silentHint')}>
        <Button
          look="quiet"
          pressed={silent}
          onPress={() => sendToOthers({ type: 'silence_everywhere', silent: !silent })}
        >
          <Icon name="moon" />
          {t('silent')}
        </Button>
      </span>
    </header>
  );
}
