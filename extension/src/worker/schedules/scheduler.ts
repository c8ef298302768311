import { faultOf } from '../../schedules/check.ts';
import { type Plan, SCHEDULE_LIMITS, type Schedule, type ScheduleChange } from '../../schedules/schedule.ts';
import { dueAt, judgeDue } from '../../schedules/timing.ts';
import { t } from '../../ui/shared/text.ts';
import type { WorkerState } from '../state/state.ts';
import { report } from './report.ts';
import { Runs } from './runs.ts';

export const SCHEDULE_ALARM = 'schedule';
const MAX_RUN_MS = 30 * 60_000;
/** Further ones that are due wait their turn: after a restart, many can be. */
const MAX_RUNS_AT_ONCE = 2;
/** An alarm is a fixed instant, and a cron time moves with the time zone, of whose change Chrome tells nothing. */
const ZONE_CHECK_MS = 5 * 60_000;
/** An alarm that is this late was slept through. The network takes a moment to come back, and has no event here. */
const WAKING = { lateMs: 60_000, graceMs: 2 * 60_000, checkMs: 30_000 };

/** Starts what is due. With no schedule it sets no alarm and sends the host nothing. */
export class Scheduler {
  readonly runs: Runs;
  private isTickQueued = false;
  private alarmAt?: number;
  private wokeAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly state: WorkerState) {
    const { link, schedules, consent } = state;
    this.runs = new Runs(state);
    schedules.onChange(() => this.wake());
    link.onChange(() => (this.isConnected ? this.wake() : this.runs.loseAll()));
    consent.onChange(({ cause }) => {
      // Otherwise an agent could be back in a logged-in page a minute later.
      if (cause === 'revoke_all') queueMicrotask(() => this.switchAllOff());
    });
    this.wake();
  }

  wake(): void {
    if (this.isTickQueued) return;
    this.isTickQueued = true;
    queueMicrotask(() => {
      this.isTickQueued = false;
      this.tick();
    });
  }

  /** Only for a gesture in the extension's own pages. A run does not outlast the approval that it began under. */
  async change(change: ScheduleChange): Promise<void> {
    const { schedules } = this.state;
    const schedule = schedules.get(change.id);
    if (change.type === 'save') return this.save(change.plan, schedule);
    if (!schedule) return;
    if (change.type === 'run') return this.runNow(schedule);
    if (change.type !== 'enable' || !change.enabled) this.runs.stop(schedule, 'stopped');
    if (change.type === 'stop') return;
    const isOn = change.type === 'enable' && change.enabled;
    this.state.audit.recordSchedule(isOn ? 'grant' : 'revocation', schedule);
    if (change.type === 'remove') return schedules.remove(schedule.id);
    // What came due while it was off is not made up for.
    return schedules.update(schedule.id, { enabled: isOn, handledUntil: Date.now() });
  }

  private get isConnected(): boolean {
    return this.state.link.status.state === 'connected';
  }

  private save(plan: Plan, old: Schedule | undefined): Promise<void> {
    const { schedules, consent } = this.state;
    const fault = faultOf(plan, consent.current.settings.filter, Date.now());
    if (fault) throw new Error(t(`scheduleFault_${fault}`));
    if (!old && schedules.all.length >= SCHEDULE_LIMITS.count)
      throw new Error(t('scheduleTooMany', SCHEDULE_LIMITS.count));
    if (old) this.runs.stop(old, 'stopped');
    this.state.audit.recordSchedule('grant', plan);
    return schedules.save(plan, old?.id);
  }

  private async runNow(schedule: Schedule): Promise<void> {
    if (!this.isConnected) throw new Error(t('scheduleNeedsStart'));
    if (!schedule.running) await this.runs.start(schedule);
  }

  private switchAllOff(): void {
    for (const { id, enabled, running } of this.state.schedules.all)
      if (enabled || running) void this.change({ type: 'enable', id, enabled: false });
  }

  private tick(): void {
    const now = Date.now();
    if (now - (this.alarmAt ?? now) > WAKING.lateMs) this.wokeAt = now;
    const awaitsNetwork = !navigator.onLine && now < this.wokeAt + WAKING.graceMs;
    if (this.isConnected) for (const schedule of this.state.schedules.all) this.advance(schedule, now, awaitsNetwork);
    const times = this.state.schedules.all.flatMap((each) => [
      dueAt(each),
      awaitsNetwork ? now + WAKING.checkMs : undefined,
      each.enabled && each.when.kind === 'cron' ? now + ZONE_CHECK_MS : undefined,
      each.running && each.running.startedAt + MAX_RUN_MS,
    ]);
    // What is due and has not started waits for the link or for a run to end, and both wake this.
    const ahead = times.flatMap((time) => (time !== undefined && time > now ? time : []));
    const when = ahead.length > 0 ? Math.min(...ahead) : undefined;
    if (when !== undefined) void chrome.alarms.create(SCHEDULE_ALARM, { when });
    else if (this.alarmAt !== undefined) void chrome.alarms.clear(SCHEDULE_ALARM);
    this.alarmAt = when;
  }

  private advance(schedule: Schedule, now: number, awaitsNetwork: boolean): void {
    const { running } = schedule;
    const isLost = this.runs.isLost(schedule);
    if (isLost || (running && now >= running.startedAt + MAX_RUN_MS)) {
      this.runs.stop(schedule, isLost ? 'interrupted' : 'timed_out');
      return;
    }
    const verdict = judgeDue(schedule, now);
    if (verdict === 'wait' || (verdict === 'run' && (awaitsNetwork || this.runs.count >= MAX_RUNS_AT_ONCE))) return;
    void this.state.schedules.update(schedule.id, { handledUntil: now });
    if (verdict === 'run') void this.runs.start(schedule);
    if (verdict === 'miss') void report(this.state, schedule, { startedAt: dueAt(schedule) ?? now, outcome: 'missed' });
  }
}
