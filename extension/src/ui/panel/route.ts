import { signal } from '@preact/signals';
import type { ChromeTabId } from '../../consent/state.ts';
import { setTabChat } from './tab-chats.ts';

/** The id of the view that is shown in place of the chat. */
export const shownView = signal<string | undefined>(undefined);

export function showView(id: string): void {
  shownView.value = id;
}

export function showChat(): void {
  shownView.value = undefined;
}

/** Makes a chat that of a tab, and shows it. The tab is not shared before the next message. */
export async function openChat(tab: ChromeTabId, chatId: string): Promise<void> {
  await setTabChat(tab, chatId);
  showChat();
}
