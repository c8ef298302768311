export interface RequestListener {
  /** Also for each hop of a redirect, which keeps the request's id. */
  started(details: chrome.webRequest.OnBeforeRequestDetails): void;
  sent(details: chrome.webRequest.OnSendHeadersDetails): void;
  answered(details: chrome.webRequest.OnHeadersReceivedDetails): void;
  redirected(details: chrome.webRequest.OnBeforeRedirectDetails): void;
  ended(details: chrome.webRequest.OnCompletedDetails | chrome.webRequest.OnErrorOccurredDetails): void;
}

/** Chrome tests each request against every listener, so beyond this many tabs the rest have one between them. */
const MAX_OWN_LISTENERS = 16;

/** webRequest events of chosen tabs. While those are few, Chrome filters, and other tabs' requests never wake the worker. */
export class RequestEvents {
  readonly #own = new Map<number, () => void>();
  readonly #pooled = new Set<number>();
  #stopPool?: () => void;

  constructor(private readonly listeners: Partial<RequestListener>[]) {}

  follow(tabId: number): void {
    if (this.#own.has(tabId) || this.#pooled.has(tabId)) return;
    if (this.#own.size < MAX_OWN_LISTENERS) {
      this.#own.set(
        tabId,
        this.#listen({ tabId }, () => true),
      );
      return;
    }
    this.#pooled.add(tabId);
    this.#stopPool ??= this.#listen({}, (id) => this.#pooled.has(id));
  }

  leave(tabId: number): void {
    this.#own.get(tabId)?.();
    this.#own.delete(tabId);
    this.#pooled.delete(tabId);
    if (this.#pooled.size > 0) return;
    this.#stopPool?.();
    this.#stopPool = undefined;
  }

  #listen(scope: { tabId?: number }, wants: (tabId: number) => boolean): () => void {
    const filter = { urls: ['<all_urls>', 'ws://*/*', 'wss://*/*'], ...scope };
    const relay =
      <Details extends { tabId: number }>(pick: (to: Partial<RequestListener>, details: Details) => void) =>
      (details: Details): undefined => {
        if (wants(details.tabId)) for (const listener of this.listeners) pick(listener, details);
      };
    const started = relay<Parameters<RequestListener['started']>[0]>((to, details) => to.started?.(details));
    const sent = relay<Parameters<RequestListener['sent']>[0]>((to, details) => to.sent?.(details));
    const answered = relay<Parameters<RequestListener['answered']>[0]>((to, details) => to.answered?.(details));
    const redirected = relay<Parameters<RequestListener['redirected']>[0]>((to, details) => to.redirected?.(details));
    const ended = relay<Parameters<RequestListener['ended']>[0]>((to, details) => to.ended?.(details));
    const { webRequest } = chrome;
    webRequest.onBeforeRequest.addListener(started, filter, ['requestBody']);
    webRequest.onSendHeaders.addListener(sent, filter, ['requestHeaders', 'extraHeaders']);
    webRequest.onHeadersReceived.addListener(answered, filter, ['responseHeaders', 'extraHeaders']);
    webRequest.onBeforeRedirect.addListener(redirected, filter);
    webRequest.onCompleted.addListener(ended, filter);
    webRequest.onErrorOccurred.addListener(ended, filter);
    return () => {
      webRequest.onBeforeRequest.removeListener(started);
      webRequest.onSendHeaders.removeListener(sent);
      webRequest.onHeadersReceived.removeListener(answered);
      webRequest.onBeforeRedirect.removeListener(redirected);
      webRequest.onCompleted.removeListener(ended);
      webRequest.onErrorOccurred.removeListener(ended);
    };
  }
}

export function headerValue(headers: { name: string; value?: string }[] | undefined, name: string): string | undefined {
  return headers?.find((header) => header.name.toLowerCase() === name)?.value;
}
