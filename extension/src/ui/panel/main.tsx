import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { CardView } from '../cards/card.tsx';
import type { View } from '../contract.ts';
import { mount } from '../shared/mount.tsx';
import { OngoingNotice } from '../shared/ongoing.tsx';
import { Breakage, Problem, StatusLine } from '../shared/status.tsx';
import { followTabs } from '../shared/tabs.ts';
import { t } from '../shared/text.ts';
import { release } from './actions.ts';
import { loadAgents } from './agents/store.ts';
import { chatById, reloadChats } from './chat.ts';
import { ChatView } from './chat-view.tsx';
import { draftOf } from './composer/drafts.ts';
import { useAdditions } from './composer/intake.ts';
import type { ChatProps } from './context.ts';
import { Header } from './header.tsx';
import { onNotice } from './host.ts';
import { ProposalNotices } from './memory/proposals.tsx';
import { VIEWS } from './parts.ts';
import { shownView, tabChats } from './route.ts';
import { chatOfTab } from './tab-chats.ts';
import { answerForChat } from './watching.ts';

const openTabs = followTabs();
onNotice('chats/deleted', ({ chatId }) => void release(chatId));

function Panel(props: ChatProps): VNode {
  const { view, tab, tabs, draft, chatId } = props;
  const shown = VIEWS.find(({ id }) => id === shownView.value);
  const isConnected = view.status.state === 'connected';
  useAdditions(tab.id, draft);
  useEffect(() => (chatId && !shown ? answerForChat(chatId) : undefined), [chatId, shown]);
  useEffect(() => {
    if (!isConnected) return;
    void loadAgents();
    reloadChats();
  }, [isConnected]);
  return (
    <>
      <Header {...props} shown={shown} />
      <aside aria-label={t('panelCards')}>
        {isConnected ? <Breakage status={view.status} /> : <StatusLine status={view.status} />}
        {view.cards.map((card) => (
          <CardView key={card.id} card={card} tabs={tabs} consent={view.consent} />
        ))}
        {view.ongoing.map((item) => (
          <OngoingNotice key={item.id} item={item} tabs={tabs} />
        ))}
        {isConnected && <ProposalNotices />}
        <Problem />
      </aside>
      {shown ? (
        <main class="view">
          <shown.View {...props} />
        </main>
      ) : (
        <ChatView {...props} />
      )}
    </>
  );
}

/** One panel serves a window, and shows the chat of whichever tab is in front. */
function FrontTab({ view }: { view: View }): VNode | null {
  const [tabs, chats] = [openTabs.value, tabChats.value];
  const tab = tabs?.current;
  if (!tab || !chats) return null;
  const chatId = chatOfTab(chats, view.consent, tab.id);
  const chat = chatId === undefined ? undefined : chatById(chatId);
  return <Panel view={view} tabs={tabs} tab={tab} draft={draftOf(tab.id)} chatId={chatId} chat={chat} />;
}

mount(FrontTab, t('panelTitle'));
