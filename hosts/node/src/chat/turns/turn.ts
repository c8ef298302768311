import type { ContentBlock, PromptResponse, SessionUpdate, StopReason } from '@agentclientprotocol/sdk/unstable';
import { chatAgentId, delegateOf, runAgentId } from '../../../../../protocol/agents.ts';
import type { ChatEntry, ChatPage, EndReason } from '../../../../../protocol/generated/chat-types.ts';
import type { Agent } from '../../../../../protocol/generated/types.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { Problem } from '../../state/problem.ts';
import { needsSignIn } from '../acp/agent-process.ts';
import type { Session } from '../acp/session.ts';
import type { FoundAgent } from '../agents/definitions.ts';
import type { EntryOf } from '../history/entries.ts';
import type { ChatOwner, PromptRequest, TurnEnd } from '../services.ts';
import type { Chat, ChatParts } from './chat.ts';
import { compose } from './compose.ts';
import { Permissions, type Policy } from './permissions.ts';
import { commandOf } from './prompts.ts';
import { Recorder } from './recorder.ts';
import type { Seat } from './seat.ts';
import { tokensOf, withUpdate } from './usage.ts';

/** How long an agent has to heed a cancel before its process is ended. Its browser calls end at once. */
const CANCEL_MS = 2000;
/** Far more than a task needs. An agent that is caught in a loop must not fill the disk, or make its chat too big to open. */
const MAX_CHARS = 10_000_000;
const TOO_MUCH: Outcome = {
  reason: 'limit',
  message: 'The agent wrote more than one turn can hold, and was stopped.',
  fix: 'Send a message to continue, and have it put long results in a file.',
};

const REASONS: Record<StopReason, EndReason> = {
  end_turn: 'done',
  cancelled: 'stopped',
  max_tokens: 'limit',
  max_turn_requests: 'limit',
  refusal: 'refused',
};

export type Outcome = Omit<TurnEnd, 'type' | 'ms'>;

export const failure = (reason: EndReason, error: unknown): Outcome => ({
  reason,
  message: messageOf(error),
  fix: (error instanceof Problem && error.fix) || undefined,
});

export interface TurnRequest {
  message: EntryOf<'message'> & { seq: number };
  agent: FoundAgent;
  owner: ChatOwner;
  folder: string;
  otherPages: ChatPage[];
}

/** One message, and the agent's work on it. */
export class RunningTurn {
  readonly recorder: Recorder;
  readonly permissions: Permissions;
  private interruption?: Outcome;
  private room = MAX_CHARS;
  private onInterrupt = (): void => {};
  private readonly interrupted = new Promise<undefined>((resolve) => {
    this.onInterrupt = () => resolve(undefined);
  });

  constructor(
    private readonly chat: Chat,
    private readonly parts: ChatParts,
    readonly request: TurnRequest,
  ) {
    const { seq } = request.message;
    this.recorder = new Recorder(seq, (entry) => this.write(entry));
    this.permissions = new Permissions(
      seq,
      () => this.policy(),
      (entry) => this.recorder.record(entry),
      (waiting) => chat.setState(waiting ? 'waiting' : 'running'),
    );
  }

  get promptRequest(): PromptRequest {
    const { message, folder, otherPages } = this.request;
    const { info } = this.chat;
    return {
      info,
      text: message.text,
      folder,
      urls: [...(info.page ? [info.page] : []), ...otherPages].map(({ url }) => url),
    };
  }

  /** Never rejects. */
  async run(): Promise<Outcome> {
    let seat: Seat | undefined;
    let session: Session | undefined;
    try {
      seat = this.chat.seatFor(this.request);
      const { secret, secrets } = seat.process;
      this.recorder.secrets = secrets;
      const { seq: turn, planOnly: readOnly } = this.request.message;
      await this.parts.tokens.put({
        secret,
        agent: this.stamp(),
        instanceId: this.request.owner.instanceId,
        turn,
        readOnly,
      });
      session = await Promise.race([seat.open(), this.interrupted]);
      const prompt = session && (await Promise.race([this.prepare(session), this.interrupted]));
      const response = session && prompt && !this.interruption ? await this.converse(seat, session, prompt) : undefined;
      // The last words may be what cannot be written.
      this.recorder.flush();
      const outcome = this.interruption ?? { reason: REASONS[response?.stopReason ?? 'cancelled'] ?? 'done' };
      return { ...outcome, ...tokensOf(response?.usage) };
    } catch (error) {
      if (this.interruption || !seat) return this.interruption ?? failure('failed', error);
      const died = session && !seat.process.isAlive;
      const problem = await seat.process.explain(error);
      // The next message starts afresh, with a new sign-in or env file, and gets the conversation handed over.
      void seat.leave();
      return failure(needsSignIn(error) ? 'sign_in' : died ? 'crashed' : 'failed', problem);
    } finally {
      this.permissions.cancelAll();
      this.recorder.flush();
      if (seat) await this.parts.tokens.rest(seat.process.secret);
    }
  }

  interrupt(outcome: Outcome): void {
    this.interruption ??= outcome;
    this.onInterrupt();
  }

  private stamp(): Agent {
    const { owner, agent } = this.request;
    const { id } = this.chat.info;
    if (owner.kind === 'delegate' && owner.caller) return delegateOf(owner.caller, agent.title, id);
    return { id: owner.kind === 'panel' ? chatAgentId(id) : runAgentId(id), name: agent.title.slice(0, 64) };
  }

  private policy(): Policy {
    const { owner, message } = this.request;
    return {
      allow: this.chat.info.settings.autoApprove === true && !message.planOnly,
      otherwise: owner.permissions ?? (owner.kind === 'schedule' ? 'deny' : 'ask'),
    };
  }

  private async prepare(session: Session): Promise<() => Promise<ContentBlock[]>> {
    const { message, agent, owner, otherPages } = this.request;
    const { info, log, ownFolder } = this.chat;
    // A mode may skip the agent's own questions. The user chose it for chats that they watch.
    await session.applyChoices({ modes: owner.kind === 'panel' });
    session.checkModel();
    const text = await this.parts.prompts.expand(this.promptRequest);
    const context = await this.parts.prompts.context(this.promptRequest);
    const isAgentsCommand = this.parts.agents
      .describe(agent)
      .commands.some(({ name }) => name === commandOf(text)?.name);
    return async () => {
      // An agent knows its own command only at the very start of a prompt.
      if (isAgentsCommand && !message.attachments) return [{ type: 'text', text: text.trim() }];
      const earlier = log.read().filter(({ seq }) => seq < message.seq);
      const blocks = await compose({ session, info, message, text, otherPages, context, earlier, ownFolder });
      session.lastMessage = message.seq;
      return blocks;
    };
  }

  private async converse(
    seat: Seat,
    session: Session,
    prompt: () => Promise<ContentBlock[]>,
  ): Promise<PromptResponse | undefined> {
    const { process } = seat;
    const { steps } = this.recorder;
    const blocks = await prompt();
    session.onUpdate = (update) => this.take(update, session);
    process.onPermission = async (request) => {
      if (this.interruption) return { outcome: 'cancelled' };
      const toolCall = process.secrets.hideIn(steps.complete(request.toolCall));
      return this.permissions.request({ ...request, toolCall }, process.serverName);
    };
    const answered = session.prompt(blocks);
    try {
      return (await Promise.race([answered, this.interrupted])) ?? (await this.cancel(seat, session, answered));
    } finally {
      session.onUpdate = () => {};
      process.onPermission = async () => ({ outcome: 'cancelled' });
    }
  }

  private async cancel(
    seat: Seat,
    session: Session,
    answered: Promise<PromptResponse>,
  ): Promise<PromptResponse | undefined> {
    session.cancel();
    this.permissions.cancelAll();
    void this.parts.tokens.rest(seat.process.secret);
    return seat.process.within(CANCEL_MS, answered).catch(async () => void (await seat.leave()));
  }

  private take(update: SessionUpdate, session: Session): void {
    if (this.room < 0) return;
    if (update.sessionUpdate === 'usage_update') this.chat.setUsage(withUpdate(this.chat.info.usage, update, session));
    else this.recorder.take(update);
  }

  /** An agent must not work on where nothing of it can be recorded. */
  private write(entry: ChatEntry): void {
    this.room -= JSON.stringify(entry).length;
    try {
      if (this.room >= 0) this.chat.append(entry);
      else this.interrupt(TOO_MUCH);
    } catch (error) {
      this.interrupt(failure('failed', error));
    }
  }
}
