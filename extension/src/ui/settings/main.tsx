import type { VNode } from 'preact';
import type { View } from '../contract.ts';
import { mount } from '../shared/mount.tsx';
import { t } from '../shared/text.ts';

function SettingsScreen({ view: { status } }: { view: View }): VNode {
  return (
    <main>
      <h1>{t('settings')}</h1>
      {status.state === 'connected' &&
        (['endpoint', 'token'] as const).map((name) => (
          <p key={name}>
            <label>
              {t(name)} <input readOnly value={status[name]} />
            </label>
            <button
              type="button"
              aria-label={t(`copy_${name}`)}
              onClick={() => navigator.clipboard.writeText(status[name])}
            >
              {t('copy')}
            </button>
          </p>
        ))}
    </main>
  );
}

mount(SettingsScreen, t('settings'));
