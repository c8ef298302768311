import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import type { Page, Permit, TabHandle, TabTool } from '../../worker/handles.ts';
import { bounded } from '../output/bounded.ts';
import { cookieFacts, readCookies, removeCookies, writeCookie } from './cookies.ts';
import { entryLine, invalid, refuseStray, sitePage } from './shared.ts';

const AREA_NAMES = { cookies: 'cookies', local: 'localStorage', session: 'sessionStorage' };
const COOKIE_ARGUMENTS = ['path', 'maxAge', 'httpOnly', 'secure', 'sameSite'] as const;

function authorize(
  tab: TabHandle,
  page: Page,
  verb: Parameters<typeof cookieFacts>[2],
  args: Pick<ToolArguments['set_storage'], 'area' | 'name' | 'path'>,
  text?: string,
): Promise<Permit> {
  return tab.authorize({
    async describe() {
      const own =
        args.area === 'cookies' ? await cookieFacts(tab, page, verb, args) : ({ action: `${verb}_storage` } as const);
      return { facts: { ...own, target: AREA_NAMES[args.area], text }, page };
    },
  });
}

export const getStorage: TabTool<'get_storage'> = async (args, tab) => {
  const { area, name } = args;
  const page = await sitePage(tab);
  const permit = await authorize(tab, page, 'read', args, name);
  const { lines, note } =
    area === 'cookies'
      ? await readCookies(permit, page, args)
      : {
          lines: (await permit.ask(page, 'readStorage', { area, name })).map((entry) => entryLine(...entry)),
          note: '',
        };
  if (lines.length > 0) return bounded(lines.join('\n'), args) + note;
  return `There is ${name === undefined ? 'nothing' : 'no such entry'} in ${AREA_NAMES[area]}.${note}`;
};

export const setStorage: TabTool<'set_storage'> = async (args, tab, call) => {
  const { area, name, value } = args;
  if (area !== 'cookies') refuseStray(args, [...COOKIE_ARGUMENTS], 'area: "cookies"');
  if (args.remove) refuseStray(args, ['value', 'maxAge', 'httpOnly', 'secure', 'sameSite'], 'setting an entry');
  const entry = name === undefined || value === undefined ? undefined : { name, value };
  if (!args.remove && !entry) throw invalid('Give "name" and "value", or remove: true.');
  const page = await sitePage(tab);
  const attributes = COOKIE_ARGUMENTS.flatMap((each) => (args[each] === undefined ? [] : `${each}=${args[each]}`));
  const verb = entry ? 'set' : name === undefined ? 'clear' : 'remove';
  const text = [entry ? `${name} = ${value}` : (name ?? []), attributes].flat().join('\n') || undefined;
  const permit = await authorize(tab, page, verb, args, text);
  const done = (what: string): string => {
    call.stepDone(`${verb} ${AREA_NAMES[area]}`);
    return `${what} ${AREA_NAMES[area]}. The page may need a reload to notice.`;
  };
  if (entry) {
    if (area === 'cookies') await writeCookie(permit, page, { ...args, ...entry });
    else await permit.ask(page, 'writeStorage', { area, ...entry });
    return done('Set it in');
  }
  if (area !== 'cookies') return done(`Removed ${await permit.ask(page, 'removeStorage', { area, name })} from`);
  const { count, note } = await removeCookies(permit, page, args);
  return done(`Removed ${count} from`) + note;
};
