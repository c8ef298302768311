import type { ChatNotice } from '../../../../protocol/chat.ts';
import type { ChatInfo } from '../../../../protocol/generated/chat-types.ts';
import { getTab } from '../../browser/tabs.ts';
import { openPanel } from '../../ui/panel/open.ts';
import { readTabChats, setTabChat, tabsShowing } from '../../ui/panel/tab-chats.ts';
import { isWatched } from '../../ui/panel/watching.ts';
import { type MessageName, oneLine, t } from '../../ui/shared/text.ts';
import type { UserServices } from '../state/services.ts';
import { notify } from '../surfaces/notifications.ts';

/** The id carries the window, since a click must open the panel before anything is looked up. */
const ID = /^chat:(?<chatId>[^:]+):(?<windowId>\d+)$/;

async function tabOf(services: UserServices, chatId: string): Promise<chrome.tabs.Tab | undefined> {
  const [tab] = tabsShowing(await readTabChats(), services.consent(), chatId);
  return tab === undefined ? undefined : getTab(tab);
}

/** Names only the agent: the system keeps a history of notifications. */
async function announce(services: UserServices, info: ChatInfo, title: MessageName): Promise<void> {
  if (await isWatched(info.id)) return;
  const windowId = (await tabOf(services, info.id))?.windowId ?? (await chrome.windows.getLastFocused()).id;
  const { agents } = await services.link.chat('agents/list', {});
  const agent = agents.find(({ name }) => name === info.agent)?.title ?? info.agent;
  const id = `chat:${info.id}:${windowId}`;
  // One that is replaced under the same id is not shown again.
  await chrome.notifications.clear(id);
  notify(services, id, { title: t(title, oneLine(agent)), message: t('panelNotificationText') });
}

async function show(services: UserServices, chatId: string, windowId: number): Promise<void> {
  const own = await tabOf(services, chatId);
  const tab = own ?? (await chrome.tabs.create({ windowId }));
  if (tab.id === undefined) return;
  if (!own) await setTabChat(tab.id, chatId);
  await chrome.tabs.update(tab.id, { active: true });
  await chrome.windows.update(tab.windowId, { focused: true });
}

/** Tells the user who is looking elsewhere that a task has ended, or that its agent asks for a permission. */
export function startAnnouncements(ready: Promise<UserServices>): void {
  chrome.notifications.onClicked.addListener(async (id) => {
    const { chatId, windowId } = ID.exec(id)?.groups ?? {};
    if (!chatId) return;
    void openPanel(Number(windowId));
    void chrome.notifications.clear(id);
    await show(await ready, chatId, Number(windowId));
  });

  const waiting = new Set<string>();
  async function hear(services: UserServices, { name, params }: ChatNotice): Promise<void> {
    if (name === 'chats/ended') {
      const { info, reason, instanceId } = params;
      const isOurs = info.kind === 'panel' && instanceId === services.link.instanceId;
      if (isOurs && reason !== 'stopped') await announce(services, info, `panelEnd_${reason}`);
    } else if (name === 'chats/changed') {
      const { info } = params;
      const wasWaiting = waiting.delete(info.id);
      if (info.state !== 'waiting' || info.kind !== 'panel') return;
      waiting.add(info.id);
      if (!wasWaiting && (await tabOf(services, info.id))) await announce(services, info, 'panelWaiting');
    }
  }
  ready.then((services) => services.link.onChatNotice((notice) => void hear(services, notice)));
}
