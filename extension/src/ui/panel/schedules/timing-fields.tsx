import type { VNode } from 'preact';
import type { When } from '../../../schedules/schedule.ts';
import { Select } from '../../shared/controls.tsx';
import { t } from '../../shared/text.ts';
import { asTimeOfDay, inLargestUnit, MINUTES_IN, type Unit, WEEKDAY_FIELDS } from '../../shared/when.ts';

const REPEATS = ['daily', 'weekdays', 'interval', 'once', 'cron'] as const;
const UNITS: Unit[] = ['minutes', 'hours', 'days'];

/** The fields as they are typed. Each kind keeps its own, so that trying another loses nothing. */
export interface Timing {
  repeat: (typeof REPEATS)[number];
  time: string;
  date: string;
  count: string;
  unit: Unit;
  pattern: string;
}

/** As a datetime-local field writes it. */
function localText(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function timingOf(when: When | undefined): Timing {
  const date = localText(when?.kind === 'once' ? when.at : Date.now() + 3_600_000);
  const usual: Timing = { repeat: 'daily', time: '09:00', date, count: '1', unit: 'hours', pattern: '0 9 * * 1' };
  if (!when) return usual;
  if (when.kind === 'once') return { ...usual, repeat: 'once' };
  if (when.kind === 'interval') {
    const { count, unit } = inLargestUnit(when.minutes);
    return { ...usual, repeat: 'interval', count: String(count), unit };
  }
  const simple = asTimeOfDay(when.pattern);
  return { ...usual, pattern: when.pattern, repeat: simple?.days ?? 'cron', time: simple?.time ?? usual.time };
}

export function whenOf({ repeat, time, date, count, unit, pattern }: Timing): When {
  if (repeat === 'once') return { kind: 'once', at: Date.parse(date) };
  if (repeat === 'interval') return { kind: 'interval', minutes: Number(count) * MINUTES_IN[unit] };
  if (repeat === 'cron') return { kind: 'cron', pattern: pattern.trim() };
  const [hour, minute] = time.split(':').map(Number);
  return { kind: 'cron', pattern: `${minute} ${hour} * * ${WEEKDAY_FIELDS[repeat]}` };
}

export function TimingFields({ timing, onChange }: { timing: Timing; onChange(timing: Timing): unknown }): VNode {
  const { repeat } = timing;
  const bind = (name: 'time' | 'date' | 'count' | 'pattern'): object => ({
    'aria-label': t(`scheduleField_${name}`),
    required: true,
    value: timing[name],
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
      onChange({ ...timing, [name]: currentTarget.value }),
  });
  return (
    <div class="line">
      <Select
        aria-label={t('scheduleRepeat')}
        value={repeat}
        options={REPEATS.map((each): [Timing['repeat'], string] => [each, t(`scheduleRepeat_${each}`)])}
        onChange={(chosen) => onChange({ ...timing, repeat: chosen })}
      />
      {(repeat === 'daily' || repeat === 'weekdays') && <input type="time" {...bind('time')} />}
      {repeat === 'once' && <input type="datetime-local" {...bind('date')} />}
      {repeat === 'cron' && <input type="text" class="mono" spellcheck={false} {...bind('pattern')} />}
      {repeat === 'interval' && (
        <>
          <input type="number" min={1} {...bind('count')} />
          <Select
            aria-label={t('scheduleUnit')}
            value={timing.unit}
            options={UNITS.map((unit): [Unit, string] => [unit, t(`scheduleUnit_${unit}`)])}
            onChange={(unit) => onChange({ ...timing, unit })}
          />
        </>
      )}
    </div>
  );
}
