import { isOfTab } from './access.ts';
import type { Level } from './levels.ts';
import { originOf } from './origins.ts';
import { confine, endAgent, type RunGrant, shareWithChat, startRun } from './own-grants.ts';
import {
  addShare,
  extendToSite,
  holderOf,
  isOfRun,
  isTarget,
  removeShares,
  type ShareTarget,
  unshare,
  updateShares,
  without,
} from './shares.ts';
import {
  type AlwaysSite,
  type ChromeTabId,
  type Consent,
  type Delegation,
  EXPIRY_MINUTES,
  type Settings,
  type Share,
  type ShareOptions,
  type Waiver,
} from './state.ts';

/** The only changes that create or raise a grant. They come from the user's own gestures, and never from a host. */
export type UserChange =
  /** Replaces the shares that clients had of the tab, and takes it from the agent that opened it. */
  | { type: 'share_tab'; tab: ChromeTabId; url: string; options?: Partial<ShareOptions> }
  | { type: 'share_everything'; options?: Partial<ShareOptions> }
  /** Adds a site to a tab for one agent, or with no tab lets that agent open the site. */
  | { type: 'share_site'; agent: string; url: string; tab?: ChromeTabId; options?: Partial<ShareOptions> }
  /** The user sent a message from the tab's panel, or dragged the tab into the chat's group. */
  | { type: 'share_with_chat'; agent: string; tab: ChromeTabId; url: string }
  /** Stay in this tab. With no tab, the chat is free again. */
  | { type: 'confine'; agent: string; tab?: ChromeTabId }
  /** A schedule that the user approved is due. */
  | ({ type: 'start_run' } & RunGrant)
  /** Takes from a chat or a run all that it holds. */
  | { type: 'end_agent'; agent: string }
  /** Resumes a paused tab on the site where it now is. */
  | { type: 'confirm_site'; tab: ChromeTabId; url: string }
  /** `null` puts an option back to its default, since a message cannot carry `undefined`. */
  | { type: 'update_share'; target: ShareTarget; options: OptionChanges }
  | { type: 'unshare'; target: ShareTarget }
  | { type: 'revoke_all' }
  /** Pause, and Done or Resume. */
  | { type: 'hold'; tab: ChromeTabId; held: boolean }
  | { type: 'remember_site'; site: AlwaysSite }
  | { type: 'forget_site'; agent: string; origin: string }
  | { type: 'remember_delegation' | 'forget_delegation'; delegation: Delegation }
  | { type: 'waive'; share: number; waivers: Waiver[] }
  | { type: 'settings'; settings: Partial<Settings> }
  | { type: 'preset'; preset: 'full_access' | 'safe_defaults' };

type OptionChanges = Partial<Omit<ShareOptions, 'level' | 'agents'>> & {
  level?: Level | null;
  agents?: string[] | null;
};

export function applyUserChange(consent: Consent, change: UserChange, now: number): Consent {
  switch (change.type) {
    case 'share_tab': {
      const { tab, url, options } = change;
      const rest = removeShares(consent, (share) => isOfTab(share, tab) && !holderOf(share));
      const freed = {
        ...rest,
        excluded: consent.excluded.includes(tab) ? rest.excluded : without(rest.excluded, tab),
        owned: consent.owned.filter((entry) => entry.tab !== tab),
        devtoolsCancelled: without(consent.devtoolsCancelled, tab),
      };
      return addShare(freed, { ...options, scope: 'tab', tab, origin: originOf(url) }, now);
    }
    case 'share_everything':
      return addShare(
        { ...unshare(consent, 'everything'), excluded: [] },
        { ...change.options, scope: 'everything' },
        now,
      );
    case 'share_site': {
      const { agent, tab, url, options } = change;
      const share = { ...options, agents: [agent], origin: originOf(url) };
      return addShare(consent, tab === undefined ? { ...share, scope: 'site' } : { ...share, scope: 'tab', tab }, now);
    }
    case 'confirm_site': {
      const shares = consent.shares.filter((share) => isOfTab(share, change.tab) && !isOfRun(share));
      const newestByHolder = new Map(shares.map((share) => [holderOf(share), share]));
      return [...newestByHolder.values()].reduce((all, last) => extendToSite(all, last, change.url, now), consent);
    }
    case 'share_with_chat':
      return shareWithChat(consent, change.agent, { id: change.tab, url: change.url }, now);
    case 'confine':
      return confine(consent, change.agent, change.tab);
    case 'start_run':
      return startRun(consent, change, now);
    case 'end_agent':
      return endAgent(consent, change.agent);
    case 'update_share': {
      const options = Object.entries(change.options).map(([name, value]) => [name, value ?? undefined]);
      return updateShares(consent, (share) => isInRow(share, change.target), Object.fromEntries(options));
    }
    case 'unshare':
      return unshare(consent, change.target);
    case 'revoke_all':
      return revokeAll(consent);
    case 'hold':
      return { ...consent, held: [...without(consent.held, change.tab), ...(change.held ? [change.tab] : [])] };
    case 'remember_site':
      return { ...consent, always: [...forget(consent.always, change.site), change.site] };
    case 'forget_site':
      return { ...consent, always: forget(consent.always, change) };
    case 'remember_delegation':
    case 'forget_delegation': {
      const { type, delegation } = change;
      const rest = consent.delegations.filter(
        ({ caller, agent }) => caller !== delegation.caller || agent !== delegation.agent,
      );
      return { ...consent, delegations: type === 'remember_delegation' ? [...rest, delegation] : rest };
    }
    case 'waive': {
      const waivers = change.waivers.filter(({ risk }) => risk !== 'upload');
      const shares = consent.shares.map((share) =>
        share.id === change.share ? { ...share, waivers: [...share.waivers, ...waivers] } : share,
      );
      return { ...consent, shares };
    }
    case 'settings':
      return changeSettings(consent, change.settings, now);
    case 'preset':
      return change.preset === 'full_access' ? fullAccess(consent, now) : safeDefaults(consent, now);
  }
}

/** What the user sets for a tab's clients does not reach a chat or a run on that tab, which has a row of its own. */
function isInRow(share: Share, target: ShareTarget): boolean {
  const isForClients = target !== 'everything' && 'tab' in target && target.agent === undefined;
  return isTarget(share, target) && !(isForClients && holderOf(share));
}

/** Remembered sites go too: otherwise an agent could be back in a logged-in page a moment later. */
export function revokeAll(consent: Consent): Consent {
  return { ...consent, shares: [], always: [], delegations: [] };
}

function forget(sites: AlwaysSite[], { agent, origin }: Pick<AlwaysSite, 'agent' | 'origin'>): AlwaysSite[] {
  return sites.filter((site) => site.agent !== agent || site.origin !== origin);
}

function changeSettings(consent: Consent, changes: Partial<Settings>, now: number): Consent {
  const settings = { ...consent.settings, ...changes };
  if (settings.expiryMinutes !== 0) {
    settings.expiryMinutes = Math.min(Math.max(settings.expiryMinutes, EXPIRY_MINUTES.min), EXPIRY_MINUTES.max);
  }
  const expirySetAt = settings.expiryMinutes === consent.settings.expiryMinutes ? consent.expirySetAt : now;
  // Switching DevTools off also takes back what cards allowed for single shares.
  const shares =
    changes.devtools === false ? consent.shares.map((share) => ({ ...share, devtools: false })) : consent.shares;
  return { ...consent, settings, expirySetAt, shares };
}

function fullAccess(consent: Consent, now: number): Consent {
  const shares = consent.shares.map((share) => (isOfRun(share) ? share : { ...share, level: undefined }));
  const settings = { defaultLevel: 'full', lock: false, readOnly: false, expiryMinutes: 0, devtools: true } as const;
  return changeSettings({ ...consent, shares }, settings, now);
}

/** Lowers whatever is above `act`, and leaves what the user set lower. */
function safeDefaults(consent: Consent, now: number): Consent {
  const shares = consent.shares.map((share) => ({
    ...share,
    level: share.level === 'full' ? undefined : share.level,
    waivers: [],
  }));
  const originLevels = Object.fromEntries(
    Object.entries(consent.settings.originLevels).filter(([, level]) => level !== 'full'),
  );
  return changeSettings(
    { ...consent, shares },
    { defaultLevel: 'act', originLevels, lock: true, devtools: false },
    now,
  );
}
