import { chatIdOf } from '../../../../protocol/agents.ts';
import { ToolError } from '../../../../protocol/errors.ts';
import { quote } from '../../../../protocol/untrusted.ts';
import { siteOf } from '../../consent/origins.ts';
import type { StepFacts } from '../../consent/step.ts';
import { t } from '../../ui/shared/text.ts';
import type { WorkerState } from '../state/state.ts';
import type { Job } from './job.ts';

const ANSWER_MS = 15_000;
const MAX_REASON = 500;
const IDLE_ACTIONS: StepFacts['action'][] = ['wait', 'hover', 'scroll'];

/** The critic knows the task only of an agent that Tabduct runs itself. */
export function hasCritic({ consent }: WorkerState, { agent }: Job, { action }: StepFacts): boolean {
  return consent.current.settings.critic && chatIdOf(agent) !== undefined && !IDLE_ACTIONS.includes(action);
}

/** It goes to a model's provider, so it holds nothing that is typed into a secret field. */
export function forCritic({
  action,
  control,
  triggers,
  text,
  key,
  submit,
  destination,
  acceptsDialog,
  files,
}: StepFacts): { action: string } {
  const mask = (typed: string | undefined): string | undefined => (control?.secret && typed ? '(secret)' : typed);
  const target = { role: control?.role, name: control?.name, triggers: triggers?.name };
  const paths = files?.map(({ path }) => path);
  const step = { action, ...target, text: mask(text), key: mask(key), submit, destination, acceptsDialog, paths };
  return step;
}

/**
 * Only for a step that the rules already allow, so that no verdict can approve anything. Throws if the critic refuses.
 * Resolves with its doubt if the user is to be asked, as they also are when it cannot be heard.
 */
export async function consultCritic(
  state: WorkerState,
  job: Job,
  origin: string,
  facts: StepFacts,
): Promise<string | undefined> {
  const silence = { verdict: 'ask', reason: t('criticSilent') } as const;
  const { promise: timeUp, resolve } = Promise.withResolvers<typeof silence>();
  const timer = setTimeout(resolve, ANSWER_MS, silence);
  const site = siteOf(origin);
  const asked = state.link
    .chat('critic/review', { agent: job.agent, site, steps: [forCritic(facts)] })
    .catch(() => silence);
  const { verdict, reason } = await job.abortable(Promise.race([asked, timeUp])).finally(() => clearTimeout(timer));
  if (verdict === 'pass') return undefined;
  state.audit.record({
    kind: 'decision',
    action: 'critic',
    agent: job.agent.name,
    site,
    outcome: verdict === 'refuse' ? 'denied' : 'asked',
  });
  if (verdict !== 'refuse') return String(reason).slice(0, MAX_REASON);
  const cause = `The user's critic refused this step: ${quote(String(reason), MAX_REASON)}`;
  throw new ToolError('NOT_ALLOWED', cause, 'Do not retry it or work round it. Tell the user.', 'not_started');
}
