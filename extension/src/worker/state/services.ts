import type { AuditEvent } from '../../../../protocol/generated/types.ts';
import type { Answer, Card } from '../../consent/cards.ts';
import type { Consent } from '../../consent/state.ts';
import type { UserChange } from '../../consent/user-changes.ts';
import type { Schedule, ScheduleChange } from '../../schedules/schedule.ts';
import type { Link, SharesSummary } from '../link/contract.ts';

/** What the user's own surfaces (popup, settings, cards, badge, menu, groups) get. No host message reaches `change` or `answer`. */
export interface UserServices {
  link: Link;
  consent(): Consent;
  /** Takes effect at once, and resolves when it is stored. */
  change(change: UserChange): Promise<void>;
  /** Unanswered cards, oldest first. */
  cards(): Card[];
  answer(cardId: string, answer: Answer): Promise<void>;
  schedules(): Schedule[];
  changeSchedule(change: ScheduleChange): Promise<void>;
  /** The latest events, oldest first. */
  activity(): AuditEvent[];
  /** Chrome's ids of the tabs on which a call is running. */
  busyTabs(): Set<number>;
  /** The handle by which agents know a tab. */
  handleOf(chromeId: number): string;
  summarize(): Promise<SharesSummary>;
  /** `consent` and `cards` are rare. `activity` fires with each call's start and end, so keep its listeners cheap. */
  onChange(topic: 'consent' | 'cards' | 'schedules' | 'activity', listener: () => void): void;
}
