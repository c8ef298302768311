import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { ChatAgent } from '../../../../../protocol/generated/chat-types.ts';
import { Button } from '../../shared/controls.tsx';
import { WithCode } from '../../shared/status.tsx';
import { oneLine, t } from '../../shared/text.ts';
import type { PanelProps } from '../parts.ts';
import { showChat } from '../route.ts';
import { ShellLine, SignIn } from './sign-in.tsx';
import { agents, envFile, installedAgents, loadAgents, pickAgent } from './store.ts';

function Missing({ agent: { title, hint } }: { agent: ChatAgent }): VNode {
  return (
    <li>
      <strong>{oneLine(title)}</strong>
      {hint && <ShellLine text={hint} label={t('panelCopyCommand', oneLine(title))} />}
    </li>
  );
}

export function AgentsView({ draft }: PanelProps): VNode {
  useEffect(() => void loadAgents(), []);
  const missing = agents.value?.filter(({ installed }) => !installed) ?? [];
  const use = (name: string): void => {
    pickAgent(draft, name);
    showChat();
  };
  return (
    <>
      <div class="field">
        <h2>{t('panelInstalled')}</h2>
        <Button look="quiet" onPress={loadAgents}>
          {t('panelLookAgain')}
        </Button>
      </div>
      <ul class="agent-list">
        {installedAgents().map((agent) => (
          <li key={agent.name}>
            <div class="field">
              <strong>{oneLine(agent.title)}</strong>
              <Button label={t('panelUseNamed', oneLine(agent.title))} onPress={() => use(agent.name)}>
                {t('panelUse')}
              </Button>
            </div>
            {agent.signIn.length > 0 && <SignIn agent={agent} />}
          </li>
        ))}
      </ul>
      <p class="hint">
        <WithCode text={t('panelAgentsHint', envFile.value)} />
      </p>
      {missing.length > 0 && <h2>{t('panelNotInstalled')}</h2>}
      <ul class="agent-list">
        {missing.map((agent) => (
          <Missing key={agent.name} agent={agent} />
        ))}
      </ul>
    </>
  );
}
