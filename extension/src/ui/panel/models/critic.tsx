import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { ModelSetup } from '../../../../../protocol/generated/chat-types.ts';
import { Select, Switch } from '../../shared/controls.tsx';
import { oneLine, t } from '../../shared/text.ts';
import { changeSettings } from '../../shared/worker.ts';
import { attempt, request } from '../host.ts';
import { update } from './setup.ts';

/** The switch is the extension's own setting, so nothing on the host can turn the critic off. */
export function Critic({ setup: { critic = '', providers }, isOn }: { setup: ModelSetup; isOn: boolean }): VNode {
  const models = useSignal<[string, string][]>([]);
  const accounts = JSON.stringify(providers);
  useEffect(() => {
    void attempt(async () => {
      models.value = (await request('models/list', {})).models.map(({ value, name }) => [value, oneLine(name)]);
    });
  }, [accounts, models]);
  const isListed = models.value.some(([value]) => value === critic);
  const options = isListed
    ? models.value
    : [[critic, critic || t('modelsChooseCritic')] as [string, string], ...models.value];
  return (
    <section class="kept-section">
      <h2>{t('modelsCritic')}</h2>
      <Switch
        label={t('modelsCriticSwitch')}
        hint={t('modelsCriticHint')}
        on={isOn}
        onChange={(on) => changeSettings({ critic: on })}
      />
      <Select
        aria-label={t('modelsCriticModel')}
        value={critic}
        options={options}
        onChange={(value) => attempt(() => update('models/choose', { critic: value }))}
      />
      {isOn && !critic && <p class="error">{t('modelsCriticNeedsModel')}</p>}
    </section>
  );
}
