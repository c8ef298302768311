import { allFrames, type BrowserFrame, connectDocument, disconnectTab } from '../../browser/documents.ts';
import { getTab, queryTabs } from '../../browser/tabs.ts';
import { isExposed, isOfTab, ownerOf, type TabAt } from '../../consent/access.ts';
import { mayReadFrame } from '../../consent/filter.ts';
import { BLANK, originOf } from '../../consent/origins.ts';
import type { Share } from '../../consent/state.ts';
import type { TabWatcher, WatchPolicy } from '../gate/guard.ts';
import type { ConsentStore } from './consent-store.ts';

const TAB_PACE_MS = 30;

interface Watched {
  state: 'open' | 'paused' | 'held';
  url: string;
  pinned: boolean;
  /** The documents of the current page that were announced. A frame is readable only inside one of them. */
  documents: Set<string | undefined>;
}

/** Tells the watchers which tabs some agent can read, so that they keep nothing of, and cost nothing to, the others. */
export class Exposure implements WatchPolicy {
  private readonly watched = new Map<number, Watched>();
  private readonly watchers: TabWatcher[];
  /** Tabs that became readable, and whose documents the watchers have not heard of yet. */
  private readonly unannounced = new Set<number>();
  private isAnnouncing = false;

  constructor(
    private readonly consent: ConsentStore,
    makeWatchers: (policy: WatchPolicy) => TabWatcher[],
  ) {
    this.watchers = makeWatchers(this);
    consent.onChange(() => void this.reviewAll());
    void this.reviewAll();
  }

  mayRecord(chromeId: number, topUrl: string, url: string): boolean {
    const consent = this.consent.current;
    return (
      isExposed(consent, { id: chromeId, url: topUrl }, Date.now()) &&
      mayReadFrame(consent.settings.filter, topUrl, url)
    );
  }

  devtoolsCancelled(chromeId: number): void {
    void this.consent.byOther({ type: 'devtools_cancelled', tab: chromeId });
  }

  devtoolsAllowed(chromeId: number): boolean {
    const { settings, devtoolsCancelled } = this.consent.current;
    const isAllowed = this.sharesOf(chromeId).some((share) => settings.devtools || share.devtools);
    return isAllowed && !devtoolsCancelled.includes(chromeId);
  }

  onChange(listener: () => void): void {
    this.consent.onChange(listener);
  }

  /** Resolves when the watchers are ready for the tab to load an address that an agent may read. */
  async beforeLoad(chromeId: number, url: string): Promise<void> {
    if (this.mayRecord(chromeId, url, url))
      await Promise.all(this.watchers.map((watcher) => watcher.beforeLoad?.(chromeId, url)));
  }

  openedPopup(chromeId: number, popupId: number): void {
    for (const watcher of this.watchers) watcher.popup?.(chromeId, popupId);
  }

  committed(chromeId: number, frame: BrowserFrame): void {
    if (frame.frameId === 0) {
      this.review({ id: chromeId, url: frame.url });
      this.watched.get(chromeId)?.documents.clear();
    }
    this.announce(chromeId, frame);
  }

  closed(chromeId: number): void {
    this.unannounced.delete(chromeId);
    if (!this.watched.delete(chromeId)) return;
    disconnectTab(chromeId);
    for (const watcher of this.watchers) watcher.drop?.(chromeId);
  }

  /** Call before a tab that an agent opened starts to load, so that its first request is seen. */
  review(tab: TabAt & { active?: boolean }): void {
    const before = this.watched.get(tab.id);
    const shares = this.sharesOf(tab.id);
    // Share Everything leaves Chrome free to unload tabs: there may be hundreds.
    const pinned = shares.some((share) => share.scope === 'tab');
    if (pinned !== (before?.pinned ?? false))
      chrome.tabs.update(tab.id, { autoDiscardable: !pinned }).catch(() => undefined);
    if (shares.length === 0) {
      this.closed(tab.id);
      return;
    }
    const state = this.stateOf(tab);
    const isSame = state === before?.state;
    this.watched.set(tab.id, { state, url: tab.url, pinned, documents: isSame ? before.documents : new Set() });
    if (isSame && pinned) this.hurry(tab.id);
    if (isSame) return;
    for (const watcher of this.watchers) state === 'open' ? watcher.start?.(tab.id) : watcher.suspend?.(tab.id, state);
    if (state !== 'open') return;
    this.unannounced.add(tab.id);
    if (pinned || tab.active) this.hurry(tab.id);
    else void this.announceInTurn();
  }

  /** A call is about to use the tab. */
  hurry(chromeId: number): void {
    if (this.unannounced.delete(chromeId)) void this.announceAll(chromeId);
  }

  /** Share Everything would otherwise inject into hundreds of tabs at once, and every call would queue behind that. */
  private async announceInTurn(): Promise<void> {
    if (this.isAnnouncing) return;
    this.isAnnouncing = true;
    for (const chromeId of this.unannounced) {
      this.unannounced.delete(chromeId);
      await this.announceAll(chromeId);
      await new Promise((resolve) => setTimeout(resolve, TAB_PACE_MS));
    }
    this.isAnnouncing = false;
  }

  private stateOf(tab: TabAt): Watched['state'] {
    const consent = this.consent.current;
    if (consent.held.includes(tab.id)) return 'held';
    const isAboutToLoad = ownerOf(consent, tab.id) !== undefined && originOf(tab.url) === BLANK;
    return isAboutToLoad || isExposed(consent, tab, Date.now()) ? 'open' : 'paused';
  }

  private sharesOf(chromeId: number): Share[] {
    const { shares, excluded } = this.consent.current;
    return shares.filter(
      (share) => isOfTab(share, chromeId) || (share.scope === 'everything' && !excluded.includes(chromeId)),
    );
  }

  private async reviewAll(): Promise<void> {
    // What is already watched hears of a revoke or a handoff at once, before Chrome has answered.
    for (const [id, { url }] of this.watched) this.review({ id, url });
    if (this.consent.current.shares.length > 0) for (const tab of await queryTabs()) this.review(tab);
  }

  private async announceAll(chromeId: number): Promise<void> {
    const tab = await getTab(chromeId);
    if (!tab || tab.discarded || tab.frozen) return;
    for (const frame of await allFrames(chromeId)) this.announce(chromeId, frame);
  }

  private announce(chromeId: number, frame: BrowserFrame): void {
    const watched = this.watched.get(chromeId);
    if (watched?.state !== 'open' || watched.documents.has(frame.documentId)) return;
    const isTop = frame.frameId === 0;
    if (!isTop && !watched.documents.has(frame.parentDocumentId)) return;
    if (!this.mayRecord(chromeId, isTop ? frame.url : watched.url, frame.url)) return;
    watched.documents.add(frame.documentId);
    for (const watcher of this.watchers) watcher.document?.(chromeId, frame);
    // Early, so that the page script sees a password field before the page can switch it to text.
    if (watched.pinned) connectDocument(chromeId, frame.documentId).catch(() => undefined);
  }
}
