import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { clientSnippet, MCP_CLIENTS } from '../../../../protocol/client-snippets.ts';
import type { LinkStatus, View } from '../contract.ts';
import { Choice, CopyButton, Field } from '../shared/controls.tsx';
import { Section } from '../shared/page.tsx';
import { StatusLine, WithCode } from '../shared/status.tsx';
import { t } from '../shared/text.ts';
import { ask, send } from '../shared/worker.ts';

const LABEL_MAX = 64;

export function Connection({ view: { status, label } }: { view: View }): VNode {
  // An empty name brings back the browser's own.
  const rename = async (input: HTMLInputElement): Promise<void> => {
    await send({ type: 'set_label', label: input.value.trim() });
    input.value = (await ask({ type: 'view' })).view?.label ?? label;
  };
  return (
    <Section title={t('connection')}>
      <StatusLine status={status} />
      {status.state === 'connected' ? (
        (['endpoint', 'token'] as const).map((name) => (
          <Field key={name} label={t(name)} hint={t(`${name}Hint`)}>
            {(ids) => (
              <span class="line">
                <span class={name === 'token' ? 'wide secret' : 'wide'}>
                  <input {...ids} type="text" class="mono" readOnly value={status[name]} />
                </span>
                <CopyButton text={status[name]} label={t(`copy_${name}`)} />
              </span>
            )}
          </Field>
        ))
      ) : (
        <p class="hint">{t('startForToken')}</p>
      )}
      <Field label={t('label')} hint={t('labelHint')}>
        {(ids) => (
          <input
            {...ids}
            type="text"
            maxLength={LABEL_MAX}
            defaultValue={label}
            onChange={(event) => rename(event.currentTarget)}
          />
        )}
      </Field>
    </Section>
  );
}

export function Clients({ status }: { status: LinkStatus }): VNode {
  const chosen = useSignal('');
  const client = MCP_CLIENTS.find(({ id }) => id === chosen.value) ?? MCP_CLIENTS[0];
  if (!client) return <p />;
  const command = `tabduct connect ${client.id}`;
  const access =
    status.state === 'connected' && client.http ? { url: status.endpoint, token: status.token } : undefined;
  const snippet = access && clientSnippet(client, access);
  const [before, after] = (access && snippet?.split(access.token)) ?? [];
  return (
    <>
      <Choice
        label={t('client')}
        value={client.id}
        options={MCP_CLIENTS.map(({ id, name }) => [id, name])}
        onChange={(id) => (chosen.value = id)}
      />
      <div>
        <p>{t('connectByCommand')}</p>
        <div class="snippet">
          <pre>{command}</pre>
          <CopyButton text={command} label={t('copyCommand')} />
        </div>
        <p class="hint after-snippet">
          <WithCode text={t('commandHint')} />
        </p>
      </div>
      {snippet && (
        <details>
          <summary>
            <WithCode text={t('connectByFile', client.file)} />
          </summary>
          <div class="snippet">
            <pre>
              {before}
              <span class="secret">
                <span>{access.token}</span>
              </span>
              {after}
            </pre>
            <CopyButton text={snippet} label={t('copySnippet')} />
          </div>
        </details>
      )}
    </>
  );
}
