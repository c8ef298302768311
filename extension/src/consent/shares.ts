import { kindOf } from '../../../protocol/agents.ts';
import { originOf } from './origins.ts';
import type { ChromeTabId, Consent, Scope, Share, ShareOptions } from './state.ts';

/** A tab with all its shares or with those of one chat, Share Everything, or one share by its id. */
export type ShareTarget = { tab: ChromeTabId; agent?: string } | { share: number } | 'everything';

/** The chat or run that a share is for. Nothing for a share with clients. */
export function holderOf(share: Share): string | undefined {
  return share.agents?.find((agent) => kindOf(agent) !== 'client');
}

/** A run's share stays as the user approved it: neither the lock's switch nor a preset widens it. */
export function isOfRun(share: Share): boolean {
  return kindOf(holderOf(share) ?? '') === 'run';
}

export function isTarget(share: Share, target: ShareTarget): boolean {
  if (target === 'everything') return share.scope === 'everything';
  if ('share' in target) return share.id === target.share;
  const isHolders = target.agent === undefined || holderOf(share) === target.agent;
  return share.scope === 'tab' && share.tab === target.tab && isHolders;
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

/** Adds a site to a tab's share. Full access and waivers were given to one site, and do not spread to the next. */
export function extendToSite(consent: Consent, last: Share, url: string, now: number): Consent {
  if (last.scope !== 'tab') return consent;
  const level = last.level === 'full' ? undefined : last.level;
  return addShare(consent, { ...last, level, origin: originOf(url), waivers: [] }, now);
}

export function removeShares(consent: Consent, chosen: (share: Share) => boolean): Consent {
  const ids = withDescendants(consent, chosen);
  if (ids.size === 0) return consent;
  // A tab whose share ends must not fall back on Share Everything, which may allow more.
  const ended = consent.shares.filter((share) => ids.has(share.id) && !holderOf(share));
  const tabs = ended.flatMap((share) => (share.scope === 'tab' ? share.tab : []));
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
  if (target === 'everything' || !('tab' in target) || target.agent !== undefined) return rest;
  return { ...rest, excluded: [...without(rest.excluded, target.tab), target.tab] };
}

export function updateShares(
  consent: Consent,
  chosen: (share: Share) => boolean,
  options: Partial<ShareOptions>,
): Consent {
  const ids = withDescendants(consent, chosen);
  const { agents, ...inherited } = options;
  const shares = consent.shares.map((share): Share => {
    if (!ids.has(share.id)) return share;
    if (holderOf(share)) return { ...share, ...inherited };
    if (chosen(share)) return { ...share, ...options };
    // What came from a share stays with the one agent that it was for, unless that agent loses the source.
    return { ...share, ...inherited, agents: share.agents?.filter((agent) => agents?.includes(agent) ?? true) };
  });
  return removeShares({ ...consent, shares }, (share) => share.agents?.length === 0);
}

export function without(tabs: ChromeTabId[], tab: ChromeTabId): ChromeTabId[] {
  return tabs.filter((each) => each !== tab);
}
