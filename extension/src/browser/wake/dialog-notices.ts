import { DIALOG_NOTICE as NOTICE } from '../../page-main/action/channel.ts';
import { askBriefly } from './ask-briefly.ts';

const MAX_MESSAGE = 2000;

export interface OpenDialog {
  type: string;
  /** Page text. */
  message: string;
}

const notices = new Map<number, OpenDialog & { documentId: string }>();

/** Without the debugger, Chrome tells no extension of a dialog. So the page says when it is about to open one. */
export async function watchForDialogs(tabId: number, documentId: string): Promise<void> {
  const target = { tabId, documentIds: [documentId] };
  await chrome.scripting
    .executeScript({ target, injectImmediately: true, func: relayNotices, args: [NOTICE] })
    .catch(() => undefined);
}

/** The dialog that holds the tab's page. The page could forge its notice, so it counts only while the page is silent. */
export async function noticedDialog(tabId: number): Promise<OpenDialog | undefined> {
  const notice = notices.get(tabId);
  if (!notice) return undefined;
  const answered = (await askBriefly({ tabId, documentIds: [notice.documentId] }, () => true)) !== 'silent';
  if (answered && notices.get(tabId) === notice) notices.delete(tabId);
  return notices.get(tabId);
}

export function forgetDialog(tabId: number): void {
  notices.delete(tabId);
}

/** `isWatched` keeps out what pages say after they were unshared. */
export function listenForNotices(isWatched: (tabId: number) => boolean): void {
  chrome.runtime.onMessage.addListener((received: Record<string, unknown> | undefined, { tab, documentId }) => {
    if (!received?.[NOTICE] || tab?.id === undefined || !documentId || !isWatched(tab.id)) return;
    const { type, message } = Object(received[NOTICE]);
    if (!/^(alert|confirm|prompt)$/.test(type)) forgetDialog(tab.id);
    else notices.set(tab.id, { type, message: String(message).slice(0, MAX_MESSAGE), documentId });
  });
}

/** Sent as source to the isolated world. The message leaves before the dialog stops the page. */
function relayNotices(name: string): void {
  if (Reflect.get(window, name) === true) return;
  Reflect.set(window, name, true);
  addEventListener(name, (event) => {
    // The id is gone once the extension has been reloaded.
    if (chrome.runtime?.id) chrome.runtime.sendMessage({ [name]: Reflect.get(event, 'detail') }).catch(() => {});
  });
}
