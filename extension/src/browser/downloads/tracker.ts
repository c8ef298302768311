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
/** The first download of a run waits for Chrome to load its download history. */
const EXPECT_MS = 10_000;
const CLOCK_SLACK_MS = 10;
const MAX_DOWNLOADS = 100;
const MAX_OPENED_TABS = 50;
const HARMLESS = new Set(['safe', 'accepted', 'allowlistedByPolicy', 'deepScannedSafe']);

function keepLatest<Value>(byTab: Map<number, Value>, tabId: number, value: Value): void {
  byTab.set(tabId, value);
  const [oldest = tabId] = byTab.keys();
  if (byTab.size > MAX_OPENED_TABS) byTab.delete(oldest);
}

/** Works out which downloads came from which of the tabs that it follows. */
export class DownloadTracker implements Partial<RequestListener> {
  readonly changes = new Changes();
  readonly #tabs = new Map<number, { id: number; at: number }[]>();
  /** A link with a target downloads in a new tab, which closes at once. */
  readonly #openers = new Map<number, number>();
  /** The new tab can have aborted before it is known who opened it. */
  readonly #aborted = new Map<number, { url: string; from: number }>();
  readonly #claims = new Claims(({ tabId }, { id, at }) => {
    const downloads = this.#tabs.get(tabId) ?? [];
    if (downloads.push({ id, at }) > MAX_DOWNLOADS) downloads.shift();
    this.onDownload(tabId);
    this.changes.announce(tabId);
  });
  /** When each tab last asked for a download outright. */
  readonly #askedAt = new Map<number, number>();
  readonly #suspended = new Set<number>();

  constructor(private readonly onDownload: (tabId: number) => void) {}

  listen(): void {
    chrome.downloads.onCreated.addListener(({ id, finalUrl, startTime }) => {
      if (this.#tabs.size > 0) this.#claims.started({ id, url: finalUrl, at: Date.parse(startTime) }, Date.now());
    });
    chrome.downloads.onChanged.addListener(({ id }) => {
      for (const [tabId, downloads] of this.#tabs) {
        if (downloads.some((download) => download.id === id)) this.changes.announce(tabId);
      }
    });
    chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) =>
      this.opened(sourceTabId, tabId),
    );
    chrome.webNavigation.onCommitted.addListener(({ tabId, url }) => {
      this.#openers.delete(tabId);
      this.#claims.withdraw(tabId, url);
    });
    // A navigation that turns into a download ends as aborted. In the tab itself, webRequest sees all but blob: URLs.
    chrome.webNavigation.onErrorOccurred.addListener(({ tabId, url, error, timeStamp }) => {
      if (error !== 'net::ERR_ABORTED' || this.#tabs.size === 0) return;
      const [opener, from] = [this.#openers.get(tabId), timeStamp - CLAIM_MS / 2];
      if (opener === undefined) keepLatest(this.#aborted, tabId, { url, from });
      if (opener !== undefined || url.startsWith('blob:')) this.#claim(opener ?? tabId, url, from);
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
    this.#askedAt.delete(tabId);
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
    // A new tab that is followed too would take the download from its opener, and close with it.
    if (this.#openers.has(tabId)) return;
    const isAttachment = /^attachment/i.test(headerValue(responseHeaders, 'content-disposition') ?? '');
    if (isAttachment) this.#expect(tabId, timeStamp);
    this.#claim(tabId, url, timeStamp - CLOCK_SLACK_MS);
  }

  /** The page followed a link with the download attribute. To a blob: or data: address, that makes no request. */
  requestedByPage(tabId: number, url: string, at: number): void {
    this.#expect(tabId, at);
    if (!url.startsWith('http')) this.#claim(tabId, url, at - CLOCK_SLACK_MS);
  }

  hasAny(tabId: number): boolean {
    return (this.#tabs.get(tabId)?.length ?? 0) > 0;
  }

  isExpecting(tabId: number, since: number): boolean {
    const askedAt = this.#askedAt.get(tabId) ?? 0;
    const hasBegun = this.#tabs.get(tabId)?.some(({ at }) => at >= askedAt - CLOCK_SLACK_MS);
    return !hasBegun && askedAt >= Math.max(since, Date.now() - EXPECT_MS);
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

  opened(openerId: number, tabId: number): void {
    if (!this.#tabs.has(openerId)) return;
    keepLatest(this.#openers, tabId, openerId);
    this.#claims.withdraw(tabId);
    const aborted = this.#aborted.get(tabId);
    this.#aborted.delete(tabId);
    if (aborted) this.#claim(openerId, aborted.url, aborted.from);
  }

  #expect(tabId: number, at: number): void {
    this.#askedAt.set(tabId, Math.max(at, this.#askedAt.get(tabId) ?? 0));
    this.changes.announce(tabId);
  }

  #claim(tabId: number, url: string, from: number): void {
    if (!this.#tabs.has(tabId) || this.#suspended.has(tabId)) return;
    // A blob's address is unique, and Chrome waits for a large one to be built.
    const until = from + (url.startsWith('blob:') ? EXPECT_MS : CLAIM_MS);
    this.#claims.claim({ tabId, url, from, until }, Date.now());
  }
}
