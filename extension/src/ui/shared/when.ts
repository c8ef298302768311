import type { RunRecord, When } from '../../schedules/schedule.ts';
import { nextTime } from '../../schedules/timing.ts';
import { oneLine, plural, t } from './text.ts';

export const MINUTES_IN = { minutes: 1, hours: 60, days: 1440 };
export type Unit = keyof typeof MINUTES_IN;

export const WEEKDAY_FIELDS = { daily: '*', weekdays: '1-5' };

/** A cron pattern that the form can show as a time of day. */
export function asTimeOfDay(pattern: string): { days: keyof typeof WEEKDAY_FIELDS; time: string } | undefined {
  const [, minute, hour, days] = /^(\d\d?) (\d\d?) \* \* (\*|1-5)$/.exec(pattern) ?? [];
  if (!minute || !hour) return undefined;
  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  return { days: days === WEEKDAY_FIELDS.daily ? 'daily' : 'weekdays', time };
}

export function inLargestUnit(minutes: number): { count: number; unit: Unit } {
  const unit = (['days', 'hours'] as const).find((each) => minutes % MINUTES_IN[each] === 0) ?? 'minutes';
  return { count: minutes / MINUTES_IN[unit], unit };
}

export function describeTime(time: number): string {
  const year = new Date(time).getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  const parts = { year, weekday: 'short', month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' } as const;
  return new Date(time).toLocaleString(t('language'), parts);
}

export function describeWhen(when: When): string {
  if (when.kind === 'once') return t('scheduleOnceAt', describeTime(when.at));
  if (when.kind === 'interval') {
    const { count, unit } = inLargestUnit(when.minutes);
    return plural(`scheduleEvery_${unit}`, count);
  }
  const simple = asTimeOfDay(when.pattern);
  if (!simple) return t('scheduleByCron', oneLine(when.pattern));
  const time = new Date(`2000-01-01T${simple.time}`).toLocaleTimeString(t('language'), { timeStyle: 'short' });
  return t(`scheduleAt_${simple.days}`, time);
}

export function describeRun({ outcome, refusals }: RunRecord): string {
  const ending = t(`scheduleOutcome_${outcome}`);
  return refusals ? `${ending} ${plural('scheduleRefusals', refusals)}` : ending;
}

/** Few people can read a cron pattern, and anyone can read its first two times. */
export function describeFirstRuns(when: When): string {
  const now = Date.now();
  const first = nextTime(when, now, now);
  if (first === undefined) return '';
  const second = nextTime(when, now, first);
  return second === undefined
    ? t('scheduleNext', describeTime(first))
    : t('scheduleNextTwo', describeTime(first), describeTime(second));
}
