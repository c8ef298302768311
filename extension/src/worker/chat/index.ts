import { hasPanel } from '../../ui/panel/open.ts';
import { loadText, saveText, takeAdditions } from '../../ui/panel/stash.ts';
import { readTabChats, setTabChat } from '../../ui/panel/tab-chats.ts';
import type { UserServices } from '../state/services.ts';
import { startAnnouncements } from './announce.ts';
import { startChatMenus } from './menus.ts';
import { servePanels } from './panels.ts';

function forget(tab: number): Promise<unknown> {
  return Promise.all([setTabChat(tab), saveText(tab, ''), takeAdditions(tab)]);
}

/** Only adds listeners: nothing reaches the host before a panel asks. */
export function startChat(ready: Promise<UserServices>): void {
  if (!hasPanel) return;
  servePanels(ready);
  startChatMenus(ready);
  startAnnouncements(ready);
  chrome.tabs.onRemoved.addListener(forget);
  // A tab that Chrome discards comes back under a new id.
  chrome.tabs.onReplaced.addListener(async (added, removed) => {
    await setTabChat(added, (await readTabChats()).get(removed));
    await saveText(added, await loadText(removed));
    await forget(removed);
  });
}
