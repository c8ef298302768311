import type { ChromeTabId, Consent, Scope, Share, ShareOptions } from './state.ts';

/** A tab with all its shares, Share Everything, or one share by its id. */
export type ShareTarget = { tab: ChromeTabId } | { share: number } | 'everything';

export function isTarget(share: Share, target: ShareTarget): boolean {
  if (target === 'everything') return share.scope === 'everything';
  return 'tab' in target ? share.scope === 'tab' && share.tab === target.tab : share.id === target.share;
}

/** The ids of the chosen shares, and of all that came from them. A source is always older than what came from it. */
function withDescendants(consent: Consent, chosen: (share: Share) => boolean): Set<number | undefined> {
  const ids = new Set<number | undefined>();
  for (const share of consent.shares) if (chosen(share) || ids.has(share.source)) ids.add(share.id);
  return ids;
}

export function addShare(consent: Consent, share: Scope & Partial<Omit<Share, 'id'>>, now: number): Consent {
  const defaults = {
    wake: consent.settings.wakeByDefault,
    screenshots: true,
    devtools: false,
    since: now,
    waivers: [],
  };
  const added: Share = { ...defaults, ...share, id: consent.nextShareId };
  return { ...consent, shares: [...consent.shares, added], nextShareId: added.id + 1 };
}

export function removeShares(consent: Consent, chosen: (share: Share) => boolean): Consent {
  const ids = withDescendants(consent, chosen);
  if (ids.size === 0) return consent;
  // A tab whose share ends must not fall back on Share Everything, which may allow more.
  const tabs = consent.shares.flatMap((share) => (share.scope === 'tab' && ids.has(share.id) ? share.tab : []));
  const excluded = [...new Set([...consent.excluded, ...tabs])];
  return { ...consent, excluded, shares: consent.shares.filter((share) => !ids.has(share.id)) };
}

export function expiresAt(consent: Consent, share: Share): number | undefined {
  const minutes = consent.settings.expiryMinutes;
  return minutes > 0 ? Math.max(share.since, consent.expirySetAt) + minutes * 60_000 : undefined;
}

export function removeExpired(consent: Consent, now: number): Consent {
  return removeShares(consent, (share) => now >= (expiresAt(consent, share) ?? Number.POSITIVE_INFINITY));
}

export function unshare(consent: Consent, target: ShareTarget): Consent {
  const rest = removeShares(consent, (share) => isTarget(share, target));
  if (target === 'everything' || !('tab' in target)) return rest;
  return { ...rest, excluded: [...without(rest.excluded, target.tab), target.tab] };
}

export function updateShares(consent: Consent, target: ShareTarget, options: Partial<ShareOptions>): Consent {
  const ids = withDescendants(consent, (share) => isTarget(share, target));
  const { agents, ...inherited } = options;
  const shares = consent.shares.map((share): Share => {
    if (isTarget(share, target)) return { ...share, ...options };
    if (!ids.has(share.id)) return share;
    // What came from a share stays with the one agent that it was for, unless that agent loses the source.
    return { ...share, ...inherited, agents: share.agents?.filter((agent) => agents?.includes(agent) ?? true) };
  });
  return removeShares({ ...consent, shares }, (share) => share.agents?.length === 0);
}

export function without(tabs: ChromeTabId[], tab: ChromeTabId): ChromeTabId[] {
  return tabs.filter((each) => each !== tab);
}
