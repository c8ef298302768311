import { kindOf } from '../../../protocol/agents.ts';
import { judgeSite } from './filter.ts';
import { type Level, lowerOf } from './levels.ts';
import { BLANK, isSameSite, originOf } from './origins.ts';
import { holderOf, isOfRun, removeExpired } from './shares.ts';
import type { ChromeTabId, Consent, Share } from './state.ts';

export interface TabAt {
  id: ChromeTabId;
  url: string;
}

export type Access =
  /** To this agent the tab does not exist. */
  | { state: 'hidden' }
  /** paused: the tab is away from its shared site. held: the user has taken over. */
  | { state: 'open' | 'paused' | 'held'; share: Share; level: Level };

export function isOfTab(share: Share, tab: ChromeTabId): boolean {
  return share.scope === 'tab' && share.tab === tab;
}

export function ownerOf(consent: Consent, tab: ChromeTabId): string | undefined {
  return consent.owned.find((entry) => entry.tab === tab)?.agent;
}

export function levelOn(consent: Consent, share: Pick<Share, 'level'>, url: string): Level {
  const { readOnly, originLevels, defaultLevel, filter } = consent.settings;
  if (readOnly) return 'read';
  const level = share.level ?? originLevels[originOf(url)] ?? defaultLevel;
  return judgeSite(filter, url) === 'ask' ? lowerOf(level, 'ask') : level;
}

function sharesWith(consent: Consent, agent: string): Share[] {
  return consent.shares.filter((share) => share.agents?.includes(agent) ?? kindOf(agent) === 'client');
}

/** The tabs that a chat or a run holds. */
export function tabsOf(consent: Consent, agent: string): ChromeTabId[] {
  const held = consent.shares.flatMap((share) => (share.scope === 'tab' && holderOf(share) === agent ? share.tab : []));
  return [...new Set(held)];
}

/** Whether the agent must stay in a tab other than this one. With no tab: whether it must stay in any. */
export function isConfinedElsewhere(consent: Consent, agent: string, tab?: ChromeTabId): boolean {
  return consent.confined.some((entry) => entry.agent === agent && entry.tab !== tab);
}

/** Of several shares, the one that reaches an address: the newest that names its site, else the newest blanket one. */
function shareFor(consent: Consent, shares: Share[], url: string): Share | undefined {
  const verdict = judgeSite(consent.settings.filter, url);
  if (verdict === 'block') return undefined;
  const named = shares.findLast((share) => share.scope !== 'everything' && isSameSite(share.origin, url));
  if (named || verdict === 'ask') return named;
  const follows = (share: Share): boolean => share.scope === 'tab' && !isOfRun(share);
  const unlocked = consent.settings.lock ? undefined : shares.findLast(follows);
  return unlocked ?? shares.find((share) => share.scope === 'everything');
}

/** The one rule for whether an agent can see a tab, and at what level. */
export function accessTo(stored: Consent, agent: string, tab: TabAt, now: number): Access {
  const consent = removeExpired(stored, now);
  const owner = ownerOf(consent, tab.id);
  // An extension's page can hold consent, ours included, or a password vault.
  const isExtensionPage = originOf(tab.url).startsWith('chrome-extension:');
  const shares = sharesWith(consent, agent).filter(
    (share) => isOfTab(share, tab.id) || (share.scope === 'everything' && !consent.excluded.includes(tab.id)),
  );
  const isWithheld = owner !== undefined && (owner !== agent || !consent.settings.shareAgentTabs);
  if (isWithheld && !shares.some(({ given }) => given)) return { state: 'hidden' };
  if (isConfinedElsewhere(consent, agent, tab.id)) return { state: 'hidden' };
  const reaching = isExtensionPage ? undefined : shareFor(consent, shares, tab.url);
  // A tab that strays is paused only while the site that it was shared for is still allowed.
  const share =
    reaching ??
    shares.findLast((each) => each.scope === 'tab' && judgeSite(consent.settings.filter, each.origin) !== 'block');
  if (!share) return { state: 'hidden' };
  const level = levelOn(consent, share, reaching || share.scope === 'everything' ? tab.url : share.origin);
  if (consent.held.includes(tab.id)) return { state: 'held', share, level };
  return { state: reaching ? 'open' : 'paused', share, level };
}

/** Whether any agent can read the tab now. */
export function isExposed(consent: Consent, tab: TabAt, now: number): boolean {
  const shares = consent.shares.filter((share) => share.scope === 'everything' || isOfTab(share, tab.id));
  const agents = new Set(shares.flatMap((share) => share.agents ?? [ownerOf(consent, tab.id) ?? '']));
  return [...agents].some((agent) => accessTo(consent, agent, tab, now).state === 'open');
}

export type Entry =
  | { entry: 'blocked' }
  | { entry: 'read_only' }
  | { entry: 'confined' }
  | { entry: 'ask' }
  /** `source` is left out for a remembered "always", and for a blank page. */
  | { entry: 'allowed'; source?: Share };

/** Whether an agent may take a tab to an address: `tab`, or a new one of its own. */
export function entryTo(consent: Consent, agent: string, url: string, now: number, tab?: ChromeTabId): Entry {
  const { filter, readOnly } = consent.settings;
  const verdict = judgeSite(filter, url);
  if (verdict === 'block') return { entry: 'blocked' };
  if (readOnly) return { entry: 'read_only' };
  if (isConfinedElsewhere(consent, agent, tab)) return { entry: 'confined' };
  const isOwnTab = tab === undefined || ownerOf(consent, tab) === agent;
  // Opening a page is a change, so a share at the level read allows none. A run has no other way to its sites.
  const shares = sharesWith(removeExpired(consent, now), agent).filter(
    (share) => (isOwnTab || share.scope !== 'site') && (isOfRun(share) || levelOn(consent, share, url) !== 'read'),
  );
  const ofTab = tab === undefined ? [] : shares.filter((share) => isOfTab(share, tab));
  const source = shareFor(consent, ofTab, url) ?? shareFor(consent, shares, url);
  if (source) return { entry: 'allowed', source };
  if (originOf(url) === BLANK && shares.length > 0) return { entry: 'allowed', source: ofTab.at(-1) ?? shares.at(-1) };
  const always = consent.always.some((site) => site.agent === agent && isSameSite(site.origin, url));
  return always && isOwnTab && verdict === 'allow' ? { entry: 'allowed' } : { entry: 'ask' };
}
