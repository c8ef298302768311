import type { TabHandle, TabTool } from '../../worker/handles.ts';
import { quote } from '../output/untrusted.ts';
import { invalid } from './shared.ts';

type Emulation = ReturnType<TabHandle['emulation']>;

const listOf = (settings: object): string[] =>
  Object.entries(settings).map(([name, value]) => `${name}=${JSON.stringify(value)}`);

/** Chrome wants names in their standard spelling, and takes any text for a locale. */
function standardized(given: Emulation): Emulation {
  const { locale, timeZone, latitude, longitude } = given;
  if ((latitude === undefined) !== (longitude === undefined)) throw invalid('Give both "latitude" and "longitude".');
  if (/^\s*[+-]/.test(timeZone ?? ''))
    throw invalid('Argument "timeZone" takes no offset.', 'Write it like Asia/Tokyo.');
  const spelled = (name: string, text: string, example: string, spell: (text: string) => string): string => {
    try {
      return spell(text.trim());
    } catch {
      throw invalid(`Argument "${name}": ${quote(text)} is not known.`, `Write it like ${example}.`);
    }
  };
  const tagOf = (text: string): string => new Intl.Locale(text.replaceAll('_', '-')).toString();
  const zoneOf = (text: string): string => new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions().timeZone;
  return {
    ...given,
    ...(locale && { locale: spelled('locale', locale, 'pt-BR', tagOf) }),
    ...(timeZone && { timeZone: spelled('timeZone', timeZone, 'Asia/Tokyo', zoneOf) }),
  };
}

function notesOn({ userAgent, mobile, locale, latitude }: Emulation): string[] {
  return [
    (userAgent || mobile || locale) && 'Reload the page for its server to see this.',
    latitude !== undefined && 'A page that asked for its position before this must ask again, or be reloaded.',
  ].filter((note) => typeof note === 'string');
}

export const emulate: TabTool<'emulate'> = async ({ tabId: _tabId, quiet: _quiet, reset, ...given }, tab, call) => {
  const change = standardized(given);
  const asked = [...(reset ? ['reset'] : []), ...listOf(change)];
  if (asked.length > 0) {
    await tab.page();
    const permit = await tab.authorize({ describe: () => ({ facts: { action: 'emulate', text: asked.join('\n') } }) });
    const wanted = Object.entries({ ...(!reset && tab.emulation()), ...change });
    await permit.emulate(
      Object.fromEntries(
        wanted.filter(([name, value]) => value !== false && !(name === 'network' && value === 'normal')),
      ),
    );
    call.stepDone('emulate');
  }
  const now = listOf(tab.emulation());
  if (now.length === 0) return 'Nothing is emulated.';
  return [`Emulating ${now.join(' ')} until reset: true, or the share ends.`, ...notesOn(change)].join('\n');
};
