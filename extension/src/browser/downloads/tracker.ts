import { Changes } from '../network/changes.ts';
import { headerValue, type RequestListener } from '../network/events.ts';
import { Claims } from './claims.ts';

export interface Download {
  id: number;
  state: `${chrome.downloads.State}`;
  /** Empty until Chrome, or the user, has chosen it. */
  path: string;
  bytes: number;
  error?: string;
  /** Chrome holds the file back until the user chooses to keep it. */
  needsUser: boolean;
}

/** Chrome stamps a download within a few milliseconds of its headers. The rest allows for a busy machine. */
const CLAIM_MS = 2000;
const CLOCK_SLACK_MS = 10;
const MAX_DOWNLOADS = 100;
const MAX_OPENED_TABS = 50;
const HARMLESS = new Set(['safe', 'accepted', 'allowlistedByPolicy', 'deepScannedSafe']);

/** Works out which downloads came from which of the tabs that it follows. */
export class DownloadTracker implements Partial<RequestListener> {
  readonly changes = new Changes();
  readonly #tabs = new Map<number, { id: number; at: number }[]>();
  /** A link with a target downloads in a new tab, which closes at once. */
  readonly #openers = new Map<number, number>();
  readonly #claims = new Claims(({ tabId }, id) => {
    const downloads = this.#tabs.get(tabId) ?? [];
    if (downloads.push({ id, at: Date.now() }) > MAX_DOWNLOADS) downloads.shift();
    this.changes.announce(tabId);
  });
  readonly #suspended = new Set<number>();

  listen(): void {
    chrome.downloads.onCreated.addListener(({ id, finalUrl, startTime }) => {
      if (this.#tabs.size > 0) this.#claims.started({ id, url: finalUrl, at: Date.parse(startTime) }, Date.now());
    });
    chrome.downloads.onChanged.addListener(({ id }) => {
      for (const [tabId, downloads] of this.#tabs) {
        if (downloads.some((download) => download.id === id)) this.changes.announce(tabId);
      }
    });
    chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
      if (!this.#tabs.has(sourceTabId)) return;
      this.#openers.set(tabId, sourceTabId);
      const [oldest = tabId] = this.#openers.keys();
      if (this.#openers.size > MAX_OPENED_TABS) this.#openers.delete(oldest);
    });
    chrome.webNavigation.onCommitted.addListener(({ tabId, url }) => {
      this.#openers.delete(tabId);
      this.#claims.withdraw(tabId, url);
    });
    // A navigation that turns into a download ends as aborted. In the tab itself, webRequest sees all but blob: URLs.
    chrome.webNavigation.onErrorOccurred.addListener(({ tabId, url, error, timeStamp }) => {
      const opener = this.#openers.get(tabId);
      if (error !== 'net::ERR_ABORTED' || (opener === undefined && !url.startsWith('blob:'))) return;
      this.#claim(opener ?? tabId, url, timeStamp - CLAIM_MS / 2, false);
    });
  }

  follow(tabId: number): void {
    this.#suspended.delete(tabId);
    if (!this.#tabs.has(tabId)) this.#tabs.set(tabId, []);
  }

  suspend(tabId: number): void {
    this.#suspended.add(tabId);
  }

  drop(tabId: number): void {
    this.#tabs.delete(tabId);
    this.#suspended.delete(tabId);
    this.#claims.withdraw(tabId);
  }

  answered({
    tabId,
    type,
    url,
    timeStamp,
    statusCode,
    responseHeaders,
  }: chrome.webRequest.OnHeadersReceivedDetails): void {
    // A link with the download attribute is fetched with the type "other".
    if (!['main_frame', 'sub_frame', 'other'].includes(type) || (statusCode >= 300 && statusCode < 400)) return;
    const isAttachment = /^attachment/i.test(headerValue(responseHeaders, 'content-disposition') ?? '');
    this.#claim(tabId, url, timeStamp - CLOCK_SLACK_MS, isAttachment);
  }

  /** The page followed a blob: or data: link with the download attribute, which makes no request. */
  requestedByPage(tabId: number, url: string, at: number): void {
    this.#claim(tabId, url, at - CLOCK_SLACK_MS, true);
  }

  isExpecting(tabId: number, since: number): boolean {
    return this.#claims.isExpecting(tabId, since, Date.now());
  }

  async since(tabId: number, time: number, isReadable: (url: string) => boolean): Promise<Download[]> {
    const known = this.#tabs.get(tabId)?.filter(({ at }) => at >= time) ?? [];
    const items = await Promise.all(known.map(({ id }) => chrome.downloads.search({ id })));
    return items
      .flat()
      .filter(({ url, finalUrl }) => [url, finalUrl].every((each) => each.startsWith('data:') || isReadable(each)))
      .map((item) => ({
        id: item.id,
        state: item.state,
        path: item.filename,
        bytes: item.bytesReceived,
        error: item.error,
        needsUser: item.state === 'in_progress' && !HARMLESS.has(item.danger),
      }));
  }

  #claim(tabId: number, url: string, from: number, certain: boolean): void {
    if (!this.#tabs.has(tabId) || this.#suspended.has(tabId)) return;
    this.#claims.claim({ tabId, url, from, until: from + CLAIM_MS, certain }, Date.now());
    if (certain) this.changes.announce(tabId);
  }
}
