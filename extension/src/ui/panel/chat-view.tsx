import type { VNode } from 'preact';
import { Button } from '../shared/controls.tsx';
import { oneLine, t } from '../shared/text.ts';
import { agents, chosenAgent, installedAgents, pickAgent } from './agents/store.ts';
import { Composer } from './composer/composer.tsx';
import type { ChatProps } from './context.ts';
import { HistoryEntry } from './history/entry.tsx';
import { useHistory } from './history/list.ts';
import { showView } from './route.ts';
import { TranscriptView } from './transcript/view.tsx';

const EARLIER_CHATS = 3;

/** After a restart the tabs are new to Tabduct, and this is the short way back to their chats. */
function EarlierChats(props: ChatProps): VNode | null {
  const chats = useHistory().found?.chats.filter(({ info }) => info.page?.url === props.tab.url) ?? [];
  if (chats.length === 0) return null;
  return (
    <section aria-label={t('panelEarlier')}>
      <h2 class="hint">{t('panelEarlier')}</h2>
      <ul>
        {chats.slice(0, EARLIER_CHATS).map(({ info }) => (
          <HistoryEntry {...props} key={info.id} info={info} />
        ))}
      </ul>
    </section>
  );
}

function Welcome(props: ChatProps): VNode {
  const mustChoose = agents.value && !chosenAgent(props);
  return (
    <div class="welcome-chat">
      <div class="invitation">
        <h2>{t(mustChoose ? 'panelChooseAgent' : 'panelWelcome')}</h2>
        <p class="hint">{t('panelWelcomeHint')}</p>
        {mustChoose && (
          <div class="choices">
            {installedAgents().map(({ name, title }) => (
              <Button key={name} onPress={() => pickAgent(props.draft, name)}>
                {oneLine(title)}
              </Button>
            ))}
            <Button look="quiet" onPress={() => showView('agents')}>
              {t('panelMoreAgents')}
            </Button>
          </div>
        )}
      </div>
      {agents.value && props.view.status.state === 'connected' && <EarlierChats {...props} />}
    </div>
  );
}

export function ChatView(props: ChatProps): VNode {
  const { chat, view } = props;
  return (
    <main class="chat-view">
      {!chat && <Welcome {...props} />}
      {chat?.isLoaded.value && <TranscriptView {...props} key={chat.id} chat={chat} />}
      {chat?.failure.value && view.status.state === 'connected' && (
        <div class="notice bad" role="alert">
          <p>{chat.failure.value}</p>
          <Button onPress={() => chat.load()}>{t('panelRetry')}</Button>
        </div>
      )}
      <Composer {...props} />
    </main>
  );
}
