import type { SiteFilter } from './filter.ts';
import type { Level } from './levels.ts';
import type { Risk, RiskWords } from './risk/kinds.ts';

/** Chrome's id of a tab. Agents never see it. */
export type ChromeTabId = number;

export interface Settings {
  defaultLevel: Level;
  /** Levels that the user remembered, by origin. They apply to shares with no level of their own. */
  originLevels: Record<string, Level>;
  readOnly: boolean;
  lock: boolean;
  /** 0 is off. */
  expiryMinutes: number;
  filter: SiteFilter;
  riskWords: RiskWords;
  /** At the level full, uploads from these folders do not ask. */
  uploadFolders: string[];
  shareAgentTabs: boolean;
  groupTabs: boolean;
  devtools: boolean;
  preferTrusted: boolean;
  scriptsThroughDevtools: boolean;
  /** The bell of a new share. */
  wakeByDefault: boolean;
  silent: boolean;
  /** A second model reviews the steps of chats, runs and tasks. */
  critic: boolean;
  /** Draws the agent's cursor and finds in the page. */
  showCursor: boolean;
  /** Records each task of the side panel. */
  recordTasks: boolean;
}

export const EXPIRY_MINUTES = { min: 5, max: 600 };

export const DEFAULT_SETTINGS: Settings = {
  defaultLevel: 'act',
  originLevels: {},
  readOnly: false,
  lock: true,
  expiryMinutes: 0,
  filter: { mode: 'block', block: [], allow: [], categories: {} },
  riskWords: { added: {}, ignored: [] },
  uploadFolders: [],
  shareAgentTabs: true,
  groupTabs: true,
  devtools: false,
  preferTrusted: false,
  scriptsThroughDevtools: false,
  wakeByDefault: true,
  silent: false,
  critic: false,
  showCursor: false,
  recordTasks: false,
};

/** "For the rest of this share": one agent may take one kind of risk on one origin without asking. */
export interface Waiver {
  agent: string;
  origin: string;
  risk: Risk;
}

/** What the user can set on each share. */
export interface ShareOptions {
  /** Left out: the origin's remembered level, else the default. */
  level?: Level;
  /** Agent ids. Left out: every client. A chat or a run is only ever named alone. */
  agents?: string[];
  wake: boolean;
  screenshots: boolean;
  /** DevTools for this share, when the setting is off. */
  devtools: boolean;
}

export type Scope =
  | { scope: 'everything' }
  /** A tab has one share for each site that it may be on. */
  | { scope: 'tab'; tab: ChromeTabId; origin: string }
  /** Leave to open tabs on a site. Shows no tab that the agent did not open. */
  | { scope: 'site'; origin: string };

export type Share = Scope &
  ShareOptions & {
    id: number;
    since: number;
    waivers: Waiver[];
    /** The share that allowed this one without asking. Revoking or changing that one reaches this one. */
    source?: number;
    /** The user gave the tab to a chat, which holds even if an agent opened that tab. */
    given?: boolean;
  };

/** "Always for this agent on this site". */
export interface AlwaysSite {
  agent: string;
  agentName: string;
  origin: string;
}

/** A client may start this chat agent without asking. */
export interface Delegation {
  caller: string;
  callerName: string;
  agent: string;
}

/** Outlives the browser. */
export interface LastingConsent {
  settings: Settings;
  expirySetAt: number;
  always: AlwaysSite[];
  delegations: Delegation[];
}

/** Ends with the browser. */
export interface RunConsent {
  /** Oldest first. */
  shares: Share[];
  nextShareId: number;
  /** Tabs taken out of Share Everything. */
  excluded: ChromeTabId[];
  /** Tabs that agents opened. */
  owned: { tab: ChromeTabId; agent: string }[];
  /** Tabs in handoff, or that the user paused. */
  held: ChromeTabId[];
  /** Tabs on whose DevTools banner the user pressed Cancel. */
  devtoolsCancelled: ChromeTabId[];
  /** Chats that must stay in one tab. */
  confined: { agent: string; tab: ChromeTabId }[];
}

export type Consent = LastingConsent & RunConsent;

export const EMPTY_RUN: RunConsent = {
  shares: [],
  nextShareId: 1,
  excluded: [],
  owned: [],
  held: [],
  devtoolsCancelled: [],
  confined: [],
};

export const INITIAL_CONSENT: Consent = {
  settings: DEFAULT_SETTINGS,
  expirySetAt: 0,
  always: [],
  delegations: [],
  ...EMPTY_RUN,
};
