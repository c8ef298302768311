/** By the signal that ends with a document's Port. */
const injected = new WeakMap<AbortSignal, Promise<unknown>>();

/** Adds the drawing methods to a document's page script, once. */
export async function injectDrawing(tabId: number, page: { documentId: string; gone: AbortSignal }): Promise<void> {
  const target = { tabId, documentIds: [page.documentId] };
  const injection =
    injected.get(page.gone) ??
    // It fails when the document has gone, which the next request says in words that name no address.
    chrome.scripting
      .executeScript({ target, files: ['dist/page/show.js'], injectImmediately: true })
      .catch(() => injected.delete(page.gone));
  injected.set(page.gone, injection);
  await injection;
}
