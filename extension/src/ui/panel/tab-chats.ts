import type { ChromeTabId } from '../../consent/state.ts';

const PREFIX = 'chat:';

/** Which chat each tab's panel shows. It grants nothing, and ends with the browser, as the tabs' ids do. */
export type TabChats = Map<ChromeTabId, string>;

export async function readTabChats(): Promise<TabChats> {
  const keys = (await chrome.storage.session.getKeys()).filter((key) => key.startsWith(PREFIX));
  const entries = Object.entries(await chrome.storage.session.get<Record<string, string>>(keys));
  return new Map(entries.map(([key, chatId]) => [Number(key.slice(PREFIX.length)), chatId]));
}

export function setTabChat(tab: ChromeTabId, chatId?: string): Promise<void> {
  const key = PREFIX + tab;
  return chatId === undefined ? chrome.storage.session.remove(key) : chrome.storage.session.set({ [key]: chatId });
}

export function onTabChatsChange(listener: () => void): void {
  chrome.storage.session.onChanged.addListener((changes) => {
    if (Object.keys(changes).some((key) => key.startsWith(PREFIX))) listener();
  });
}
