import { isWeb, parseAddress } from '../../../protocol/sites.ts';

export { isWeb, parseAddress, parseSite } from '../../../protocol/sites.ts';

export const BLANK = 'about:blank';

/** What the lock ties a tab to. Pages with no host, such as files, are each a site of their own. */
export function originOf(url: string): string {
  const address = parseAddress(url);
  if (!address) return url || BLANK;
  const hasHost = address.host !== '' && address.protocol !== 'file:';
  return hasHost ? `${address.protocol}//${address.host}` : address.href.replace(/[?#].*/s, '');
}

/** The short name of a site, for people and for the audit trail. Never holds a path. */
export function siteOf(url: string): string {
  const address = parseAddress(url);
  if (isWeb(address)) return address.host;
  return originOf(url) === BLANK ? BLANK : `${address?.protocol ?? ''}${address?.host ?? ''}`;
}

/** `www.` and an upgrade to https count as the same site. A downgrade to http does not. */
export function isSameSite(origin: string, url: string): boolean {
  const [from, to] = [origin, originOf(url)].map((each) => each.replace(/^(https?:\/\/)www\./, '$1'));
  return from === to || from?.replace(/^http:/, 'https:') === to;
}
