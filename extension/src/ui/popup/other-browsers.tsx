import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Command, Control, OtherBrowser } from '../contract.ts';
import { Icon } from '../shared/icons.tsx';
import { oneLine, t } from '../shared/text.ts';
import { listAgents } from '../shared/words.ts';
import { ask, send } from '../shared/worker.ts';
import { ShareRow } from './row.tsx';

/** Browsers do not announce their changes to one another, so an open popup asks. */
const REFRESH_MS = 2000;

export const others = signal<OtherBrowser[]>([]);

let latest = 0;

async function refresh(): Promise<void> {
  const turn = ++latest;
  const { browsers } = await ask({ type: 'other_browsers' });
  if (browsers && turn === latest) others.value = browsers;
}

export async function sendToOthers(command: Command): Promise<void> {
  await send(command);
  await refresh();
}

export function OtherBrowsers(): VNode {
  useEffect(() => {
    let isShown = true;
    const poll = (): unknown => isShown && refresh().then(() => setTimeout(poll, REFRESH_MS));
    poll();
    return () => {
      isShown = false;
      latest++;
      others.value = [];
    };
  }, []);
  return (
    <>
      {others.value.map((browser) => (
        <Browser key={browser.instanceId} browser={browser} />
      ))}
    </>
  );
}

function Browser({ browser: { instanceId, label, shares } }: { browser: OtherBrowser }): VNode {
  const control = (what: Control): unknown => sendToOthers({ type: 'control_other', instanceId, control: what });
  const rows = shares?.everything
    ? [{ ...shares.everything, tabId: undefined, title: t('everyTabIn', label), site: undefined, paused: false }]
    : (shares?.tabs ?? []);
  return (
    <section class="shares">
      <h2 class="clip">
        <bdi>{oneLine(label)}</bdi>
      </h2>
      {rows.length === 0 ? (
        <p class="hint">{t(shares ? 'nothingShared' : 'noAnswer')}</p>
      ) : (
        <ul>
          {rows.map(({ tabId, title, site, level, agents, expiresAt, paused, wake }) => (
            <ShareRow
              key={tabId ?? 'everything'}
              icon={<Icon name={tabId ? 'globe' : 'tabs'} />}
              title={oneLine(title)}
              site={site && oneLine(site)}
              level={level}
              agents={listAgents(agents)}
              expiresAt={expiresAt}
              mark={paused ? 'paused' : undefined}
              wake={wake}
              isSilent={shares?.silent ?? false}
              onWake={(on) => control({ action: 'set_wake', tabId, wake: on })}
              onUnshare={() => control({ action: 'unshare', tabId })}
            />
          ))}
        </ul>
      )}
    </section>
  );
}
