import type { Readable, Writable } from 'node:stream';

/** An extension in a running browser with a new profile, and the user in front of it. */
export interface Subject {
  /** The listener gets the stdio of each launch of the host, also of those that came before it was set. */
  onLaunch(listener: (input: Readable, output: Writable) => void): void;
  /** Resolves once the extension is connected. */
  pressStart(): Promise<void>;
  /** Opens a tab, and does not share it. */
  open(html: string): Promise<SubjectTab>;
  /** All shares and settings as data that can be compared, read without the host. */
  grants(): Promise<unknown>;
  /** Leaves no shares, cards or web tabs, and the default settings. */
  reset(): Promise<void>;
}

export interface SubjectTab {
  /** The handle that the tab has, or would have if it were shared. */
  tabId: string;
  url: string;
  share(options?: { level?: 'read' | 'ask' | 'act' | 'full'; agents?: string[] }): Promise<unknown>;
  /** Runs an expression in the page. */
  evaluate(expression: string): Promise<unknown>;
}
