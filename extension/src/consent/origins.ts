export const BLANK = 'about:blank';

/** The address that decides whose content a URL shows: `blob:`, `filesystem:` and `view-source:` wrap another. */
export function parseAddress(url: string): URL | undefined {
  const address = URL.parse(url.replace(/^(?:(?:blob|filesystem|view-source):)+/i, '')) ?? undefined;
  // "example.com." is the same site as "example.com".
  if (address?.hostname.endsWith('.')) address.hostname = address.hostname.replace(/\.+$/, '');
  return address;
}

export function isWeb(address: URL | undefined): address is URL & { protocol: 'http:' | 'https:' } {
  return address?.protocol === 'http:' || address?.protocol === 'https:';
}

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

/** The origin for a site as an agent or a person writes it. With no scheme it is http, which covers https too. */
export function parseSite(text: string): string | undefined {
  const written = text.trim();
  const address = parseAddress(/^[a-z][a-z\d+.-]*:\/\//i.test(written) ? written : `http://${written}`);
  return isWeb(address) && /^(?:[\w-]+(?:\.[\w-]+)*|\[[\da-f:.]+\])$/.test(address.hostname)
    ? address.origin
    : undefined;
}
