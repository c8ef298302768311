import { signal } from '@preact/signals';
import type { ChromeTabId } from '../../consent/state.ts';
import { onTabChatsChange, readTabChats, setTabChat, type TabChats } from './tab-chats.ts';

/** The id of the view that is shown in place of the chat. */
export const shownView = signal<string | undefined>(undefined);

export const tabChats = signal<TabChats | undefined>(undefined);

async function refresh(): Promise<void> {
  tabChats.value = await readTabChats();
}
onTabChatsChange(refresh);
void refresh();

export function showView(id: string): void {
  shownView.value = id;
}

export function showChat(): void {
  shownView.value = undefined;
}

/** Makes a chat that of a tab, and shows it. The tab is not shared before the next message. */
export async function openChat(tab: ChromeTabId, chatId: string): Promise<void> {
  await setTabChat(tab, chatId);
  await refresh();
  showChat();
}
