import type { Upload } from '../../../../protocol/generated/chat-types.ts';
import type { ChromeTabId } from '../../consent/state.ts';

// What waits in session storage for a tab's next message, while no panel need be open.

/** From the context menu: something to attach, or why it could not be taken. */
export type Addition = { upload: Upload } | { failure: string };

const textKey = (tab: ChromeTabId): string => `draft:${tab}`;
const additionPrefix = (tab: ChromeTabId): string => `added:${tab}:`;

export async function loadText(tab: ChromeTabId): Promise<string> {
  return (await chrome.storage.session.get<Record<string, string>>(textKey(tab)))[textKey(tab)] ?? '';
}

export function saveText(tab: ChromeTabId, text: string): Promise<void> {
  return text ? chrome.storage.session.set({ [textKey(tab)]: text }) : chrome.storage.session.remove(textKey(tab));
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
