import type { Access } from '../../consent/access.ts';
import type { Settings } from '../../consent/state.ts';
import type { Call, TabCore } from '../handles.ts';

export interface Allowances {
  screenshots: boolean;
  devtools: boolean;
  /** Why the user's focus may not be taken, if it may not. */
  wakeRefusal?: 'quiet' | 'bell' | 'silent';
  settings: Settings;
}

/** What a facet gets from the gate, to bind a browser adapter to one call on one tab. */
export interface TabGuard {
  readonly chromeId: number;
  readonly call: Call;
  readonly tab: TabCore;
  /** Decides, runs the work, stops waiting for it when the call aborts, and decides again before the result is used. */
  guarded<T>(work: () => Promise<T>): Promise<T>;
  /** Only stops waiting when the call aborts: for work during which the tab may leave its site. */
  abortable<T>(work: Promise<T>): Promise<T>;
  /** Whether the agent may see something from `url` that happened while the tab was at `topUrl`. */
  mayRead(topUrl: string, url: string): boolean;
  /** What the agent may do now, at `url` or else where the call last saw the tab. It answers after the call too. */
  access(url?: string): Access;
  allowances(): Allowances;
  /** Resolves if DevTools is allowed, asking by a card that shows `reason` if need be. */
  requireDevtools(reason: string): Promise<void>;
  /** Runs when the call ends, however it ends, and before its result leaves. */
  defer(cleanUp: () => unknown): void;
}

/** Keeps something about the tabs that agents can read: logs, hooks, a debugger session. */
export interface TabWatcher {
  /** Some agent can now read the tab. */
  start?(chromeId: number): void;
  /** A readable document was there at `start`, or has just committed. Not called for frozen or discarded tabs. */
  document?(chromeId: number, frame: { documentId: string; frameId: number; url: string }): void;
  /** An agent is about to send the tab to this address, once the promise resolves. */
  beforeLoad?(chromeId: number, url: string): Promise<void>;
  /** The worker opened a tab for a step, which Chrome does not report as the page's pop-up. */
  popup?(chromeId: number, popupId: number): void;
  /** The tab left its site or went into handoff. `start` follows when it is back. */
  suspend?(chromeId: number, reason: 'paused' | 'held'): void;
  /** The tab was unshared or closed: keep nothing. */
  drop?(chromeId: number): void;
}

export interface WatchPolicy {
  /** Whether some agent may see something from `url` that happens now, with the tab at `topUrl`. */
  mayRecord(chromeId: number, topUrl: string, url: string): boolean;
  /** The user pressed Cancel on Chrome's debugging banner. */
  devtoolsCancelled(chromeId: number): void;
  /** Whether any share of the tab allows DevTools now. */
  devtoolsAllowed(chromeId: number): boolean;
  onChange(listener: () => void): void;
}
