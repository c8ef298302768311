import { hasPanel } from '../../ui/panel/open.ts';
import { forgetUploads, loadDraft, saveDraft, saveUploads, takeAdditions } from '../../ui/panel/stash.ts';
import { readTabChats, setTabChat } from '../../ui/panel/tab-chats.ts';
import type { UserServices } from '../state/services.ts';
import { startAnnouncements } from './announce.ts';
import { servePanels } from './panels.ts';

function forget(tab: number): Promise<unknown> {
  return Promise.all([setTabChat(tab), saveDraft(tab), saveUploads(tab, []), takeAdditions(tab)]);
}

/** Only adds listeners: nothing reaches the host before a panel asks. */
export function startChat(ready: Promise<UserServices>): void {
  if (!hasPanel) return;
  servePanels(ready);
  startAnnouncements(ready);
  chrome.runtime.onStartup.addListener(forgetUploads);
  chrome.runtime.onInstalled.addListener(forgetUploads);
  chrome.tabs.onRemoved.addListener(forget);
  // A tab that Chrome discards comes back under a new id.
  chrome.tabs.onReplaced.addListener(async (added, removed) => {
    await setTabChat(added, (await readTabChats()).get(removed));
    const { saved, uploads } = await loadDraft(removed);
    await Promise.all([saveDraft(added, saved), saveUploads(added, uploads)]);
    await forget(removed);
  });
}
