import { errorResult, ToolError } from '../../../../protocol/errors.ts';
import type { CallParams, CallResult, HelloParams } from '../../../../protocol/generated/types.ts';
import { WireCode, WireError } from '../../../../protocol/wire/errors.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import type { Peer } from '../../../../protocol/wire/peer.ts';
import { CallFiles, fileRefusal } from './files.ts';
import { ANSWER_MS, DEADLINE_GRACE_MS } from './limits.ts';

/** A call on its way to a browser. */
export interface OutgoingCall {
  params: CallParams;
  /** From the tool's declaration. */
  changes: boolean;
  signal: AbortSignal;
  progress(message: string): void;
}

export const toResult = (error: unknown): CallResult => errorResult(ToolError.from(error));

/** One connected browser profile. */
export class Instance {
  readonly id: string;
  label: string;
  /** True from an overdue ping until its answer. */
  unresponsive = false;
  private ping?: Promise<boolean>;
  private readonly calls = new Map<number, { call: OutgoingCall; files?: CallFiles }>();

  constructor(
    readonly peer: Peer,
    readonly hello: HelloParams,
    private readonly home: string,
  ) {
    this.id = hello.instanceId;
    this.label = hello.label;
    peer.listen(methods.progress, ({ id, message }) => this.calls.get(id)?.call.progress(message));
  }

  /** How messages to agents name this browser. */
  get title(): string {
    return `${JSON.stringify(this.label)} (${this.id})`;
  }

  /** Sends the call once, whatever happens. Throws a ToolError if no result comes back. */
  async call(call: OutgoingCall): Promise<CallResult> {
    const { params, signal } = call;
    const notStarted = call.changes ? 'not_started' : undefined;
    if (!this.hello.tools.includes(params.tool)) {
      const cause = `The extension in ${this.title} has no tool ${params.tool}.`;
      throw new ToolError('UNKNOWN_TOOL', cause, 'Ask the user to update and reload the extension.', notStarted);
    }
    if (signal.aborted) throw new ToolError('CANCELLED', 'The call was cancelled.', 'Nothing ran.', notStarted);
    const request = this.peer.begin(methods.call, params, params.deadline + DEADLINE_GRACE_MS - Date.now());
    signal.addEventListener('abort', request.abandon);
    this.calls.set(request.id, { call });
    try {
      return await request.result;
    } catch (error) {
      if (!(error instanceof WireError)) this.peer.notify(methods.cancel, { id: request.id });
      throw this.explain(error, call);
    } finally {
      signal.removeEventListener('abort', request.abandon);
      this.calls.delete(request.id);
    }
  }

  /** Whether the worker answers at all. Once it is overdue, this says no at once until it does. */
  answers(): Promise<boolean> {
    this.ping ??= new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.unresponsive = true;
        resolve(false);
      }, ANSWER_MS);
      const settle = (): void => {
        clearTimeout(timer);
        this.unresponsive = false;
        this.ping = undefined;
        resolve(this.peer.isOpen);
      };
      this.peer.request(methods.ping, {}).then(settle, settle);
    });
    return this.ping;
  }

  filesOf(callId: number): CallFiles {
    const live = this.calls.get(callId);
    if (!live) throw fileRefusal('Files can be read only for a call that is running.');
    live.files ??= new CallFiles(this.home);
    return live.files;
  }

  private explain(error: unknown, { changes, signal }: OutgoingCall): ToolError {
    const outcome = changes ? 'unknown' : undefined;
    const next = changes ? 'It may or may not have happened. Read the page before you try again.' : 'Try again.';
    if (error instanceof WireError) {
      return error.code === WireCode.tooLarge
        ? new ToolError('TOO_LARGE', error.message, 'Ask for less, with maxChars.', outcome)
        : new ToolError('INTERNAL', `${this.title} failed: ${error.message}`, next, outcome);
    }
    if (signal.aborted) return new ToolError('CANCELLED', 'The call was cancelled.', next, outcome);
    if (this.peer.isOpen) return new ToolError('TIMEOUT', `${this.title} did not answer in time.`, next, outcome);
    return new ToolError('BROWSER_LOST', `The connection to ${this.title} ended during the call.`, next, outcome);
  }
}
