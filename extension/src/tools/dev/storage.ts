import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import type { Page, Permit, TabTool } from '../../worker/handles.ts';
import { bounded } from '../output/bounded.ts';
import { quote } from '../output/untrusted.ts';
import { invalid, refuseStray, sitePage } from './shared.ts';

type Change = ToolArguments['set_storage'];
type Cookie = Awaited<ReturnType<Permit['cookies']>>[number];

const AREA_NAMES = { cookies: 'cookies', local: 'localStorage', session: 'sessionStorage' };
const COOKIE_ARGUMENTS = ['path', 'maxAge', 'httpOnly', 'secure', 'sameSite'] as const;

const entryLine = (name: string, value: string): string =>
  [name, value].map((text) => quote(text, Number.POSITIVE_INFINITY)).join(' = ');

function cookieLine(cookie: Cookie): string {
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

async function cookiesNamed(permit: Permit, page: Page, name?: string, path?: string): Promise<Cookie[]> {
  const all = await permit.cookies(page);
  return all.filter((cookie) => cookie.name === (name ?? cookie.name) && cookie.path === (path ?? cookie.path));
}

export const getStorage: TabTool<'get_storage'> = async (args, tab) => {
  const { area, name } = args;
  const page = await sitePage(tab);
  const facts = {
    action: `read_${area === 'cookies' ? area : 'storage'}`,
    target: AREA_NAMES[area],
    text: name,
  } as const;
  const permit = await tab.authorize({ describe: () => ({ facts, page }) });
  const lines =
    area === 'cookies'
      ? (await cookiesNamed(permit, page, name)).map(cookieLine).sort()
      : (await permit.ask(page, 'readStorage', { area, name })).map((entry) => entryLine(...entry));
  if (lines.length > 0) return bounded(lines.join('\n'), args);
  return `There is ${name === undefined ? 'nothing' : 'no such entry'} in ${AREA_NAMES[area]}.`;
};

async function remove(permit: Permit, page: Page, { area, name, path }: Change): Promise<number> {
  if (area !== 'cookies') return permit.ask(page, 'removeStorage', { area, name });
  const cookies = await cookiesNamed(permit, page, name, path);
  for (const cookie of cookies) await permit.removeCookie(page, cookie);
  return cookies.length;
}

async function write(permit: Permit, page: Page, change: Change, name: string, value: string): Promise<void> {
  const { area, path } = change;
  if (area !== 'cookies') return permit.ask(page, 'writeStorage', { area, name, value });
  const [old, ...others] = await cookiesNamed(permit, page, name, path);
  if (others.length > 0 && path === undefined)
    throw invalid('Several cookies have that name.', 'Give the "path" of one.');
  await permit.setCookie(page, { ...change, name, value }, old);
}

export const setStorage: TabTool<'set_storage'> = async (args, tab, call) => {
  const { area, name, value } = args;
  if (area !== 'cookies') refuseStray(args, [...COOKIE_ARGUMENTS], 'area: "cookies"');
  if (args.remove) refuseStray(args, ['value', 'maxAge', 'httpOnly', 'secure', 'sameSite'], 'setting an entry');
  const entry = name === undefined || value === undefined ? undefined : { name, value };
  if (!args.remove && !entry) throw invalid('Give "name" and "value", or remove: true.');
  const page = await sitePage(tab);
  const attributes = COOKIE_ARGUMENTS.flatMap((each) => (args[each] === undefined ? [] : `${each}=${args[each]}`));
  const verb = entry ? 'set' : name === undefined ? 'clear' : 'remove';
  const facts = {
    action: `${verb}_${area === 'cookies' ? area : 'storage'}`,
    target: AREA_NAMES[area],
    text: [entry ? `${name} = ${value}` : (name ?? []), attributes].flat().join('\n') || undefined,
  } as const;
  const permit = await tab.authorize({ describe: () => ({ facts, page }) });
  if (entry) await write(permit, page, args, entry.name, entry.value);
  const done = entry ? 'Set it in' : `Removed ${await remove(permit, page, args)} from`;
  call.stepDone(`${verb} ${AREA_NAMES[area]}`);
  return `${done} ${AREA_NAMES[area]}. The page may need a reload to notice.`;
};
