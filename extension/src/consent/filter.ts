import { matchesPattern } from '../../../protocol/sites.ts';
import { type Category, categoryOf } from './categories.ts';
import { BLANK, isSameSite, isWeb, originOf, parseAddress } from './origins.ts';

export { parsePattern } from '../../../protocol/sites.ts';

export type Verdict = 'allow' | 'ask' | 'block';

export interface SiteFilter {
  mode: 'block' | 'allow';
  /** Patterns from `parsePattern`. Both lists are kept, so that switching the mode loses nothing. */
  block: string[];
  allow: string[];
  /** ask: no blanket share covers the site, and every change on it is approved. */
  categories: Partial<Record<Category, Verdict>>;
}

export function judgeSite(filter: SiteFilter, url: string): Verdict {
  const address = parseAddress(url.replace(/^ws(s?):/, 'http$1:'));
  if (!isWeb(address)) return filter.mode === 'allow' && originOf(url) !== BLANK ? 'block' : 'allow';
  const listed = filter[filter.mode].some((pattern) => matchesPattern(pattern, address));
  if (listed === (filter.mode === 'block')) return 'block';
  const category = categoryOf(address.hostname);
  return (category && filter.categories[category]) ?? 'allow';
}

/** Whether a cookie that `site` gets for all of `domain` also goes to a site that the user has blocked. */
export function reachesBlocked(filter: SiteFilter, site: string, domain: string): boolean {
  if (judgeSite(filter, Object.assign(new URL(site), { hostname: domain }).href) === 'block') return true;
  return filter.mode === 'block' && filter.block.some((pattern) => pattern.replace(/:\d+$/, '').endsWith(`.${domain}`));
}

/**
 * Whether content from `url` may be read inside a readable page at `topUrl`. A document with no address of its own
 * (about:blank, srcdoc, data:) stands or falls with its parent.
 */
export function mayReadFrame(filter: SiteFilter, topUrl: string, url: string): boolean {
  if (/^(?:about:|data:|blob:null\/)/.test(url) || isSameSite(originOf(topUrl), url)) return true;
  const isOrdinary = /^(?:blob:)?(?:https?|wss?):/.test(url) || (url.startsWith('file:') && topUrl.startsWith('file:'));
  // A site in an "ask" category needs a share of its own, and being framed by a shared page gives it none.
  return isOrdinary && judgeSite(filter, url) === 'allow';
}
