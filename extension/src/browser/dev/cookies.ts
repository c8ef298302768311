import { ToolError } from '../../../../protocol/errors.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';

export type Cookie = chrome.cookies.Cookie;

export interface CookieChange {
  name: string;
  value: string;
  path?: string;
  maxAge?: number;
  httpOnly?: boolean;
  secure?: boolean;
  sameSite?: 'strict' | 'lax' | 'none';
}

/** The cookies that Chrome would send to the origin of a top document, on any path. */
export async function cookiesOf(tabId: number, { origin, hostname }: URL): Promise<Cookie[]> {
  const { partitionKey } = await chrome.cookies.getPartitionKey({ tabId, frameId: 0 });
  const query = async (details: chrome.cookies.GetAllDetails): Promise<Cookie[]> => [
    ...(await chrome.cookies.getAll(details)),
    ...(await chrome.cookies.getAll({ ...details, partitionKey })),
  ];
  // Chrome matches a cookie to an address by rules of its own, but only for one path at a time.
  const near = (await query({})).filter(({ domain }) => hostname.endsWith(domain.replace(/^\./, '')));
  const paths = [...new Set(near.map(({ path }) => path))];
  const onPath = async (path: string): Promise<Cookie[]> =>
    (await query({ url: origin + path })).filter((cookie) => cookie.path === path);
  return (await Promise.all(paths.map(onPath))).flat();
}

/** A new cookie is for that host alone. One that replaces another keeps what the change does not name. */
export async function setCookie({ origin }: URL, change: CookieChange, old?: Cookie): Promise<void> {
  const { name, value, path = old?.path ?? '/', maxAge, sameSite, httpOnly = old?.httpOnly } = change;
  const needsSecure = sameSite === 'none' || /^__(?:Secure|Host)-/i.test(name);
  const details: chrome.cookies.SetDetails = {
    url: origin + path,
    name,
    value,
    path,
    httpOnly,
    domain: old?.hostOnly === false ? old.domain : undefined,
    partitionKey: old?.partitionKey,
    secure: change.secure ?? (needsSecure || old?.secure),
    sameSite: sameSite === 'none' ? 'no_restriction' : (sameSite ?? old?.sameSite),
    expirationDate: maxAge === undefined ? old?.expirationDate : Date.now() / 1000 + maxAge,
  };
  await chrome.cookies.set(details).catch((error: unknown) => {
    const next = 'Leave out ";" and control characters, keep within 4,096 bytes, and use secure only on https.';
    throw new ToolError('INVALID_ARGUMENT', `Chrome refused the cookie: ${messageOf(error)}`, next, 'not_started');
  });
}

/** `cookies.remove` would take the cookies of that name on other paths along. An expired twin takes only this one. */
export function removeCookie(site: URL, cookie: Cookie): Promise<void> {
  return setCookie(site, { name: cookie.name, value: cookie.value }, { ...cookie, expirationDate: 1 });
}
