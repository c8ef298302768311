import { EventEmitter, once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { ErrorObject } from '../generated/types.ts';
import { isErrorObject } from '../generated/validators.js';
import { CHUNK_METHOD, ChunkJoiner } from '../wire/chunks.ts';
import { messageOf } from '../wire/errors.ts';
import { encodeFrame, FrameReader } from '../wire/frames.ts';
import { isRecord } from '../wire/json.ts';
import { methods } from '../wire/methods.ts';
import type { NotificationMethod, RequestMethod } from '../wire/peer.ts';
import { background, expect, expectEqual, show, within } from './check.ts';

export interface Incoming<Params> {
  /** -1 for a notification. */
  id: number;
  params: Params;
}

export interface Answer {
  result?: unknown;
  error?: ErrorObject;
}

export interface WireOptions {
  /** The largest frame that the other side may send. */
  maxFrameBytes: number;
  patienceMs: number;
  /** Told of any frame or message that breaks sections 2 or 3, whichever check is running. */
  onViolation(fault: Error): void;
}

/**
 * The runner's end of a connection. Unlike `Peer` it forgives nothing, keeps what it has received, and can send what
 * no correct peer would.
 */
export class Wire {
  isOpen = true;
  /** Every request and notification, in order. */
  readonly log: (Incoming<unknown> & { method: string })[] = [];
  /** Answers to requests, by method. One that returns nothing leaves the request open. */
  readonly responders = new Map<string, (params: unknown) => object | undefined>();
  private readonly taken = new Set<object>();
  private readonly answers = new Map<unknown, Answer>();
  private readonly seenIds = new Set<unknown>();
  private readonly joiner = new ChunkJoiner();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private lastId = 0;

  constructor(
    input: Readable,
    private readonly output: Writable,
    private readonly options: WireOptions,
  ) {
    const reader = new FrameReader(options.maxFrameBytes);
    const end = (): void => {
      this.isOpen = false;
      this.events.emit('change');
    };
    input.on('data', (piece: Buffer) => {
      try {
        if (this.isOpen) for (const frame of reader.read(piece)) this.receive(frame);
        this.events.emit('change');
      } catch (error) {
        options.onViolation(new Error(`It sent a bad frame or message. ${messageOf(error)}`));
        end();
      }
    });
    input.on('close', end).on('error', end);
    output.on('error', () => {});
  }

  write(bytes: Buffer): Promise<unknown> {
    return new Promise((resolve) => this.output.write(bytes, resolve));
  }

  send(message: object): void {
    this.output.write(encodeFrame(JSON.stringify({ jsonrpc: '2.0', ...message })));
  }

  sendInChunks(message: object, length: number): void {
    const characters = [...JSON.stringify({ jsonrpc: '2.0', ...message })];
    for (let index = 0; characters.length > 0; index++) {
      const data = characters.splice(0, length).join('');
      this.send({ method: CHUNK_METHOD, params: { index, last: characters.length === 0, data } });
    }
  }

  newId(): number {
    return ++this.lastId;
  }

  answerTo(id: number, what: string, ms?: number): Promise<Answer> {
    return this.waitFor(() => this.answers.get(id), `the answer to ${what}`, ms);
  }

  /** Sends any request, and resolves with its result or error. */
  ask(method: string, params: unknown, ms?: number): Promise<Answer> {
    const id = this.newId();
    this.send({ id, method, params });
    return this.answerTo(id, method, ms);
  }

  async request<Params, Result>(method: RequestMethod<Params, Result>, params: Params, ms?: number): Promise<Result> {
    return resultOf(method, await this.ask(method.name, params, ms));
  }

  /** Takes the oldest matching message that no earlier `next` took. */
  next<Params>(
    { name, isParams }: NotificationMethod<Params>,
    matches: (params: Params) => boolean = () => true,
    ms?: number,
  ): Promise<Incoming<Params>> {
    const take = (): Incoming<Params> | undefined => {
      for (const entry of this.log) {
        const { id, method, params } = entry;
        if (method !== name || this.taken.has(entry) || !isParams(params) || !matches(params)) continue;
        this.taken.add(entry);
        return { id, params };
      }
      return undefined;
    };
    return this.waitFor(take, name, ms);
  }

  received<Params>({ name, isParams }: NotificationMethod<Params>): Params[] {
    return this.log.flatMap(({ method, params }) => (method === name && isParams(params) ? [params] : []));
  }

  async ended(): Promise<void> {
    await this.waitFor(() => !this.isOpen || undefined, 'the connection to end');
  }

  end(): void {
    this.output.end();
  }

  private waitFor<T>(find: () => T | undefined, what: string, ms = this.options.patienceMs): Promise<T> {
    const watch = async (): Promise<T> => {
      for (;;) {
        const found = find();
        if (found !== undefined) return found;
        expect(this.isOpen, `The connection ended before ${what}.`);
        await once(this.events, 'change');
      }
    };
    return background(within(ms, what, watch()));
  }

  private receive(frame: unknown): void {
    const message = isRecord(frame) && frame.method === CHUNK_METHOD ? this.joiner.add(frame.params) : frame;
    if (message === undefined) return;
    if (!isRecord(message) || message.jsonrpc !== '2.0') throw new Error(`It is not JSON-RPC 2.0: ${show(message)}`);
    const { id, method, params = {}, result, error } = message;
    if (typeof method !== 'string') {
      if (error === undefined) this.answers.set(id, { result });
      else if (isErrorObject(error) && result === undefined) this.answers.set(id, { error });
      else throw new Error(`The error is malformed: ${show(message)}`);
      return;
    }
    const known = Object.values(methods).find(({ name }) => name === method);
    if (known && !known.isParams(params)) throw new Error(`The params of ${method} are not valid: ${show(params)}`);
    if (id === undefined && !(known && 'isResult' in known)) {
      this.log.push({ id: -1, method, params });
      return;
    }
    expect(typeof id === 'number' && Number.isInteger(id), `The id of ${method} is not an integer: ${show(id)}`);
    expect(!this.seenIds.has(id), `The request id ${id} was used twice.`);
    this.seenIds.add(id);
    this.log.push({ id, method, params });
    const response = known ? this.responders.get(method)?.(params) : { error: { code: -32601, message: 'Unknown.' } };
    if (response) this.send({ id, ...response });
  }
}

export function resultOf<Result>(
  { name, isResult }: RequestMethod<unknown, Result>,
  { result, error }: Answer,
): Result {
  expect(!error, `${name} failed with error ${error?.code}: ${error?.message}`);
  if (isResult(result)) return result;
  throw new Error(`The result of ${name} does not fit its schema: ${show(result)}`);
}

export function expectError({ error }: Answer, code: number, what: string): ErrorObject {
  expect(error, `${what} succeeded, and should have got error ${code}.`);
  expectEqual(error.code, code, `The error code for ${what}`);
  return error;
}
