// How sites are written and compared, in the site filter and for skills and memory.

/** One decision of the gate asks about the same address many times. */
let last: { url: string; address?: Readonly<URL> } = { url: '' };

/** The address that decides whose content a URL shows: `blob:`, `filesystem:` and `view-source:` wrap another. */
export function parseAddress(url: string): Readonly<URL> | undefined {
  if (url === last.url) return last.address;
  const address = URL.parse(url.replace(/^(?:(?:blob|filesystem|view-source):)+/i, '')) ?? undefined;
  // "example.com." is the same site as "example.com".
  if (address?.hostname.endsWith('.')) address.hostname = address.hostname.replace(/\.+$/, '');
  last = { url, address };
  return address;
}

export function isWeb(address: URL | undefined): address is URL & { protocol: 'http:' | 'https:' } {
  return address?.protocol === 'http:' || address?.protocol === 'https:';
}

/** The origin for a site as an agent or a person writes it. With no scheme it is http, which covers https too. */
export function parseSite(text: string): string | undefined {
  const written = text.trim();
  const address = parseAddress(/^[a-z][a-z\d+.-]*:\/\//i.test(written) ? written : `http://${written}`);
  return isWeb(address) && /^(?:[\w-]+(?:\.[\w-]+)*|\[[\da-f:.]+\])$/.test(address.hostname)
    ? address.origin
    : undefined;
}

/** Turns what a person typed or pasted into `host`, `*.host` or either with `:port`. */
export function parsePattern(text: string): string | undefined {
  const written = text.trim();
  const wildcard = /^((?:[a-z*]+:\/\/)?)\*?\./i;
  const origin = parseSite(written.replace(wildcard, '$1').replace(/^\*:\/\//, ''));
  if (!origin) return undefined;
  // URL drops a default port, which here would widen the pattern to every port.
  const port = /^(?:[^/]*\/\/)?[^/?#]*(:\d+)(?:[/?#]|$)/.exec(written)?.[1];
  return `${wildcard.test(written) ? '*.' : ''}${new URL(origin).hostname}${port ? `:${Number(port.slice(1))}` : ''}`;
}

export function matchesPattern(pattern: string, address: URL): boolean {
  const [, wildcard, host = '', port] = /^(\*\.)?(.+?)(?::(\d+))?$/.exec(pattern) ?? [];
  if (port && port !== (address.port || (address.protocol === 'https:' ? '443' : '80'))) return false;
  if (wildcard) return address.hostname === host || address.hostname.endsWith(`.${host}`);
  return address.hostname.replace(/^www\./, '') === host.replace(/^www\./, '');
}
