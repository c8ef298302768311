import type { Agent } from '../../../protocol/generated/types.ts';
import type { Plan } from '../schedules/schedule.ts';
import type { PlannedStep } from './approval.ts';
import type { ChromeTabId } from './state.ts';

/** `doubt` is the critic's reason for asking about what the rules allow. */
export type Question =
  /** `remember: "share"` waives these risks for the rest of the share. It is offered when `waivable`. */
  | { kind: 'steps'; tab: ChromeTabId; origin: string; steps: PlannedStep[]; waivable: boolean; doubt?: string }
  /** `tab` is set when an existing tab would go there. `remember: "always"` is offered when `rememberable`. */
  | { kind: 'sites'; urls: string[]; reason?: string; tab?: ChromeTabId; rememberable: boolean; doubt?: string }
  /** Approving saves the schedule. */
  | { kind: 'schedule'; plan: Plan }
  /** A client would start this chat agent. `remember: "always"` lets it do so again unasked. */
  | { kind: 'delegate'; agent: string; title: string; task: string }
  /** The user picks a tab to share, and the answer carries it. */
  | { kind: 'pick_tab'; reason: string }
  /** Approving allows DevTools for this share, and with `remember: "always"` for all. */
  | { kind: 'devtools'; tab: ChromeTabId; origin: string; reason: string }
  /** Approving is Done. It also ends when the tab is back on its site at an address that contains `until`. */
  | { kind: 'handoff'; tab: ChromeTabId; origin: string; reason: string; until?: string };

export interface Card {
  id: string;
  agent: Agent;
  question: Question;
  askedAt: number;
  /** When it is denied for want of an answer. */
  expiresAt: number;
}

export interface Answer {
  approved: boolean;
  remember?: 'share' | 'always';
  /** For `pick_tab`. */
  tab?: ChromeTabId;
}

export const CARD_LIFETIME_MS = 5 * 60_000;
export const MAX_CARDS_PER_AGENT = 3;
