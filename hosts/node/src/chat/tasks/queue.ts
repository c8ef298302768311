import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChatParams } from '../../../../../protocol/chat.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { Problem } from '../../state/problem.ts';
import { Tokens } from '../../state/tokens.ts';
import type { ChatServices } from '../services.ts';

const MAX_RUNNING = 4;
const MAX_QUEUED_PER_CALLER = 20;
/** How long a task that has ended takes a further message, such as the answer to its question. */
export const FOLLOW_UP_MINUTES = 15;

export interface Task extends Omit<ChatParams<'tasks/start'>, 'text'> {
  id: string;
  /** That of the browser whose user allowed it. */
  connection: number;
  /** The message that waits for a free place. */
  queued?: string;
  /** Turns that have not ended. Two for a moment, while one steers the other. */
  turns: number;
  /** Counts up with each stop, so that a turn that is still starting notices one. */
  stops: number;
  /** Why its last message never reached the agent. */
  failure?: string;
  /** The user took back their leave, or the browser in which they could is gone. */
  isWithdrawn?: boolean;
  expiry?: NodeJS.Timeout;
  release(): void;
}

/** The delegated tasks that wait, run or may still be answered. Their logs are ordinary chats. */
export class TaskQueue {
  private readonly tasks = new Map<string, Task>();
  private readonly line = new Set<Task>();
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(private readonly services: ChatServices) {}

  get all(): Task[] {
    return [...this.tasks.values()];
  }

  get(id: string): Task | undefined {
    return this.tasks.get(id);
  }

  /** The user wrote into its chat. What follows is theirs, and may come from tabs that the caller cannot see. */
  isTakenOver(id: string): boolean {
    return (this.services.chats.info(id)?.kind ?? 'delegate') !== 'delegate';
  }

  start({ text, ...request }: ChatParams<'tasks/start'>, connection: number): Task {
    if ([...this.line].filter(({ caller }) => caller.id === request.caller.id).length >= MAX_QUEUED_PER_CALLER)
      throw new Problem(
        `${MAX_QUEUED_PER_CALLER} of your tasks are queued already.`,
        'Wait for one to end, or stop one.',
      );
    const task: Task = {
      ...request,
      id: randomUUID(),
      connection,
      turns: 0,
      stops: 0,
      release: this.services.link.hold(),
    };
    this.tasks.set(task.id, task);
    this.send(task, text);
    return task;
  }

  /** A running task is steered at once. Any other waits for a place. */
  send(task: Task, text: string): void {
    clearTimeout(task.expiry);
    if (task.turns > 0) {
      void this.run(task, text);
      return;
    }
    task.queued = task.queued === undefined ? text : `${task.queued}\n\n${text}`;
    this.line.add(task);
    this.advance();
  }

  async stop(task: Task): Promise<void> {
    if (this.line.delete(task)) {
      task.queued = undefined;
      task.failure = 'It was stopped while it was queued.';
      this.rest(task);
    }
    if (task.turns === 0) return;
    task.stops++;
    await Promise.all([once(this.events, task.id), this.services.chats.stop(task.id)]);
  }

  async withdraw(isChosen: (task: Task) => boolean): Promise<void> {
    const chosen = this.all.filter(isChosen);
    for (const task of chosen) task.isWithdrawn = true;
    await Promise.all(chosen.map((task) => this.stop(task)));
  }

  /** Resolves when the task neither waits nor runs, the time is up or the signal aborts. */
  async ended(task: Task, signal: AbortSignal, timeoutMs: number): Promise<void> {
    if (task.turns === 0 && !this.line.has(task)) return;
    const over = new AbortController();
    const timeUp = sleep(timeoutMs, undefined, { signal: over.signal });
    await Promise.race([
      once(this.events, task.id, { signal: over.signal }),
      once(signal, 'abort', { signal: over.signal }),
      timeUp,
    ]);
    over.abort();
  }

  private advance(): void {
    for (const task of this.line) {
      if (this.all.filter(({ turns }) => turns > 0).length >= MAX_RUNNING) return;
      const text = task.queued ?? '';
      this.line.delete(task);
      task.queued = undefined;
      void this.run(task, text);
    }
  }

  private async run(task: Task, text: string): Promise<void> {
    const { id: chatId, agent, caller, page, stops } = task;
    task.turns++;
    task.failure = undefined;
    try {
      // The token may have been revoked while the task was queued.
      const isCurrent = (await new Tokens(this.services.home).list()).some(({ id }) => id === caller.id);
      if (!isCurrent || this.isTakenOver(chatId)) return;
      if (task.stops !== stops) throw new Error('It was stopped as it started.');
      // Nobody but the user may let an agent use its shell, and the user is not there.
      const message = { chatId, agent, text, page, settings: { autoApprove: false, planFirst: false } };
      const turn = await this.services.chats.send(message, { kind: 'delegate', caller, permissions: 'deny' });
      await turn.ended;
    } catch (error) {
      task.failure = messageOf(error);
    } finally {
      if (--task.turns === 0) this.rest(task);
      this.advance();
    }
  }

  private rest(task: Task): void {
    this.events.emit(task.id);
    task.expiry = setTimeout(() => {
      this.tasks.delete(task.id);
      task.release();
    }, FOLLOW_UP_MINUTES * 60_000).unref();
  }
}
