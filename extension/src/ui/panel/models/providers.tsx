import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { ModelProvider } from '../../../../../protocol/generated/chat-types.ts';
import { Button } from '../../shared/controls.tsx';
import { t } from '../../shared/text.ts';
import { probe } from '../agents/store.ts';
import { Entry, Form } from '../editing/form.tsx';
import { KeptRow } from '../editing/row.tsx';
import { BUILTIN, update } from './setup.ts';

const MIN_CONTEXT = 1024;

const nameOf = ({ id, name }: ModelProvider): string => (id === 'compatible' ? t('modelsCompatible') : name);

/** The picker under the message shows the models that the agent last offered. */
const refreshAgent = (): void => void probe(BUILTIN);

export function ProviderForm({ provider, onClose }: { provider: ModelProvider; onClose(): unknown }): VNode {
  const { id, account, needsKey, usualUrl, usualContextSize } = provider;
  const key = useSignal('');
  const baseUrl = useSignal(account?.baseUrl ?? '');
  const model = useSignal(account?.model ?? '');
  const size = useSignal(String(account?.contextSize ?? ''));
  const save = async (): Promise<void> => {
    const contextSize = size.value.trim() ? Number(size.value) : undefined;
    if (contextSize !== undefined && !(Number.isInteger(contextSize) && contextSize >= MIN_CONTEXT)) {
      throw new Error(t('modelsBadContext', MIN_CONTEXT));
    }
    await update('models/save', {
      provider: id,
      key: key.value,
      baseUrl: baseUrl.value,
      model: model.value,
      contextSize,
    });
    refreshAgent();
    onClose();
  };
  const unsaid = account?.hasKey ? t('modelsKeyStored') : needsKey ? undefined : t('modelsOptional');
  return (
    <Form title={nameOf(provider)} onSubmit={save} onCancel={onClose}>
      <Entry label={t('modelsKey')} value={key} hint={t('modelsKeyHint')} placeholder={unsaid} isSecret />
      <Entry label={t('modelsBaseUrl')} value={baseUrl} placeholder={usualUrl ?? 'http://127.0.0.1:8080/v1'} />
      <Entry label={t('modelsModel')} value={model} hint={t('modelsModelHint')} placeholder={t('modelsOptional')} />
      <Entry
        label={t('modelsContext')}
        value={size}
        hint={t('modelsContextHint', usualContextSize.toLocaleString(t('language')))}
        placeholder={t('modelsOptional')}
      />
    </Form>
  );
}

export function ProviderRow({ provider, onEdit }: { provider: ModelProvider; onEdit(): unknown }): VNode {
  const { id, account } = provider;
  const name = nameOf(provider);
  const facts = [
    account?.baseUrl,
    account?.hasKey && t('modelsHasKey'),
    account?.fromEnvironment && t('modelsFromEnvironment'),
  ];
  const summary = (
    <div>
      <b>{name}</b>
      <p class="hint">{facts.filter(Boolean).join(' · ') || t('modelsNotSetUp')}</p>
    </div>
  );
  if (account && !account.fromEnvironment) {
    const remove = (): Promise<void> => update('models/remove', { provider: id }).then(refreshAgent);
    return (
      <KeptRow name={name} actions={[[t('editEdit'), onEdit]]} onDelete={remove}>
        {summary}
      </KeptRow>
    );
  }
  return (
    <li class="kept">
      {summary}
      {!account && (
        <Button label={t('modelsSetUpNamed', name)} onPress={onEdit}>
          {t('modelsSetUp')}
        </Button>
      )}
    </li>
  );
}
