import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChatParams } from '../../../../../protocol/chat.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import type { Origin } from '../../state/chat-messages.ts';
import { Problem } from '../../state/problem.ts';
import { Tokens } from '../../state/tokens.ts';
import type { ChatServices } from '../services.ts';

const TOKEN_CHECK_MS = 500;
const MAX_QUEUED_PER_CALLER = 20;
/** How long a task that has ended takes a further message, such as the answer to its question. */
export const FOLLOW_UP_MINUTES = 15;

/** `connection` and `instanceId` are those of the browser whose user allowed it. */
export interface Task extends Omit<ChatParams<'tasks/start'>, 'text'>, Pick<Origin, 'connection' | 'instanceId'> {
  id: string;
  /** Its caller's token as it was at the start. */
  secret?: string;
  /** The message that waits for a free place. */
  queued?: string;
  /** Turns that have not ended. Two for a moment, while one steers the other. */
  turns: number;
  /** Counts up with each stop, so that a turn that is still starting notices one. */
  stops: number;
  /** Why its last message never reached the agent. */
  failure?: string;
  /** The user stopped it or took back their leave, or the browser in which they could is gone. */
  isWithdrawn?: boolean;
  expiry?: NodeJS.Timeout;
  release(): void;
}

/** The delegated tasks that wait, run or may still be answered. Their logs are ordinary chats. */
export class TaskQueue {
  private readonly tasks = new Map<string, Task>();
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(private readonly services: ChatServices) {
    // The CLI changes tokens in their file, and tells nobody.
    setInterval(() => this.tasks.size > 0 && this.withdrawOrphans(), TOKEN_CHECK_MS).unref();
  }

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

  start({ text, ...request }: ChatParams<'tasks/start'>, { connection, instanceId }: Origin): Task {
    const waiting = this.all.filter(({ caller, queued }) => caller.id === request.caller.id && queued !== undefined);
    if (waiting.length >= MAX_QUEUED_PER_CALLER)
      throw new Problem(
        `${MAX_QUEUED_PER_CALLER} of your tasks are queued already.`,
        'Wait for one to end, or stop one.',
      );
    const task: Task = {
      ...request,
      id: randomUUID(),
      connection,
      instanceId,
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
    this.services.places.claim(task.id, () => {
      const { queued = '' } = task;
      task.queued = undefined;
      void this.run(task, queued);
    });
  }

  async stop(task: Task): Promise<void> {
    if (task.queued !== undefined) {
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
    if (task.turns === 0 && task.queued === undefined) return;
    const over = new AbortController();
    const timeUp = sleep(timeoutMs, undefined, { signal: over.signal });
    await Promise.race([
      once(this.events, task.id, { signal: over.signal }),
      once(signal, 'abort', { signal: over.signal }),
      timeUp,
    ]);
    over.abort();
  }

  /** A task does not outlive the token that started it, be that revoked or replaced. */
  private async withdrawOrphans(): Promise<void> {
    const secrets = new Map((await new Tokens(this.services.home).list()).map(({ id, secret }) => [id, secret]));
    for (const task of this.all) task.secret ??= secrets.get(task.caller.id);
    void this.withdraw(
      ({ caller, secret, isWithdrawn }) => !isWithdrawn && (!secret || secrets.get(caller.id) !== secret),
    );
  }

  private async run(task: Task, text: string): Promise<void> {
    const { id: chatId, agent, caller, page, stops, instanceId } = task;
    task.turns++;
    task.failure = undefined;
    try {
      await this.withdrawOrphans();
      if (task.stops !== stops) throw new Error('It was stopped as it started.');
      // Nobody but the user may let an agent use its shell, and the user is not there.
      const message = { chatId, agent, text, page, settings: { autoApprove: false, planFirst: false } };
      const turn = await this.services.chats.send(message, {
        kind: 'delegate',
        caller,
        instanceId,
        permissions: 'deny',
      });
      const { reason } = await turn.ended;
      // Stop in the panel would mean little if the client could go on with its next message.
      if (reason === 'stopped' && task.stops === stops) task.isWithdrawn = true;
    } catch (error) {
      task.failure = messageOf(error);
    } finally {
      if (--task.turns === 0) this.rest(task);
    }
  }

  private rest(task: Task): void {
    this.services.places.leave(task.id);
    this.events.emit(task.id);
    task.expiry = setTimeout(() => {
      this.tasks.delete(task.id);
      task.release();
    }, FOLLOW_UP_MINUTES * 60_000).unref();
  }
}
