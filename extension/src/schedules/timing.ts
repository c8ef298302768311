import { Cron } from 'croner';
import type { Schedule, When } from './schedule.ts';

/** A time that passed while the browser was closed or asleep is made up for, unless it is older than this. */
export const CATCH_UP_MS = 12 * 3_600_000;

/** The first time later than `after`, if there is one. Throws for a cron pattern that cannot be read. */
export function nextTime(when: When, since: number, after: number): number | undefined {
  switch (when.kind) {
    case 'once':
      return when.at > after ? when.at : undefined;
    case 'interval': {
      const period = when.minutes * 60_000;
      return since + (Math.max(0, Math.floor((after - since) / period)) + 1) * period;
    }
    case 'cron':
      return nextMatch(new Cron(when.pattern, { mode: '5-part' }), after);
  }
}

/** In the hour that repeats when clocks go back, croner can answer with that hour's first pass, which is over. */
function nextMatch(cron: Cron, after: number): number | undefined {
  let next = cron.nextRun(new Date(after));
  while (next && next.getTime() <= after) next = cron.nextRun(next);
  return next?.getTime();
}

export function dueAt({ enabled, when, since, handledUntil }: Schedule): number | undefined {
  return enabled ? nextTime(when, since, handledUntil) : undefined;
}

/** What to do about the times that have come. However many they are, they count as one. */
export function judgeDue(schedule: Schedule, now: number): 'wait' | 'run' | 'skip' | 'miss' {
  const hasCome = (time: number | undefined): boolean => time !== undefined && time <= now;
  if (!hasCome(dueAt(schedule))) return 'wait';
  if (schedule.running) return 'skip';
  const handledUntil = Math.max(schedule.handledUntil, now - CATCH_UP_MS);
  return hasCome(dueAt({ ...schedule, handledUntil })) ? 'run' : 'miss';
}
