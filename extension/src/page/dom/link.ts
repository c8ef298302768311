import { attribute, baseUri } from './native.ts';
import { perTask } from './per-task.ts';
import { shortened } from './text.ts';

const MAX_TARGET = 120;
/** Relative, and with nothing to encode. */
const PLAIN_TARGET = /^(?!\/\/)[\w#/?][\w#/?&=.%+~,-]*$/;

const here = perTask(() => {
  const url = new URL(location.href);
  return { url, folder: url.pathname.replace(/[^/]*$/, ''), hasOwnBase: baseUri(document) !== url.href };
});

/** The address that an attribute holds, without a user name or password. */
export function addressIn(element: Element, name: string): URL | null {
  const written = attribute(element, name);
  const url = written === null ? null : URL.parse(written, baseUri(document));
  if (!url || url.protocol === 'javascript:') return null;
  url.username = '';
  url.password = '';
  return url;
}

/** As short as it can be written from this page. */
export function relative(url: URL): string {
  const page = here();
  if (url.origin !== page.url.origin || !url.protocol.startsWith('http') || url.pathname.startsWith('//'))
    return url.href;
  if (url.hash && url.pathname === page.url.pathname && url.search === page.url.search) return url.hash;
  const inFolder = page.folder.length > 1 && url.pathname.startsWith(page.folder);
  const rest = inFolder ? url.pathname.slice(page.folder.length) : '';
  return (/^[^:/][^:]*$/.test(rest) ? rest : url.pathname) + url.search + url.hash;
}

/** Where a link leads, as one word. Empty when it leads nowhere. */
export function linkTarget(link: Element): string {
  const written = attribute(link, 'href');
  if (!written || written === '#') return '';
  let target = written;
  if (here().hasOwnBase || !PLAIN_TARGET.test(written)) {
    const url = addressIn(link, 'href');
    target = url ? relative(url).replace(/[\s"[\]|]/g, encodeURIComponent) : '';
  }
  // A bare word would read as a state, such as `disabled`.
  return /^[\w=-]+$/.test(target) ? `./${shortened(target, MAX_TARGET)}` : shortened(target, MAX_TARGET);
}
