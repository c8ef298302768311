import { documentGone } from '../document-port.ts';

/** By the signal that ends with a document's Port. */
const injected = new WeakSet<AbortSignal>();

/** Adds the drawing methods to a document's page script. */
export async function injectDrawing(tabId: number, page: { documentId: string; gone: AbortSignal }): Promise<void> {
  if (injected.has(page.gone)) return;
  const target = { tabId, documentIds: [page.documentId] };
  await chrome.scripting
    .executeScript({ target, files: ['dist/page/show.js'], injectImmediately: true })
    // Chrome's own message can hold the address of a page that is not shared.
    .catch(() => Promise.reject(documentGone()));
  injected.add(page.gone);
}
