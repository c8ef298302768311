import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';

type Commands = ProtocolMapping.Commands;
export type Method = keyof Commands;
export type Params<M extends Method> = Commands[M]['paramsType'][0];
export type Result<M extends Method> = Commands[M]['returnType'];

const REPLY_TIMEOUT_MS = 60_000;
const SESSION_NOT_FOUND = -32001;

interface Pending {
  method: string;
  sessionId?: string;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** The target, or the whole browser, went away before it replied. */
export class TargetGone extends Error {}

/** The DevTools protocol on `--remote-debugging-pipe`, which unlike a port is open to no other program. */
export class Cdp {
  /** Emits each event under its method's name, with its parameters and session id. */
  readonly events = new EventEmitter().setMaxListeners(0);
  private readonly pending = new Map<number, Pending>();
  private nextId = 1;
  private closed = false;

  constructor(
    private readonly toBrowser: Writable,
    fromBrowser: Readable,
  ) {
    let unfinished = '';
    fromBrowser.setEncoding('utf8').on('data', (chunk: string) => {
      const messages = chunk.split('\0');
      messages[0] = unfinished + messages[0];
      unfinished = messages.pop() ?? '';
      for (const message of messages) this.receive(message);
    });
    const close = (): void => {
      this.closed = true;
      this.abandon(() => true);
    };
    fromBrowser.on('close', close).on('error', close);
    toBrowser.on('error', close);
  }

  send<M extends Method>(method: M, params?: Params<M>, sessionId?: string): Promise<Result<M>> {
    if (this.closed) return Promise.reject(new TargetGone(`${method}: the browser is closed`));
    const id = this.nextId++;
    const reply = new Promise<unknown>((resolve, reject) => {
      this.pending.set(id, { method, sessionId, resolve, reject });
    }) as Promise<Result<M>>;
    const timer = setTimeout(() => this.pending.get(id)?.reject(new Error(`${method}: no reply`)), REPLY_TIMEOUT_MS);
    this.toBrowser.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return reply.finally(() => {
      clearTimeout(timer);
      this.pending.delete(id);
    });
  }

  private receive(text: string): void {
    const { id, method, params, sessionId, result, error } = JSON.parse(text);
    const request = this.pending.get(id);
    const Failure = error?.code === SESSION_NOT_FOUND ? TargetGone : Error;
    if (error) request?.reject(new Failure(`${request.method}: ${error.message}`));
    else if (request) request.resolve(result);
    else if (method) {
      if (method === 'Target.detachedFromTarget') this.abandon((each) => each.sessionId === params.sessionId);
      this.events.emit(method, params, sessionId);
    }
  }

  private abandon(isAffected: (request: Pending) => boolean): void {
    for (const request of this.pending.values()) {
      if (isAffected(request)) request.reject(new TargetGone(`${request.method}: the target is gone`));
    }
  }
}
