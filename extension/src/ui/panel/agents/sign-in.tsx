import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { ChatAgent } from '../../../../../protocol/generated/chat-types.ts';
import { Button, CopyButton } from '../../shared/controls.tsx';
import { WithCode } from '../../shared/status.tsx';
import { oneLine, spelledOut, t } from '../../shared/text.ts';
import { BUILTIN } from '../models/setup.ts';
import { showView } from '../route.ts';
import { probes, signIn } from './store.ts';

/** A line for the user to run in a terminal. */
export function ShellLine({ text, label }: { text: string; label: string }): VNode {
  const shown = spelledOut(text);
  return (
    <div class="line shell-line">
      <code class="grow">{shown}</code>
      <CopyButton text={shown} label={label} />
    </div>
  );
}

export function SignIn({ agent }: { agent: ChatAgent }): VNode {
  const state = useSignal<'idle' | 'waiting' | 'tried'>('idle');
  const begin = async (methodId: string): Promise<void> => {
    state.value = 'waiting';
    await signIn(agent.name, methodId);
    state.value = 'tried';
  };
  const isDone = state.value === 'tried' && probes.value[agent.name] === 'ready';
  return (
    <div class="sign-in">
      {agent.name === BUILTIN && <Button onPress={() => showView('models')}>{t('modelsOpen')}</Button>}
      {agent.signIn.map(({ id, name, description, command }) =>
        command ? (
          <div key={id}>
            <p class="hint">{t('panelSignInByCommand', oneLine(name))}</p>
            <ShellLine text={command} label={t('panelCopyCommand', oneLine(name))} />
          </div>
        ) : (
          <div key={id}>
            <Button onPress={() => begin(id)}>{oneLine(name)}</Button>
            {description && (
              <p class="hint">
                <WithCode text={oneLine(description)} />
              </p>
            )}
          </div>
        ),
      )}
      <p class="hint" role="status">
        {state.value === 'waiting' && t('panelSigningIn')}
        {isDone && t('panelSignedIn')}
      </p>
    </div>
  );
}
