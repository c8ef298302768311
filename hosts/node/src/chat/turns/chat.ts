import type {
  ChatEntry,
  ChatEvent,
  ChatInfo,
  ChatMessage,
  ChatSettings,
  ChatUsage,
} from '../../../../../protocol/generated/chat-types.ts';
import type { CallResult } from '../../../../../protocol/generated/types.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { log } from '../../hub/notices.ts';
import { workFolder } from '../../state/home.ts';
import { Problem } from '../../state/problem.ts';
import type { AgentCatalog } from '../agents/catalog.ts';
import { readEnvFile } from '../agents/environment.ts';
import { saveUploads } from '../history/attachments.ts';
import type { ChatLog } from '../history/log.ts';
import { type ChatStore, newInfo } from '../history/store.ts';
import type { ChatOwner, Link, Turn, TurnEnd } from '../services.ts';
import type { ChatTokens } from '../tokens.ts';
import type { Followers } from './followers.ts';
import { notOpen } from './permissions.ts';
import type { Prompts } from './prompts.ts';
import { Seat, workingFolder } from './seat.ts';
import { type Outcome, RunningTurn, type TurnRequest } from './turn.ts';

const ABANDONED: Outcome = {
  reason: 'crashed',
  message: 'Tabduct ended while the task ran.',
  fix: 'Send a message to continue.',
};

export interface ChatParts {
  home: string;
  link: Link;
  agents: AgentCatalog;
  prompts: Prompts;
  followers: Followers;
  tokens: ChatTokens;
}

/** One chat: its summary, its log, its agent, and at most one running turn. */
export class Chat {
  readonly log: ChatLog;
  /** Holds the attachments, and is the working folder unless another is named. */
  readonly ownFolder: string;
  private seat?: Seat;
  private current?: { turn: RunningTurn; ended: Turn['ended'] };
  private queue: Promise<unknown> = Promise.resolve();
  private closed = false;
  private abandoned = false;

  constructor(
    private readonly parts: ChatParts,
    private readonly store: ChatStore,
    public info: ChatInfo,
    /** False until its first message is on disk. */
    public exists: boolean,
  ) {
    this.log = store.log(info.id);
    this.ownFolder = workFolder(parts.home, info.id);
    if (info.state !== 'idle') this.recover();
  }

  /** Whether its agent's process waits for the next message. */
  get isResting(): boolean {
    return !this.current && this.seat?.isUsable === true;
  }

  /** Whatever is refused is refused before the running turn is touched. */
  send(message: ChatMessage, owner: ChatOwner): Promise<Turn> {
    return this.inOrder(async () => {
      const { text, page, uploads = [], otherPages = [] } = message;
      if (!text.trim() && uploads.length === 0)
        throw new Problem('The message is empty.', 'Say what the agent should do.');
      // What the user wrote may come from tabs that the client cannot see, so the chat never goes back to it.
      if (this.exists && owner.kind === 'delegate' && this.info.kind !== 'delegate')
        throw new Problem('The user has taken this task over.', 'Leave it to them.');
      // An earlier first message may have been refused.
      if (!this.exists) this.info = newInfo(this.info.id, message, Date.now());
      const agent = await this.parts.agents.resolve(message.agent, owner.env);
      const settings = { ...this.info.settings, ...message.settings };
      const folder = workingFolder(agent, settings.folder, this.ownFolder);
      const attachments = uploads.length > 0 ? await saveUploads(this.ownFolder, uploads) : undefined;
      // Steering work that has had its go-ahead does not send it back to planning.
      const acting = message.goAhead || (this.current && !this.current.turn.request.message.planOnly);
      const planOnly = (settings.planFirst && !acting) || undefined;
      await this.interrupt({ reason: 'steered' });

      const { kind, caller = this.info.caller, schedule = this.info.schedule } = owner;
      const from = this.info.agent;
      const usage = from === agent.name ? this.info.usage : { ...this.info.usage, context: undefined };
      const info = {
        ...this.info,
        agent: agent.name,
        kind,
        caller,
        schedule,
        settings,
        usage,
        page: page ?? this.info.page,
      };
      // The summary says so first, so that a crash from here on is noticed.
      this.store.writeInfo({ ...info, state: 'running' });
      if (this.exists && from !== agent.name) this.append({ type: 'handover', from, to: agent.name });
      const entry = { type: 'message', text, agent: agent.name, attachments, page, planOnly } as const;
      const { seq } = this.append(entry);
      this.exists = true;
      this.change({ ...info, state: 'running', updated: Date.now() });
      if (kind === 'panel') this.parts.agents.setLast(agent.name);
      return this.start({ message: { ...entry, seq }, agent, owner, folder, otherPages });
    });
  }

  stop(): Promise<void> {
    return this.inOrder(() => this.interrupt({ reason: 'stopped' }));
  }

  answer(id: string, optionId: string): void {
    if (!this.current) throw notOpen();
    this.current.turn.permissions.answer(id, optionId);
  }

  async call(tool: string, args: object): Promise<CallResult> {
    if (!this.current || !this.seat) throw new Problem('The chat runs no task.', 'Send it a message first.');
    return this.parts.tokens.call(this.seat.process.secret, tool, args);
  }

  configure(changes: ChatSettings): Promise<ChatInfo> {
    return this.inOrder(async () => {
      if (changes.folder)
        workingFolder(await this.parts.agents.resolve(this.info.agent), changes.folder, this.ownFolder);
      this.change({ settings: { ...this.info.settings, ...changes } });
      this.store.writeInfo(this.info);
      this.current?.turn.permissions.review();
      return this.info;
    });
  }

  /** Ends the agent's process, unless it is at work. */
  async rest(): Promise<void> {
    if (!this.current) await this.seat?.leave();
  }

  /** Ends the turn and the agent for good. */
  async close(): Promise<void> {
    this.closed = true;
    await this.queue;
    await Promise.all([this.interrupt({ reason: 'stopped' }), this.seat?.leave()]);
  }

  /** Ends the turn in the log at once, and writes no more: the next chat process may open the chat in a moment. */
  abandon(): void {
    this.closed = true;
    if (this.current) {
      this.current.turn.recorder.flush();
      this.recover();
    }
    this.abandoned = true;
  }

  /** Writes the entry, and only then shows it. */
  append(entry: ChatEntry, time?: number): ChatEvent {
    if (this.abandoned) throw new Problem('Tabduct is ending.', 'Try again in a moment.');
    const event = this.log.append(entry, time);
    this.parts.followers.tell(this.info.id, event);
    return event;
  }

  /** After the text that the agent has sent so far. */
  note(entry: ChatEntry): void {
    this.current?.turn.recorder.flush();
    if (!this.closed) this.append(entry);
  }

  setState(state: ChatInfo['state']): void {
    if (state !== this.info.state) this.change({ state });
  }

  setUsage(usage: ChatUsage): void {
    this.change({ usage });
  }

  seatFor({ agent, folder, owner }: TurnRequest): Seat {
    const key = JSON.stringify([
      agent.name,
      agent.command,
      agent.env,
      folder,
      owner.kind,
      readEnvFile(this.parts.home),
    ]);
    if (this.seat?.key === key && this.seat.isUsable) return this.seat;
    void this.seat?.leave();
    this.seat = new Seat(this.parts, key, agent, folder, this.ownFolder);
    return this.seat;
  }

  private inOrder<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(() => {
      if (this.closed) throw new Problem('The chat was closed.', 'Start a new chat.');
      return work();
    });
    this.queue = result.catch(() => {});
    return result;
  }

  private async interrupt(outcome: Outcome): Promise<void> {
    this.current?.turn.interrupt(outcome);
    await this.current?.ended;
  }

  private start(request: TurnRequest): Turn {
    const { link, prompts } = this.parts;
    const turn = new RunningTurn(this, this.parts, request);
    const release = link.hold();
    const started = Date.now();
    const ended = turn.run().then(async (outcome) => {
      const { said, answer } = turn.recorder;
      const end: TurnEnd = { type: 'end', ...outcome, ms: Date.now() - started };
      await prompts.finish(turn.promptRequest, said, end);
      this.current = undefined;
      this.finish(end);
      const { reason, message = answer } = end;
      const { instanceId } = request.owner;
      if (reason !== 'steered')
        link.notify('chats/ended', { info: this.info, reason, answer: message.trim(), instanceId });
      release();
      return { ...end, answer: answer.trim() };
    });
    this.current = { turn, ended };
    return { info: this.info, ended };
  }

  private finish(end: TurnEnd, time = Date.now()): void {
    if (this.abandoned) return;
    const { usage } = this.info;
    const totals = {
      ms: usage.ms + end.ms,
      inputTokens: usage.inputTokens + (end.inputTokens ?? 0),
      outputTokens: usage.outputTokens + (end.outputTokens ?? 0),
    };
    this.info = { ...this.info, state: 'idle', lastEnd: end.reason, updated: time, usage: { ...usage, ...totals } };
    try {
      // One reading of the clock for both: the extension knows a task by the time of its end.
      this.append(end, time);
      this.store.writeInfo(this.info);
    } catch (error) {
      log(`The end of a chat's turn was not saved: ${messageOf(error)}`);
    }
    this.change({});
  }

  /** Ends a turn that is open in the log, and that no agent will finish. */
  private recover(): void {
    const events = this.log.read();
    const last = events.findLast((event) => event.type === 'message' || event.type === 'end');
    const time = events.at(-1)?.time ?? this.info.updated;
    if (last?.type === 'message') this.finish({ type: 'end', ...ABANDONED, ms: time - last.time }, time);
    else this.info = { ...this.info, state: 'idle', lastEnd: last?.reason };
  }

  private change(changes: Partial<ChatInfo>): void {
    this.info = { ...this.info, ...changes };
    this.parts.link.notify('chats/changed', { info: this.info });
  }
}
