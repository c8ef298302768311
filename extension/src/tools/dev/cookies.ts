import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import type { StepFacts } from '../../consent/step.ts';
import type { Page, Permit, TabHandle } from '../../worker/handles.ts';
import { quote } from '../output/untrusted.ts';
import { entryLine, invalid } from './shared.ts';

type Change = ToolArguments['set_storage'];
type Cookie = Awaited<ReturnType<Permit['cookies']>>['cookies'][number];
type Outline = Omit<Cookie, 'value'>;
type Choice = Pick<Change, 'name' | 'path'>;

const isChosen = (cookie: Outline, { name = cookie.name, path = cookie.path }: Choice): boolean =>
  cookie.name === name && cookie.path === path;

/** Of the cookies with one name and path, the one that reaches the fewest other sites. */
function replacedBy<Each extends Outline>(all: Each[], choice: Choice): Each | undefined {
  const chosen = all.filter((cookie) => isChosen(cookie, choice));
  if (new Set(chosen.map(({ path }) => path)).size > 1)
    throw invalid('Several cookies have that name.', 'Give the "path" of one.');
  return chosen.sort((a, b) => Number(b.hostOnly) - Number(a.hostOnly) || b.domain.length - a.domain.length)[0];
}

/** Overwriting a cookie that the page itself cannot write, or that other sites use, is as final as removing it. */
export async function cookieFacts(
  tab: TabHandle,
  page: Page,
  verb: 'read' | 'set' | 'remove' | 'clear',
  choice: Choice,
): Promise<Pick<StepFacts, 'action' | 'cookieDomains'>> {
  const all = await tab.cookieOutlines(page);
  const old = verb === 'set' ? replacedBy(all, choice) : undefined;
  const touched = all.filter((cookie) => (verb === 'set' ? cookie === old : isChosen(cookie, choice)));
  const domains = new Set(touched.flatMap(({ hostOnly, domain }) => (hostOnly ? [] : domain.slice(1))));
  return {
    action: old && (old.httpOnly || !old.hostOnly) ? 'replace_cookies' : `${verb}_cookies`,
    cookieDomains: domains.size > 0 ? [...domains].sort() : undefined,
  };
}

function lineOf(cookie: Cookie): string {
  const { name, value, domain, path, expirationDate, httpOnly, secure, sameSite, partitionKey } = cookie;
  const attributes = [
    `domain=${domain} path=${quote(path)}`,
    expirationDate ? `expires=${new Date(expirationDate * 1000).toISOString()}` : 'session',
    httpOnly && 'httpOnly',
    secure && 'secure',
    sameSite !== 'unspecified' && `sameSite=${sameSite.replace('no_restriction', 'none')}`,
    partitionKey && 'partitioned',
  ];
  return [entryLine(name, value), ...attributes.filter(Boolean)].join(' ');
}

const noteOn = (withheld: number): string =>
  withheld > 0 ? `\nCookies that also go to a blocked site, and are out of reach: ${withheld}.` : '';

export async function readCookies(
  permit: Permit,
  page: Page,
  choice: Choice,
): Promise<{ lines: string[]; note: string }> {
  const { cookies, withheld } = await permit.cookies(page);
  return {
    lines: cookies
      .filter((cookie) => isChosen(cookie, choice))
      .map(lineOf)
      .sort(),
    note: noteOn(withheld),
  };
}

export async function removeCookies(
  permit: Permit,
  page: Page,
  choice: Choice,
): Promise<{ count: number; note: string }> {
  const { cookies, withheld } = await permit.cookies(page);
  const chosen = cookies.filter((cookie) => isChosen(cookie, choice));
  for (const cookie of chosen) await permit.removeCookie(page, cookie);
  return { count: chosen.length, note: noteOn(withheld) };
}

export async function writeCookie(
  permit: Permit,
  page: Page,
  change: Change & { name: string; value: string },
): Promise<void> {
  await permit.setCookie(page, change, replacedBy((await permit.cookies(page)).cookies, change));
}
