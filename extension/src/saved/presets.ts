import { matchesPattern, parsePattern } from '../../../protocol/sites.ts';
import { isWeb, parseAddress } from '../consent/origins.ts';

export interface PresetContent {
  name: string;
  /** From `parseMatch`. */
  match: string;
  css: string;
  code: string;
}

export interface Preset extends PresetContent {
  /** New with each save by an agent, so that a tick counts only for the text which the user saw. */
  id: string;
  /** It runs by itself. */
  ticked: boolean;
  /** The agent that saved it, until the user first ticks it. */
  draftBy?: string;
}

/** What only the user can do. With no `id`, a new preset is saved. */
export type PresetChange =
  | { type: 'save_preset'; id?: string; content: PresetContent }
  | { type: 'tick_preset'; id: string; ticked: boolean }
  | { type: 'delete_preset'; id: string };

export const PRESET_LIMITS = { drafts: 20, nameLength: 60, textLength: 100_000 };

function partsOf(match: string): { site: string; path: string } {
  const [, site = '', path = ''] = /^((?:[a-z*]+:\/\/)?[^/]*)(.*)$/is.exec(match) ?? [];
  return { site, path };
}

export const siteIn = (match: string): string => partsOf(match).site;

/** A site as in the site filter, then a path in which `*` stands for anything. With no path it is the whole site. */
export function parseMatch(text: string): string | undefined {
  const { site, path } = partsOf(text.trim());
  const pattern = parsePattern(site);
  const address = URL.parse(`http://site${path.length > 1 ? path : '/*'}`);
  return pattern && address ? pattern + address.pathname : undefined;
}

function fitsPath(pattern: string, path: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return path === first;
  let at = first.length;
  for (const piece of rest) {
    const found = path.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return path.startsWith(first) && path.slice(at).endsWith(last);
}

export function isForSite({ match }: Pick<Preset, 'match'>, url: string): boolean {
  const address = parseAddress(url);
  return isWeb(address) && matchesPattern(siteIn(match), address);
}

export function isForPage(preset: Pick<Preset, 'match'>, url: string): boolean {
  return isForSite(preset, url) && fitsPath(partsOf(preset.match).path, new URL(url).pathname);
}

const isNamesake = (a: PresetContent, b: PresetContent): boolean =>
  a.name === b.name && siteIn(a.match) === siteIn(b.match);

/** The user's preset that a draft takes the place of once it is ticked. */
export function replacedBy(presets: readonly Preset[], draft: Preset): Preset | undefined {
  return draft.draftBy === undefined
    ? undefined
    : presets.find((each) => each.draftBy === undefined && isNamesake(each, draft));
}

/** All that an agent can save. It never runs by itself, and leaves the user's preset of that name as it is. */
export function addDraft(presets: readonly Preset[], content: PresetContent, agentName: string, id: string): Preset[] {
  const others = presets.filter((each) => each.draftBy === undefined || !isNamesake(each, content));
  return [...others, { ...content, id, ticked: false, draftBy: agentName }];
}

export function applyPresetChange(presets: readonly Preset[], change: PresetChange, newId: string): Preset[] {
  const old = presets.find(({ id }) => id === change.id);
  const replace = (fresh: Preset): Preset[] => presets.map((each) => (each === old ? fresh : each));
  if (change.type === 'delete_preset') return presets.filter((each) => each !== old);
  if (change.type === 'save_preset') {
    // An edit of one that has gone meanwhile is kept, and left for the user to tick.
    const fresh = { ...change.content, id: newId, ticked: change.id === undefined };
    return old ? replace({ ...old, ...change.content }) : [...presets, fresh];
  }
  if (!old) return [...presets];
  if (!change.ticked) return replace({ ...old, ticked: false });
  const superseded = replacedBy(presets, old);
  return replace({ ...old, ticked: true, draftBy: undefined }).filter((each) => each !== superseded);
}
