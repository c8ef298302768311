import { kindOf } from '../../../protocol/agents.ts';
import type { TabAt } from './access.ts';
import type { Level } from './levels.ts';
import { isSameSite, originOf } from './origins.ts';
import { addShare, extendToSite, holderOf, isTarget, removeShares } from './shares.ts';
import type { ChromeTabId, Consent } from './state.ts';

// Chats and runs hold shares that name them alone, so nothing here changes what another agent has.

export interface RunGrant {
  agent: string;
  /** Origins. */
  sites: string[];
  level: Level;
}

/** Sharing again starts the expiry afresh, and keeps whatever the user has set on the chat's share. */
export function shareWithChat(consent: Consent, agent: string, tab: TabAt, now: number): Consent {
  if (kindOf(agent) !== 'chat') return consent;
  const held = consent.shares.filter((share) => isTarget(share, { tab: tab.id, agent }));
  const here = held.findLast((share) => share.scope === 'tab' && isSameSite(share.origin, tab.url));
  const renewal = { given: true, since: now, source: undefined };
  if (here)
    return { ...consent, shares: consent.shares.map((share) => (share === here ? { ...share, ...renewal } : share)) };
  const last = held.at(-1);
  if (last) return extendToSite(consent, { ...last, ...renewal }, tab.url, now);
  return addShare(consent, { ...renewal, scope: 'tab', tab: tab.id, origin: originOf(tab.url), agents: [agent] }, now);
}

export function confine(consent: Consent, agent: string, tab: ChromeTabId | undefined): Consent {
  const others = consent.confined.filter((entry) => entry.agent !== agent);
  return { ...consent, confined: tab === undefined ? others : [...others, { agent, tab }] };
}

/** A run may open its sites in tabs of its own, and never takes the user's focus. */
export function startRun(consent: Consent, { agent, sites, level }: RunGrant, now: number): Consent {
  if (kindOf(agent) !== 'run') return consent;
  const options = { agents: [agent], level, wake: false };
  return sites.reduce((all, origin) => addShare(all, { ...options, scope: 'site', origin }, now), consent);
}

/** The tabs that it opened stay its own, and so hidden from Share Everything, until the user shares them. */
export function endAgent(consent: Consent, agent: string): Consent {
  return confine(
    removeShares(consent, (share) => holderOf(share) === agent),
    agent,
    undefined,
  );
}
