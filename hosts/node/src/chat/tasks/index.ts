import { chatIdOf } from '../../../../../protocol/agents.ts';
import { ToolError } from '../../../../../protocol/errors.ts';
import type { Agent, CallResult } from '../../../../../protocol/generated/types.ts';
import type { ChatServices } from '../services.ts';
import { describeEnd, describeWork } from './describe.ts';
import { FOLLOW_UP_MINUTES, type Task, TaskQueue } from './queue.ts';

const WAIT_MS = 40_000;
const TASK_ID = /^[\da-f-]{36}$/;
const TAKEN_OVER = 'taken over by the user, who goes on with it in the side panel.';

const reply = (...lines: string[]): CallResult => ({
  content: [{ type: 'text', text: lines.filter(Boolean).join('\n') }],
});
const refusal = (cause: string, next: string): ToolError => new ToolError('NOT_ALLOWED', cause, next, 'not_started');

/** Delegation: the browser starts a task once its user has allowed it, and its caller follows it from here. */
export function addTasks(services: ChatServices): void {
  const { link, chats } = services;
  const queue = new TaskQueue(services);

  /** A task that is over and has left the queue's memory is still in the history. */
  const find = (id: string, agent: Agent): Task | undefined => {
    const task = queue.get(id);
    const caller = task?.caller ?? (TASK_ID.test(id) ? chats.info(id)?.caller : undefined);
    if (isCallerOf(agent, caller)) return task;
    // The same words for another client's task and for one that never was.
    throw new ToolError(
      'INVALID_ARGUMENT',
      'You have no task with that id.',
      'Call get_task with no taskId to list yours.',
    );
  };

  const stateOf = (id: string): string => {
    const [task, info] = [queue.get(id), chats.info(id)];
    if (queue.isTakenOver(id)) return TAKEN_OVER;
    if (task?.queued !== undefined) return 'queued.';
    if (task?.turns || (info && info.state !== 'idle')) return 'running.';
    return task?.failure ? `not started. ${task.failure}` : describeEnd(info?.lastEnd);
  };

  link.handle('tasks/start', (request, origin) => {
    const task = queue.start(request, origin);
    return { taskId: task.id, queued: task.queued !== undefined };
  });

  link.handle('tasks/withdraw', async ({ caller, agent }, { connection }) => {
    const isMeant = (task: Task): boolean =>
      caller === undefined || (task.caller.id === caller && task.agent === agent);
    await queue.withdraw((task) => task.connection === connection && isMeant(task));
    return {};
  });
  link.onClose((connection) => void queue.withdraw((task) => task.connection === connection));

  link.tool('get_task', async ({ taskId, after = 0, timeoutMs = WAIT_MS }, agent, signal) => {
    if (taskId === undefined) {
      const own = queue.all.filter(({ caller }) => isCallerOf(agent, caller));
      return reply(own.map(({ id }) => `${id} is ${stateOf(id)}`).join('\n') || 'You have no recent task.');
    }
    const task = find(taskId, agent);
    if (task) await queue.ended(task, signal, timeoutMs);
    const state = stateOf(taskId);
    if (state === TAKEN_OVER) return reply(`The task was ${state}`);
    const events = chats.events(taskId);
    const isWaiting = task?.queued !== undefined;
    const again = `Wait on with get_task ${JSON.stringify({ taskId, after: events.at(-1)?.seq ?? 0 })}. Only the user can answer a card.`;
    return reply(
      `The task is ${state}`,
      isWaiting ? '' : describeWork(events, after),
      isWaiting || task?.turns ? again : '',
    );
  });

  link.tool('update_task', async ({ taskId, text, stop = false }, agent) => {
    if (stop === Boolean(text?.trim()))
      throw new ToolError(
        'INVALID_ARGUMENT',
        'Give either "text" or "stop".',
        'Call again with one of them.',
        'not_started',
      );
    const task = find(taskId, agent);
    if (queue.isTakenOver(taskId)) throw refusal(`The task was ${TAKEN_OVER}`, 'Leave it to them.');
    if (stop) {
      if (task) await queue.stop(task);
      return reply(`The task is ${stateOf(taskId)}`);
    }
    if (task?.isWithdrawn)
      throw refusal('The user stopped this task, or its browser disconnected.', 'Do not retry. Tell the user.');
    if (!task)
      throw refusal(`A task takes messages for ${FOLLOW_UP_MINUTES} minutes after it ends.`, 'Start a new task.');
    queue.send(task, text ?? '');
    return reply(`Sent. The task is ${stateOf(taskId)}`);
  });
}

/** A delegate calls under its caller's id, and still may not reach its siblings. */
function isCallerOf(agent: Agent, caller: Task['caller'] | undefined): boolean {
  return caller?.id === agent.id && chatIdOf(agent) === undefined;
}
