import type { Protocol } from 'devtools-protocol';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { ToolError } from '../../../../protocol/errors.ts';

type Commands = ProtocolMapping.Commands;
export type Method = keyof Commands;
export type Params<M extends Method> = Commands[M]['paramsType'][0];
export type Result<M extends Method> = Commands[M]['returnType'];
export type Dialog = Protocol.Page.JavascriptDialogOpeningEvent;

const ANSWER_TIMEOUT_MS = 18_000;

export interface SendOptions {
  /** One of `children`. Left out: the tab's own session. */
  sessionId?: string;
  /** Default 18 s. */
  timeoutMs?: number;
}

export function dialogOpen(): ToolError {
  return new ToolError(
    'DIALOG_OPEN',
    'A dialog is open, and the page stands still until it is answered.',
    'Answer it with act and the step {"action": "dialog", "dialog": "accept" or "dismiss"}.',
  );
}

/** Chrome's debugger on one tab. No command hangs: it fails when a dialog opens, the debugger leaves or time is up. */
export class DebugSession {
  /** The sessions of the tab's out-of-process frames, at any depth: the frame's id in CDP, by session id. */
  readonly children = new Map<string, string>();
  private openDialog?: Dialog;
  private endedBy?: ToolError;
  private readonly waiting = new Set<(error: ToolError) => void>();

  constructor(readonly chromeId: number) {}

  /** The dialog that is open, if it opened while the debugger was attached. */
  get dialog(): Dialog | undefined {
    return this.openDialog;
  }

  get ended(): boolean {
    return this.endedBy !== undefined;
  }

  /** Throws DEVTOOLS_UNAVAILABLE, DIALOG_OPEN or TIMEOUT, or a plain Error with the protocol's own message. */
  send<M extends Method>(method: M, params?: Params<M>, options: SendOptions = {}): Promise<Result<M>> {
    const { sessionId, timeoutMs = ANSWER_TIMEOUT_MS } = options;
    if (this.endedBy) return Promise.reject(this.endedBy);
    // A command sent now would run when the dialog closes, long after its call has ended.
    if (this.openDialog && method !== 'Page.handleJavaScriptDialog') return Promise.reject(dialogOpen());
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const timer = setTimeout(() => {
      reject(new ToolError('TIMEOUT', 'The page did not answer.', 'Wait, or reload it with navigate.', 'unknown'));
    }, timeoutMs);
    this.waiting.add(reject);
    chrome.debugger.sendCommand({ tabId: this.chromeId, sessionId }, method, { ...params }).then(resolve, reject);
    return promise.finally(() => {
      clearTimeout(timer);
      this.waiting.delete(reject);
    }) as Promise<Result<M>>;
  }

  setDialog(dialog: Dialog | undefined): void {
    this.openDialog = dialog;
    if (dialog) for (const reject of this.waiting) reject(dialogOpen());
  }

  end(reason: ToolError): void {
    this.endedBy = reason;
    for (const reject of this.waiting) reject(reason);
  }
}
