import { type Header, hideInHeaders, isVisible, type Lineage, type MaySee } from './addresses.ts';
import type { RequestListener } from './events.ts';
import { Journal } from './journal.ts';
import type { Lineages } from './lineages.ts';

/** One request and its response. Each hop of a redirect is one. Credentials are masked when it is read. */
export interface Exchange {
  id: number;
  lineage: Lineage;
  method: string;
  url: string;
  type: string;
  startedAt: number;
  /** When its headers went out, and when those of the response came. */
  sentAt?: number;
  answeredAt?: number;
  requestHeaders: Header[];
  requestBody?: string;
  status?: number;
  responseHeaders: Header[];
  /** Left out while it runs. */
  durationMs?: number;
  error?: string;
  servedBy?: 'cache' | 'service worker';
}

const MAX_URL_CHARS = 8000;
const MAX_HEADER_CHARS = 4000;
const MAX_REQUEST_BODY_BYTES = 64_000;
const MAX_RUNNING = 5000;
const ENTRY_OVERHEAD = 200;

function bodyText({ formData, raw }: NonNullable<chrome.webRequest.OnBeforeRequestDetails['requestBody']>): string {
  if (formData) {
    const fields = Object.entries(formData).flatMap(([name, values]) =>
      values.map((value) => [name, typeof value === 'string' ? value : '(binary)']),
    );
    return new URLSearchParams(fields).toString().slice(0, MAX_REQUEST_BODY_BYTES);
  }
  const parts = raw?.map(({ bytes }) =>
    bytes ? new TextDecoder().decode(bytes.slice(0, MAX_REQUEST_BODY_BYTES)) : '(file)',
  );
  return parts?.join('').slice(0, MAX_REQUEST_BODY_BYTES) ?? '';
}

export class NetworkLog implements RequestListener {
  readonly #journal = new Journal<Exchange>({ entriesPerTab: 1000, charsPerTab: 4e6, chars: 16e6 });
  readonly #running = new Map<string, { tabId: number; exchange: Exchange }>();

  constructor(
    private readonly lineages: Lineages,
    private readonly mayRecord: (tabId: number) => MaySee,
  ) {}

  started(details: chrome.webRequest.OnBeforeRequestDetails): void {
    const { tabId, requestId, type, method, url, timeStamp, requestBody } = details;
    this.#running.delete(requestId);
    // What other extensions fetch, and pages that are only prerendered, are not the shared page's doing.
    const isNavigation = type === 'main_frame' || type === 'sub_frame';
    const isForeign =
      !url.match(/^(?:http|ws)/) || (!isNavigation && details.initiator?.startsWith('chrome-extension:'));
    if (isForeign || details.documentLifecycle === 'prerender') return;
    const lineage = isNavigation ? this.lineages.ofNavigation(details, url) : this.lineages.of(details);
    if (!lineage) return;
    // A form posted from a site that the agent may not see holds that site's content.
    const sender = isNavigation && details.initiator?.startsWith('http') ? details.initiator : undefined;
    const isOwnBody = !sender || this.mayRecord(tabId)(type === 'main_frame' ? sender : lineage[0], sender);
    const exchange = this.record(tabId, {
      lineage,
      method,
      url,
      type,
      startedAt: timeStamp,
      requestHeaders: [],
      requestBody: requestBody && isOwnBody ? bodyText(requestBody) : undefined,
      responseHeaders: [],
    });
    if (!exchange) return;
    this.#running.set(requestId, { tabId, exchange });
    const [oldest = requestId] = this.#running.keys();
    if (this.#running.size > MAX_RUNNING) this.#running.delete(oldest);
  }

  sent({ tabId, requestId, timeStamp, requestHeaders = [] }: chrome.webRequest.OnSendHeadersDetails): void {
    const exchange = this.#recordable(requestId);
    if (!exchange) return;
    exchange.sentAt = timeStamp;
    exchange.requestHeaders = this.headersFor(tabId, exchange, requestHeaders);
  }

  answered({
    tabId,
    requestId,
    timeStamp,
    statusCode,
    responseHeaders = [],
  }: chrome.webRequest.OnHeadersReceivedDetails): void {
    const exchange = this.#recordable(requestId);
    if (!exchange) return;
    exchange.status = statusCode;
    exchange.answeredAt = timeStamp;
    exchange.responseHeaders = this.headersFor(tabId, exchange, responseHeaders);
  }

  redirected(details: chrome.webRequest.OnBeforeRedirectDetails): void {
    this.ended(details);
  }

  ended(details: chrome.webRequest.OnBeforeRedirectDetails | Parameters<RequestListener['ended']>[0]): void {
    const exchange = this.#running.get(details.requestId)?.exchange;
    if (!exchange) return;
    if (this.#recordable(details.requestId)) {
      exchange.durationMs = Math.round(details.timeStamp - exchange.startedAt);
      if ('statusCode' in details) exchange.status = details.statusCode;
      if ('error' in details && details.error !== 'net::OK') exchange.error = details.error;
      if (details.fromCache) exchange.servedBy = 'cache';
    } else {
      exchange.durationMs = 0;
      exchange.error = 'its end was not recorded';
    }
    this.#running.delete(details.requestId);
  }

  /** Undefined when the policy forbids it. */
  record(tabId: number, facts: Omit<Exchange, 'id'>): Exchange | undefined {
    if (!isVisible(this.mayRecord(tabId), facts.lineage, facts.url)) return undefined;
    const exchange = { ...facts, id: this.#journal.count(tabId) + 1, url: facts.url.slice(0, MAX_URL_CHARS) };
    this.#journal.add(tabId, exchange, ENTRY_OVERHEAD + exchange.url.length + (exchange.requestBody?.length ?? 0));
    return exchange;
  }

  headersFor(tabId: number, exchange: Exchange, headers: { name: string; value?: string }[]): Header[] {
    const short = headers.map(({ name, value = '' }): Header => [name, value.slice(0, MAX_HEADER_CHARS)]);
    this.#journal.grow(tabId, exchange, short.flat().join('').length);
    return hideInHeaders(short, exchange, this.mayRecord(tabId));
  }

  read(tabId: number): { entries: Exchange[]; dropped: number } {
    return this.#journal.read(tabId);
  }

  drop(tabId: number): void {
    this.#journal.drop(tabId);
    for (const [requestId, running] of this.#running) if (running.tabId === tabId) this.#running.delete(requestId);
  }

  #recordable(requestId: string): Exchange | undefined {
    const running = this.#running.get(requestId);
    if (!running) return undefined;
    const { tabId, exchange } = running;
    return isVisible(this.mayRecord(tabId), exchange.lineage, exchange.url) ? exchange : undefined;
  }
}
