import type { Level } from '../consent/levels.ts';

export type When =
  | { kind: 'once'; at: number }
  | { kind: 'interval'; minutes: number }
  /** Five fields, read in the browser's time zone. */
  | { kind: 'cron'; pattern: string };

/** Nobody is there to answer a card, so the level ask would be read under another name. */
export type RunLevel = Exclude<Level, 'ask'>;

/** All that the user approves. It is kept in the extension alone, so no host can change a part of it. */
export interface Plan {
  name: string;
  prompt: string;
  /** The name of the chat agent that runs it. */
  agent: string;
  when: When;
  /** Origins. */
  sites: string[];
  level: RunLevel;
  /** Only the user's form sets it. */
  webhook?: string;
}

export type Outcome = 'done' | 'failed' | 'stopped' | 'timed_out' | 'interrupted' | 'missed';

export interface RunRecord {
  startedAt: number;
  outcome: Outcome;
  /** Left out if no chat came about. */
  chatId?: string;
  /** Why it failed. */
  problem?: string;
  /** How many of its calls went beyond the schedule, or met a tab that had left its sites. */
  refusals?: number;
  webhookProblem?: string;
}

export interface Schedule extends Plan {
  id: string;
  enabled: boolean;
  /** An interval counts from here. */
  since: number;
  /** Every time up to this one has been run, skipped or missed. */
  handledUntil: number;
  running?: { chatId: string; startedAt: number };
  last?: RunRecord;
}

/** What the user can do in the panel. */
export type ScheduleChange =
  /** With no id, a new one. */
  | { type: 'save'; id?: string; plan: Plan }
  | { type: 'enable'; id: string; enabled: boolean }
  | { type: 'remove' | 'run' | 'stop'; id: string };

export const SCHEDULE_LIMITS = { count: 100, name: 80, prompt: 20_000, sites: 25, minutes: 525_600 };
