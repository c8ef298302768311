import { Changes } from './changes.ts';
import { headerValue, type RequestListener } from './events.ts';

export interface Activity {
  started: number;
  running: { type: string; ageMs: number }[];
  /** Since the last of them started or ended. Infinity when there is none. */
  quietMs: number;
}

interface Request {
  serial: number;
  type: string;
  /** Set for what a document fetches; a navigation belongs to no document yet. */
  documentId?: string;
  startedAt: number;
  endedAt?: number;
}

/** These stay open for as long as the page likes, or change nothing in it. */
const NOT_AWAITED = new Set(['websocket', 'media', 'ping', 'csp_report']);
/** A page is usable without these. The tab's icon is one of them. */
const ASSETS = new Set(['image', 'font', 'object', 'other']);
const MAX_REQUESTS = 500;

/** Which requests a tab has under way, for settling. Holds no address or content. */
export class RequestActivity implements Partial<RequestListener> {
  readonly changes = new Changes();
  readonly #tabs = new Map<number, Map<string, Request>>();
  #serial = 0;

  mark(): number {
    return this.#serial;
  }

  since(tabId: number, mark: number, dataOnly: boolean = false): Activity {
    const now = Date.now();
    const requests = [...(this.#tabs.get(tabId)?.values() ?? [])].filter(
      ({ serial, type }) => serial > mark && !(dataOnly && ASSETS.has(type)),
    );
    return {
      started: requests.length,
      running: requests
        .filter((each) => !each.endedAt)
        .map((each) => ({ type: each.type, ageMs: now - each.startedAt })),
      quietMs: now - Math.max(...requests.map((each) => each.endedAt ?? each.startedAt)),
    };
  }

  started({ tabId, requestId, type, documentId }: chrome.webRequest.OnBeforeRequestDetails): void {
    if (NOT_AWAITED.has(type)) return;
    const requests = this.#tabs.get(tabId) ?? new Map<string, Request>();
    this.#tabs.set(tabId, requests);
    if (requests.has(requestId)) return;
    requests.set(requestId, { serial: ++this.#serial, type, documentId, startedAt: Date.now() });
    if (requests.size > MAX_REQUESTS) {
      const [oldest] = requests.entries().find(([, request]) => request.endedAt) ?? requests.keys();
      if (typeof oldest === 'string') requests.delete(oldest);
    }
    this.changes.announce(tabId);
  }

  answered(details: chrome.webRequest.OnHeadersReceivedDetails): void {
    if (headerValue(details.responseHeaders, 'content-type')?.startsWith('text/event-stream')) this.ended(details);
  }

  ended({ tabId, requestId }: { tabId: number; requestId: string }): void {
    const request = this.#tabs.get(tabId)?.get(requestId);
    if (!request || request.endedAt) return;
    request.endedAt = Date.now();
    this.changes.announce(tabId);
  }

  /** The requests of a document that went into the back-forward cache stay open, and no longer matter. */
  replacedBy(tabId: number, documentId: string): void {
    for (const [requestId, request] of this.#tabs.get(tabId) ?? []) {
      if (request.documentId && request.documentId !== documentId) this.ended({ tabId, requestId });
    }
  }

  drop(tabId: number): void {
    this.#tabs.delete(tabId);
  }
}
