import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { ModelProvider } from '../../../../../protocol/generated/chat-types.ts';
import { Button, Choice } from '../../shared/controls.tsx';
import { oneLine, t } from '../../shared/text.ts';
import { Entry, Form } from '../editing/form.tsx';
import { KeptRow } from '../editing/row.tsx';
import { attempt } from '../host.ts';
import type { PanelProps } from '../parts.ts';
import { Critic } from './critic.tsx';
import { ProviderForm, ProviderRow } from './providers.tsx';
import { setup, update } from './setup.ts';

const BUDGETS = [10, 25, 50, 100, 250, 1000];
const EXAMPLE = '{"mcpServers": {"notes": {"url": "https://…"}}}';

function ServerForm({ onClose }: { onClose(): unknown }): VNode {
  const json = useSignal('');
  const add = (): Promise<unknown> => update('models/addServers', { json: json.value }).then(onClose);
  return (
    <Form title={t('modelsAddServer')} submit={t('add')} onSubmit={add} onCancel={onClose}>
      <Entry
        label={t('modelsServerJson')}
        value={json}
        hint={t('modelsServerJsonHint')}
        placeholder={EXAMPLE}
        rows={8}
      />
    </Form>
  );
}

export function ModelsView({ view }: PanelProps): VNode | null {
  const editing = useSignal<ModelProvider | 'server' | undefined>(undefined);
  const close = (): unknown => (editing.value = undefined);
  useEffect(() => void attempt(() => update('models/setup', {})), []);
  if (!setup.value) return null;
  if (editing.value === 'server') return <ServerForm onClose={close} />;
  if (editing.value) return <ProviderForm provider={editing.value} onClose={close} />;
  const { providers, maxSteps, servers } = setup.value;
  const budgets = [...new Set([...BUDGETS, maxSteps])].sort((a, b) => a - b);
  return (
    <>
      <section class="kept-section">
        <p class="hint">{t('modelsHint')}</p>
        <ul>
          {providers.map((provider) => (
            <ProviderRow key={provider.id} provider={provider} onEdit={() => (editing.value = provider)} />
          ))}
        </ul>
        <Choice
          label={t('modelsBudget')}
          hint={t('modelsBudgetHint')}
          value={maxSteps}
          options={budgets.map((budget) => [budget, budget.toLocaleString(t('language'))])}
          onChange={(budget) => attempt(() => update('models/choose', { maxSteps: budget }))}
        />
      </section>
      <section class="kept-section">
        <div class="line">
          <h2 class="grow">{t('modelsServers')}</h2>
          <Button onPress={() => (editing.value = 'server')}>{t('modelsAddServer')}</Button>
        </div>
        <p class="hint">{t('modelsServersHint')}</p>
        <ul hidden={servers.length === 0}>
          {servers.map(({ name, target }) => (
            <KeptRow key={name} name={name} onDelete={() => update('models/removeServer', { name })}>
              <b>{name}</b>
              <p class="hint">{oneLine(target)}</p>
            </KeptRow>
          ))}
        </ul>
      </section>
      <Critic setup={setup.value} isOn={view.consent.settings.critic} />
    </>
  );
}
