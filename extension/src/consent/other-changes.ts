import { accessTo, entryTo, isOfTab, ownerOf, type TabAt } from './access.ts';
import { judgeSite } from './filter.ts';
import { originOf } from './origins.ts';
import { endAgent } from './own-grants.ts';
import { addShare, isOfRun, isTarget, type ShareTarget, unshare, updateShares, without } from './shares.ts';
import type { ChromeTabId, Consent, Share } from './state.ts';
import { revokeAll } from './user-changes.ts';

/** All that a host, an agent or the browser can do to consent. None of it reaches a site or level that the user did not give. */
export type OtherChange =
  | { type: 'unshare'; target: ShareTarget }
  | { type: 'revoke_all' }
  | { type: 'stopped' }
  | { type: 'end_agent'; agent: string }
  | { type: 'set_wake'; target: ShareTarget; wake: boolean }
  | { type: 'set_silent'; silent: boolean }
  | { type: 'agent_opened'; agent: string; tab: ChromeTabId }
  /** An agent takes a tab that it holds to a site that it already holds. */
  | { type: 'agent_entered'; agent: string; tab: ChromeTabId; url: string }
  | { type: 'popup_opened'; agent: string; tab: ChromeTabId; opener: TabAt }
  | { type: 'handoff_started'; tab: ChromeTabId }
  | { type: 'tab_navigated'; tab: TabAt }
  | { type: 'tab_replaced'; from: ChromeTabId; to: ChromeTabId }
  | { type: 'tab_closed'; tab: ChromeTabId }
  | { type: 'devtools_cancelled'; tab: ChromeTabId };

export function applyOtherChange(consent: Consent, change: OtherChange, now: number): Consent {
  switch (change.type) {
    case 'unshare':
      return unshare(consent, change.target);
    case 'revoke_all':
      return revokeAll(consent);
    case 'stopped':
      return { ...consent, shares: [] };
    case 'end_agent':
      return endAgent(consent, change.agent);
    case 'set_wake':
      return updateShares(consent, (share) => isTarget(share, change.target), { wake: change.wake });
    case 'set_silent':
      return { ...consent, settings: { ...consent.settings, silent: change.silent } };
    case 'agent_opened':
      return own(consent, change.agent, change.tab);
    case 'agent_entered':
      return enter(consent, change.agent, { id: change.tab, url: change.url }, now);
    case 'popup_opened': {
      const { agent, tab, opener } = change;
      const access = accessTo(consent, agent, opener, now);
      if (access.state !== 'open') return consent;
      return inherit(own(consent, agent, tab), access.share, agent, { id: tab, url: opener.url }, now);
    }
    case 'handoff_started':
      return { ...consent, held: [...without(consent.held, change.tab), change.tab] };
    case 'tab_navigated':
      return follow(consent, change.tab);
    case 'tab_replaced':
      return replaceTab(consent, change.from, change.to);
    case 'tab_closed':
      return closeTab(consent, change.tab);
    case 'devtools_cancelled':
      return { ...consent, devtoolsCancelled: [...without(consent.devtoolsCancelled, change.tab), change.tab] };
  }
}

function own(consent: Consent, agent: string, tab: ChromeTabId): Consent {
  return { ...consent, owned: [...consent.owned.filter((entry) => entry.tab !== tab), { tab, agent }] };
}

function enter(consent: Consent, agent: string, tab: TabAt, now: number): Consent {
  const isOwn = ownerOf(consent, tab.id) === agent && !consent.excluded.includes(tab.id);
  const access = accessTo(consent, agent, tab, now);
  if (access.state === 'open' || (access.state === 'hidden' && !isOwn)) return consent;
  const entry = entryTo(consent, agent, tab.url, now, tab.id);
  if (entry.entry !== 'allowed') return consent;
  if (entry.source) return inherit(consent, entry.source, agent, tab, now);
  return addShare(consent, { scope: 'tab', tab: tab.id, origin: originOf(tab.url), agents: [agent] }, now);
}

/** The new share has its source's level, options and age, so that opening a tab gains an agent nothing, not even time. */
function inherit(consent: Consent, source: Share, agent: string, tab: TabAt, now: number): Consent {
  if (source.scope === 'everything') return consent;
  const share = { ...source, tab: tab.id, origin: originOf(tab.url), agents: [agent], source: source.id };
  return addShare(consent, { ...share, scope: 'tab', given: undefined }, now);
}

/** With the lock off a share follows its tab, so that switching the lock on ties it to where it then is. */
function follow(consent: Consent, tab: TabAt): Consent {
  const origin = originOf(tab.url);
  const { lock, filter } = consent.settings;
  if (lock || judgeSite(filter, tab.url) !== 'allow') return consent;
  const isBehind = (share: Share): boolean =>
    share.scope === 'tab' && share.tab === tab.id && share.origin !== origin && !isOfRun(share);
  if (!consent.shares.some(isBehind)) return consent;
  return { ...consent, shares: consent.shares.map((share) => (isBehind(share) ? { ...share, origin } : share)) };
}

function replaceTab(consent: Consent, from: ChromeTabId, to: ChromeTabId): Consent {
  const rename = (tab: ChromeTabId): ChromeTabId => (tab === from ? to : tab);
  return {
    ...consent,
    shares: consent.shares.map((share) => (share.scope === 'tab' ? { ...share, tab: rename(share.tab) } : share)),
    owned: consent.owned.map((entry) => ({ ...entry, tab: rename(entry.tab) })),
    confined: consent.confined.map((entry) => ({ ...entry, tab: rename(entry.tab) })),
    excluded: consent.excluded.map(rename),
    held: consent.held.map(rename),
    devtoolsCancelled: consent.devtoolsCancelled.map(rename),
  };
}

/** Closing a tab is no revoke: what came from its shares stays, and passes to their own sources. */
function closeTab(consent: Consent, tab: ChromeTabId): Consent {
  const { shares, owned, excluded, held, devtoolsCancelled } = consent;
  const isKnown = [...owned.map((entry) => entry.tab), ...excluded, ...held, ...devtoolsCancelled].includes(tab);
  if (!isKnown && !shares.some((share) => isOfTab(share, tab))) return consent;
  const heirs = new Map<number | undefined, number | undefined>();
  const sourceOf = (share: Share): number | undefined =>
    heirs.has(share.source) ? heirs.get(share.source) : share.source;
  for (const share of consent.shares) if (isOfTab(share, tab)) heirs.set(share.id, sourceOf(share));
  return {
    ...consent,
    shares: consent.shares
      .filter((share) => !heirs.has(share.id))
      .map((share) => ({ ...share, source: sourceOf(share) })),
    owned: owned.filter((entry) => entry.tab !== tab),
    excluded: without(excluded, tab),
    held: without(held, tab),
    devtoolsCancelled: without(devtoolsCancelled, tab),
  };
}
