// Chrome lists no frame whose address is a blob: URL, such as a preview or a generated report. It does announce its commit.

import type { BrowserFrame } from './documents.ts';
import { askBriefly } from './wake/ask-briefly.ts';

const MAX_PER_TAB = 50;

const committed = new Map<number, BrowserFrame[]>();

function forget(tabId: number, isGone: (frame: BrowserFrame) => boolean): void {
  const rest = committed.get(tabId)?.filter((frame) => !isGone(frame)) ?? [];
  if (rest.length > 0) committed.set(tabId, rest);
  else committed.delete(tabId);
}

/** Call at start-up, before the listeners that ask for a tab's frames. */
export function noteBlobFrames(): void {
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, documentId, parentDocumentId, url }) => {
    forget(tabId, (frame) => frame.frameId === frameId);
    // A blob:null address does not say whose content it holds.
    if (!url.startsWith('blob:http')) return;
    const frame = { frameId, documentId, parentDocumentId, url };
    committed.set(tabId, [...(committed.get(tabId) ?? []), frame].slice(-MAX_PER_TAB));
  });
  chrome.tabs.onRemoved.addListener((tabId) => committed.delete(tabId));
}

export function topBlobFrame(tabId: number): BrowserFrame | undefined {
  return committed.get(tabId)?.find(({ frameId }) => frameId === 0);
}

/** Nothing tells of a frame's removal, so each is tried with a script that does nothing. */
export async function blobFrames(tabId: number): Promise<BrowserFrame[]> {
  const ifThere = async (frame: BrowserFrame): Promise<BrowserFrame[]> =>
    (await askBriefly({ tabId, documentIds: [frame.documentId] }, () => true)) ? [frame] : [];
  return (await Promise.all((committed.get(tabId) ?? []).map(ifThere))).flat();
}
