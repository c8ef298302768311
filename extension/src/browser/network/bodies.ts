import type { Protocol } from 'devtools-protocol';
import { onDebuggerAttach, onDebuggerDetach, onDebuggerEvent } from '../debugger/events.ts';
import type { DebugSession } from '../debugger/session.ts';
import { isVisible, type MaySee } from './addresses.ts';
import { Journal } from './journal.ts';
import type { Lineages } from './lineages.ts';
import type { Exchange, NetworkLog } from './log.ts';
import { type Sighting, sightingOf } from './pairing.ts';

export type Body = { text: string; whole: boolean } | { missing: string };

interface Transfer extends Sighting {
  documentUrl: string;
  type: string;
  requestHeaders: Protocol.Network.Headers;
  fromMemory?: boolean;
  mimeType?: string;
  body?: Promise<Body>;
}

export const MAX_BODY_CHARS = 2_000_000;
const TEXT_TYPES = /^text\/|json|xml|javascript|graphql|urlencoded/;
const WEB_REQUEST_TYPES: Record<string, string> = { Fetch: 'xmlhttprequest', XHR: 'xmlhttprequest' };
const ENTRY_OVERHEAD = 1000;

export function isText(mimeType: string): boolean {
  return TEXT_TYPES.test(mimeType);
}

/**
 * What DevTools adds to the log while it is attached: response bodies, and the requests that a service worker or the
 * memory cache answers, which webRequest never sees. Bodies are copied at once, since Chrome drops them on navigation.
 */
export class Bodies {
  readonly #journal = new Journal<Transfer>({ entriesPerTab: 1000, charsPerTab: 12e6, chars: 24e6 });
  readonly #running = new Map<number, Map<string, Transfer>>();

  constructor(
    private readonly log: NetworkLog,
    private readonly lineages: Lineages,
    private readonly mayRecord: (tabId: number) => MaySee,
  ) {}

  listen(): void {
    const buffers = { maxTotalBufferSize: 30e6, maxResourceBufferSize: 10e6, maxPostDataSize: 64_000 };
    onDebuggerAttach((session, sessionId) => session.send('Network.enable', buffers, { sessionId }));
    onDebuggerDetach((tabId) => this.#running.delete(tabId));
    onDebuggerEvent('Network.requestWillBeSent', (event, { chromeId }) => this.#started(chromeId, event));
    onDebuggerEvent('Network.requestServedFromCache', ({ requestId }, { chromeId }) => {
      const transfer = this.#running.get(chromeId)?.get(requestId);
      if (transfer) transfer.fromMemory = true;
    });
    onDebuggerEvent('Network.responseReceived', (event, { chromeId }) => this.#answered(chromeId, event));
    onDebuggerEvent('Network.loadingFailed', ({ requestId }, { chromeId }) => this.#end(chromeId, requestId));
    onDebuggerEvent('Network.loadingFinished', ({ requestId }, session, sessionId) => {
      const transfer = this.#end(session.chromeId, requestId);
      if (transfer) transfer.body = this.#copy(session, sessionId, requestId, transfer);
    });
  }

  /** Undefined when DevTools did not see the request end. */
  of(tabId: number, exchange: Exchange): Promise<Body> | undefined {
    return sightingOf(exchange, this.log.read(tabId).entries, this.#journal.read(tabId).entries)?.body;
  }

  drop(tabId: number): void {
    this.#journal.drop(tabId);
    this.#running.delete(tabId);
  }

  #isRecordable(tabId: number, { url, documentUrl }: Transfer): boolean {
    const lineage = this.lineages.of({ tabId, frameId: 0 });
    return lineage !== undefined && isVisible(this.mayRecord(tabId), [...lineage, documentUrl], url);
  }

  #started(
    tabId: number,
    { requestId, request, documentURL, wallTime, type = 'Other' }: Protocol.Network.RequestWillBeSentEvent,
  ): void {
    const running = this.#running.get(tabId) ?? new Map<string, Transfer>();
    this.#running.set(tabId, running);
    running.delete(requestId);
    const transfer: Transfer = {
      url: request.url,
      method: request.method,
      requestBody: request.postData,
      requestHeaders: request.headers,
      startedAt: wallTime * 1000,
      documentUrl: documentURL,
      type: WEB_REQUEST_TYPES[type] ?? type.toLowerCase(),
    };
    if (!request.url.startsWith('http') || !this.#isRecordable(tabId, transfer)) return;
    running.set(requestId, transfer);
    this.#journal.add(tabId, transfer, ENTRY_OVERHEAD + request.url.length + (request.postData?.length ?? 0));
  }

  #answered(tabId: number, { requestId, response }: Protocol.Network.ResponseReceivedEvent): void {
    const transfer = this.#running.get(tabId)?.get(requestId);
    if (!transfer || !this.#isRecordable(tabId, transfer)) return;
    transfer.mimeType = response.mimeType;
    const lineage = (response.fromServiceWorker || transfer.fromMemory) && this.lineages.ofWholePage(tabId);
    if (!lineage) return;
    const { url, method, requestBody, startedAt, type } = transfer;
    const exchange = this.log.record(tabId, {
      url,
      method,
      requestBody,
      startedAt,
      type,
      lineage,
      status: response.status,
      durationMs: Math.max(0, Math.round(Date.now() - startedAt)),
      servedBy: response.fromServiceWorker ? 'service worker' : 'cache',
      requestHeaders: [],
      responseHeaders: [],
    });
    if (!exchange) return;
    const listed = (headers: Protocol.Network.Headers): chrome.webRequest.HttpHeader[] =>
      Object.entries(headers).map(([name, value]) => ({ name, value }));
    exchange.requestHeaders = this.log.headersFor(tabId, exchange, listed(transfer.requestHeaders));
    exchange.responseHeaders = this.log.headersFor(tabId, exchange, listed(response.headers));
  }

  #end(tabId: number, requestId: string): Transfer | undefined {
    const transfer = this.#running.get(tabId)?.get(requestId);
    this.#running.get(tabId)?.delete(requestId);
    return transfer?.mimeType !== undefined && this.#isRecordable(tabId, transfer) ? transfer : undefined;
  }

  async #copy(
    session: DebugSession,
    sessionId: string | undefined,
    requestId: string,
    transfer: Transfer,
  ): Promise<Body> {
    if (!isText(transfer.mimeType ?? '')) return { missing: 'It is empty, or not text.' };
    const reply = await session.send('Network.getResponseBody', { requestId }, { sessionId }).catch(() => undefined);
    if (!reply) return { missing: 'Chrome did not keep it: it is above 10 MB, or the page did not read it.' };
    const whole = reply.base64Encoded
      ? new TextDecoder().decode(Uint8Array.from(atob(reply.body), (byte) => byte.charCodeAt(0)))
      : reply.body;
    // A slice would keep the whole string alive.
    const text = structuredClone(whole.slice(0, MAX_BODY_CHARS));
    this.#journal.grow(session.chromeId, transfer, text.length);
    return { text, whole: text.length === whole.length };
  }
}
