import { ToolError } from '../../../../protocol/errors.ts';
import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import { faultOf, originsOf, type PlanFault } from '../../schedules/check.ts';
import { type Plan, SCHEDULE_LIMITS, type When } from '../../schedules/schedule.ts';
import { nextTime } from '../../schedules/timing.ts';
import { askUser } from '../gate/ask-user.ts';
import { chooseAgent } from '../gate/chat-agents.ts';
import type { Job } from '../gate/job.ts';
import { siteBlocked } from '../gate/refusals.ts';
import type { WorkerState } from '../state/state.ts';

type Proposal = ToolArguments['propose_schedule'];

const FAULTS: Partial<Record<PlanFault, string>> = {
  time: '"at" must be a date and time in the future, such as 2030-01-31T09:00',
  cron: '"cron" must have five fields and match some time, such as 0 9 * * 1-5',
  sites: '"sites" must hold sites such as example.com or localhost:3000',
};

const invalid = (cause: string): ToolError =>
  new ToolError(
    'INVALID_ARGUMENT',
    cause,
    `Correct it and call again. The user's time is ${new Date()}.`,
    'not_started',
  );

function whenOf({ at, everyMinutes, cron }: Proposal): When {
  if ([at, everyMinutes, cron].filter((given) => given !== undefined).length !== 1)
    throw invalid('Give exactly one of "at", "everyMinutes" and "cron".');
  // A date with no time would be read as UTC.
  if (at !== undefined) return { kind: 'once', at: /^\d{4}-\d\d-\d\d[T ]\d\d:/.test(at) ? Date.parse(at) : Number.NaN };
  return everyMinutes === undefined
    ? { kind: 'cron', pattern: cron ?? '' }
    : { kind: 'interval', minutes: everyMinutes };
}

/** Saves just what the card showed, if the user approves. Resolves with the time of the first run. */
export async function proposeSchedule(state: WorkerState, job: Job, proposal: Proposal): Promise<Date> {
  const { name, text: prompt, sites, level = 'read' } = proposal;
  const when = whenOf(proposal);
  const agent = (await chooseAgent(state, job, proposal.runner)).name;
  const given: Plan = { name, prompt, agent, when, sites, level };
  const fault = faultOf(given, state.consent.current.settings.filter, Date.now());
  if (fault === 'blocked') throw siteBlocked();
  if (fault) throw invalid(`Argument ${FAULTS[fault] ?? '"name" and "text" must not be blank'}.`);
  if (state.schedules.all.length >= SCHEDULE_LIMITS.count) {
    const cause = `The user has ${SCHEDULE_LIMITS.count} schedules, which is the limit.`;
    throw new ToolError('BUSY', cause, 'Ask the user to delete one.', 'not_started');
  }
  const plan = { ...given, sites: originsOf(sites) };
  await askUser(state, job, { kind: 'schedule', plan }, ({ approved }) => {
    if (!approved) return;
    state.audit.recordSchedule('grant', plan);
    void state.schedules.save(plan);
  });
  const now = Date.now();
  return new Date(nextTime(when, now, now) ?? now);
}
