import { DIALOG_NOTICE as NOTICE } from '../../page-main/action/channel.ts';
import { askBriefly } from './ask-briefly.ts';

const MAX_MESSAGE = 2000;

export interface OpenDialog {
  type: string;
  /** Page text. */
  message: string;
}

const notices = new Map<number, OpenDialog & { documentId: string }>();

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
