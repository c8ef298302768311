import { chatIdOf } from '../../../../protocol/agents.ts';
import { ToolError } from '../../../../protocol/errors.ts';
import type { ChatPage } from '../../../../protocol/generated/chat-types.ts';
import type { Consent } from '../../consent/state.ts';
import type { WorkerState } from '../state/state.ts';
import { askUser } from './ask-user.ts';
import { chooseAgent, fromChat } from './chat-agents.ts';
import type { Job } from './job.ts';

/** Until then a revoke need not start the chat process. An earlier worker's tasks ended with its connection. */
let hasStartedTasks = false;

export interface TaskRequest {
  text: string;
  agent?: string;
  page?: ChatPage;
}

function isAllowed({ delegations }: Consent, caller: string, agent: string): boolean {
  return delegations.some((each) => each.caller === caller && each.agent === agent);
}

/**
 * In the browser a task has only what its caller has. Beyond it, an agent spends the user's credit and may have files
 * and a shell, none of which a token gives. So the user has to allow each client each agent.
 */
export async function startTask(
  state: WorkerState,
  job: Job,
  { text, agent: named, page }: TaskRequest,
): Promise<{ taskId: string; queued: boolean }> {
  if (chatIdOf(job.agent) !== undefined)
    throw new ToolError('NOT_ALLOWED', 'A task or chat cannot start tasks.', 'Do the work yourself.', 'not_started');
  const caller = { id: job.agent.id, name: job.agent.name };
  const { name: agent, title } = await chooseAgent(state, job, named);
  if (!isAllowed(state.consent.current, caller.id, agent)) {
    const question = { kind: 'delegate', agent, title, task: text } as const;
    await askUser(state, job, question, ({ approved, remember }) => {
      const delegation = { caller: caller.id, callerName: caller.name, agent };
      if (approved && remember === 'always') void state.consent.byUser({ type: 'remember_delegation', delegation });
    });
  }
  hasStartedTasks = true;
  job.signal.throwIfAborted();
  job.isStepOpen = true;
  const started = await fromChat(job, state.link.chat('tasks/start', { caller, agent, text, page }));
  job.stepDone(`started ${started.taskId}`);
  return started;
}

/** A revoke stops the tasks too, and not only their calls: an agent can go on working outside the browser. */
export function withdrawTasksOnRevoke({ consent, link }: WorkerState): void {
  const withdraw = async (which: { caller?: string; agent?: string }): Promise<void> => {
    if (hasStartedTasks) await link.chat('tasks/withdraw', which).catch(console.error);
  };
  consent.onChange(({ before, after, cause }) => {
    if (cause === 'revoke_all') void withdraw({});
    if (cause !== 'forget_delegation') return;
    for (const { caller, agent } of before.delegations)
      if (!isAllowed(after, caller, agent)) void withdraw({ caller, agent });
  });
}
