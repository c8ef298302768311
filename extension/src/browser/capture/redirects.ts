import type { RequestListener } from '../network/events.ts';

const MAX_PER_TAB = 2000;

const bare = (url: string): string => url.replace(/#.*/s, '');

/** Where the pictures of followed tabs were redirected. A page knows only the address that it asked for. */
export class MediaRedirects implements Pick<RequestListener, 'redirected'> {
  readonly #tabs = new Map<number, Map<string, Set<string>>>();

  redirected({ tabId, type, url, redirectUrl }: chrome.webRequest.OnBeforeRedirectDetails): void {
    if (type !== 'image' && type !== 'media') return;
    const hops = this.#tabs.get(tabId) ?? new Map<string, Set<string>>();
    this.#tabs.set(tabId, hops);
    // One address can lead to a new signed one each time, and the page may still show the picture of an earlier one.
    const target = bare(redirectUrl);
    const earlier = [...(hops.get(bare(url)) ?? [])].map((each) => (hops.has(each) ? each : new URL('/', each).href));
    hops.delete(bare(url));
    if (target.startsWith('http')) earlier.push(target);
    hops.set(bare(url), new Set(earlier));
    const [oldest = ''] = hops.keys();
    if (hops.size > MAX_PER_TAB) hops.delete(oldest);
  }

  /** Every address that `url` was seen to lead to, by any number of hops. */
  targetsOf(tabId: number, url: string): string[] {
    const reached = new Set([url]);
    for (const each of reached) for (const target of this.#tabs.get(tabId)?.get(each) ?? []) reached.add(target);
    return [...reached].slice(1);
  }

  drop(tabId: number): void {
    this.#tabs.delete(tabId);
  }
}
