import { type Access, accessTo, isOfTab, ownerOf, type TabAt } from '../../consent/access.ts';
import { judgeSite } from '../../consent/filter.ts';
import { LEVELS } from '../../consent/levels.ts';
import { originOf } from '../../consent/origins.ts';
import { holderOf, type ShareTarget } from '../../consent/shares.ts';
import type { Consent, Share, ShareOptions } from '../../consent/state.ts';
import type { UserChange } from '../../consent/user-changes.ts';

/** What the user thinks of as one share: everything, a tab with all its sites, or a site that an agent may open. */
export interface Row {
  key: string;
  target: ShareTarget;
  shares: Share[];
  newest: Share;
}

export function rowsOf(consent: Consent): Row[] {
  const rows = new Map<string, Row>();
  for (const share of consent.shares) {
    const target = targetOf(share);
    const key = JSON.stringify(target);
    rows.set(key, { key, target, shares: [...(rows.get(key)?.shares ?? []), share], newest: share });
  }
  const order = ['everything', 'tab', 'site'];
  return [...rows.values()].sort((a, b) => order.indexOf(a.newest.scope) - order.indexOf(b.newest.scope));
}

function targetOf(share: Share): ShareTarget {
  if (share.scope === 'everything') return 'everything';
  return share.scope === 'tab' ? { tab: share.tab, agent: holderOf(share) } : { share: share.id };
}

/** The ids of the agents that hold any of the shares, or nothing when one of them is for every agent. */
export function agentsOf(shares: Share[]): string[] | undefined {
  return shares.every(({ agents }) => agents) ? [...new Set(shares.flatMap(({ agents }) => agents ?? []))] : undefined;
}

/** Stands for the agents that no share names. */
const ANY_AGENT = '';

/** The most that any agent has of a tab, and the agents that have it. `agents` is left out for every agent. */
export function standingOf(consent: Consent, tab: TabAt, now: number): Access & { agents?: string[] } {
  const named = consent.shares.filter((share) => share.scope === 'everything' || isOfTab(share, tab.id));
  const candidates = new Set([ownerOf(consent, tab.id) ?? ANY_AGENT, ...named.flatMap(({ agents }) => agents ?? [])]);
  const accesses = [...candidates].map((agent) => ({ agent, access: accessTo(consent, agent, tab, now) }));
  for (const state of ['held', 'open', 'paused']) {
    const holders = accesses.filter(({ access }) => access.state === state);
    const rank = (access: Access): number => ('level' in access ? LEVELS.indexOf(access.level) : -1);
    const [highest] = holders.map(({ access }) => access).sort((a, b) => rank(b) - rank(a));
    const agents = holders.map(({ agent }) => agent);
    if (highest) return { ...highest, agents: agents.includes(ANY_AGENT) ? undefined : agents };
  }
  return { state: 'hidden' };
}

export function isShareable(consent: Consent, url: string): boolean {
  return !originOf(url).startsWith('chrome-extension:') && judgeSite(consent.settings.filter, url) !== 'block';
}

/** What "share this tab" comes to. With no options chosen it never resets a share that the user has narrowed. */
export function changeToShare(
  consent: Consent,
  tab: TabAt,
  now: number,
  options: Partial<ShareOptions> = {},
): UserChange | undefined {
  if (!isShareable(consent, tab.url)) return undefined;
  const standing = standingOf({ ...consent, shares: consent.shares.filter((share) => !holderOf(share)) }, tab, now);
  const hasOwnShare = standing.state !== 'hidden' && standing.share.scope === 'tab';
  if (!hasOwnShare || ownerOf(consent, tab.id) !== undefined || options.level || options.agents) {
    return { type: 'share_tab', tab: tab.id, url: tab.url, options };
  }
  return standing.state === 'paused' ? { type: 'confirm_site', tab: tab.id, url: tab.url } : undefined;
}
