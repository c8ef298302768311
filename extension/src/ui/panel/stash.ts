import { clear, createStore, del, get, set } from 'idb-keyval';
import type { ChatSettings, Upload } from '../../../../protocol/generated/chat-types.ts';
import type { TabAt } from '../../consent/access.ts';
import type { ChromeTabId } from '../../consent/state.ts';

// What waits for a tab's next message, while no panel need be open.

export interface SavedDraft {
  text: string;
  site?: string;
  tabs: TabAt[];
  agent?: string;
  settings: ChatSettings;
}

/** From the context menu: something to attach, or why it could not be taken. */
export type Addition = { upload: Upload } | { failure: string };

/** Session storage holds 10 MB in all, so attachments lie here. The format's version is in the name. */
const files = createStore('unsent-files-1', 'files');

const draftKey = (tab: ChromeTabId): string => `draft:${tab}`;
const additionPrefix = (tab: ChromeTabId): string => `added:${tab}:`;

export async function loadDraft(tab: ChromeTabId): Promise<{ saved?: SavedDraft; uploads: Upload[] }> {
  const saved = (await chrome.storage.session.get<Record<string, SavedDraft>>(draftKey(tab)))[draftKey(tab)];
  // Files without a draft are from an earlier run of the browser, in which the id was another tab's.
  if (!saved) return { uploads: [] };
  return { saved, uploads: (await get<Upload[]>(tab, files)) ?? [] };
}

export function saveDraft(tab: ChromeTabId, draft?: SavedDraft): Promise<void> {
  return draft ? chrome.storage.session.set({ [draftKey(tab)]: draft }) : chrome.storage.session.remove(draftKey(tab));
}

export function saveUploads(tab: ChromeTabId, uploads: Upload[]): Promise<void> {
  return uploads.length > 0 ? set(tab, uploads, files) : del(tab, files);
}

export function forgetUploads(): Promise<void> {
  return clear(files);
}

export function leaveAddition(tab: ChromeTabId, addition: Addition): Promise<void> {
  return chrome.storage.session.set({ [`${additionPrefix(tab)}${Date.now()}:${crypto.randomUUID()}`]: addition });
}

/** Under a lock, so that two takers never get the same one. */
export function takeAdditions(tab: ChromeTabId): Promise<Addition[]> {
  return navigator.locks.request('additions', async () => {
    const keys = (await chrome.storage.session.getKeys()).filter((key) => key.startsWith(additionPrefix(tab)));
    const additions = await chrome.storage.session.get<Record<string, Addition>>(keys);
    await chrome.storage.session.remove(keys);
    return Object.values(additions);
  });
}

/** Returns the function that stops listening. */
export function onAddition(tab: ChromeTabId, listener: () => void): () => void {
  const hear = (changes: Record<string, chrome.storage.StorageChange>): void => {
    if (Object.entries(changes).some(([key, { newValue }]) => newValue && key.startsWith(additionPrefix(tab))))
      listener();
  };
  chrome.storage.session.onChanged.addListener(hear);
  return () => chrome.storage.session.onChanged.removeListener(hear);
}
