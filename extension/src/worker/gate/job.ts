import { ToolError } from '../../../../protocol/errors.ts';
import type { Agent } from '../../../../protocol/generated/types.ts';
import { CARD_LIFETIME_MS } from '../../consent/cards.ts';
import type { Call } from '../handles.ts';
import type { CallChannel } from '../link/contract.ts';
import { approvalVoid } from './refusals.ts';

/** The reply has to reach the hub before the hub's own timer fires. */
const REPLY_MARGIN_MS = 250;
/** With less time than this left after an approval, the steps wait for `commit` and its fresh deadline. */
const MIN_RUN_MS = 1500;

interface Caller {
  channel: CallChannel;
  deadline: number;
  /** Lets the caller go, with APPROVAL_PENDING. */
  park(): void;
}

/**
 * The work that one call starts. It runs only while a caller waits for it. If the deadline comes while it waits for
 * the user, the caller leaves and the job stands still until `commit` attaches as the next one.
 */
export class Job implements Call {
  readonly steps: string[] = [];
  /** A permit was given and its step has not been reported done. */
  isStepOpen = false;
  isWaitingForUser = false;
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  private readonly aborted = Promise.withResolvers<never>();
  private caller?: Caller;
  private onAttach?: () => void;
  private readonly cleanUps: (() => unknown)[] = [];

  constructor(readonly agent: Agent) {
    this.aborted.promise.catch(() => undefined);
  }

  timeLeft(): number {
    return this.caller ? Math.max(0, this.caller.deadline - Date.now()) : 0;
  }

  progress(message: string): void {
    this.caller?.channel.progress(message);
  }

  stepDone(label: string): void {
    this.steps.push(label);
    this.isStepOpen = false;
  }

  get channel(): CallChannel {
    if (!this.caller) throw this.signal.reason;
    return this.caller.channel;
  }

  abort(reason: ToolError): void {
    this.controller.abort(reason);
    this.aborted.reject(this.signal.reason);
  }

  abortable<T>(work: Promise<T>): Promise<T> {
    return Promise.race([this.aborted.promise, work]);
  }

  defer(cleanUp: () => unknown): void {
    this.cleanUps.push(cleanUp);
  }

  /** Stops whatever the tool left running, then undoes what it set up, last first. */
  async finish(): Promise<void> {
    this.abort(new ToolError('CANCELLED', 'The call has ended.', 'Make a new call.'));
    for (const cleanUp of this.cleanUps.reverse()) await (async () => cleanUp())().catch(console.error);
  }

  /** Serves one caller until `outcome` is there, or resolves with nothing when that caller has to come back. */
  async serve<T>(channel: CallChannel, callDeadline: number, outcome: () => Promise<T>): Promise<T | undefined> {
    const parked = Promise.withResolvers<undefined>();
    const deadline = callDeadline - REPLY_MARGIN_MS;
    const park = (): void => {
      this.caller = undefined;
      parked.resolve(undefined);
    };
    const timeOut = (): void =>
      this.isWaitingForUser
        ? park()
        : this.abort(new ToolError('TIMEOUT', 'The call ran out of time.', 'Read the page, then try less at once.'));
    const cancel = (): void =>
      this.abort(new ToolError('CANCELLED', 'The call was cancelled.', 'Read the page to see its state.'));
    const timer = setTimeout(timeOut, deadline - Date.now());
    channel.signal.addEventListener('abort', cancel);
    this.caller = { channel, deadline, park };
    if (channel.signal.aborted) cancel();
    else if (deadline <= Date.now()) timeOut();
    this.onAttach?.();
    try {
      return await Promise.race([outcome(), parked.promise]);
    } finally {
      clearTimeout(timer);
      channel.signal.removeEventListener('abort', cancel);
    }
  }

  /** Resolves once the user has answered and a caller is there to go on. */
  async waitForUser<T>(answer: Promise<T>): Promise<T> {
    this.isWaitingForUser = true;
    this.progress('Waiting for the user');
    const value = await this.abortable(answer);
    if (this.timeLeft() < MIN_RUN_MS) await this.nextCaller();
    this.isWaitingForUser = false;
    return value;
  }

  private async nextCaller(): Promise<void> {
    this.caller?.park();
    const timer = setTimeout(
      () => this.abort(approvalVoid('The approval is more than 5 minutes old.')),
      CARD_LIFETIME_MS,
    );
    await this.abortable(new Promise<void>((resolve) => (this.onAttach = resolve))).finally(() => clearTimeout(timer));
  }
}
