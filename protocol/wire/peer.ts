import { CHUNK_METHOD, ChunkJoiner, safeLength, splitIntoChunks } from './chunks.ts';
import { messageOf, NoAnswer, WireCode, WireError } from './errors.ts';
import { isRecord, longestJson } from './json.ts';
import { MAX_MESSAGE_LENGTH } from './limits.ts';

export type Guard<T> = (value: unknown) => value is T;

export interface NotificationMethod<Params> {
  name: string;
  isParams: Guard<Params>;
}

export interface RequestMethod<Params, Result> extends NotificationMethod<Params> {
  isResult: Guard<Result>;
}

export interface Transport {
  /** The largest frame that the other side accepts. */
  maxFrameBytes: number;
  send(message: object): void;
  close(): void;
}

export interface OpenRequest<Result> {
  id: number;
  /** Rejects with WireError or NoAnswer. */
  result: Promise<Result>;
  /** Stops waiting. A late answer is dropped. */
  abandon(): void;
}

/** One end of a JSON-RPC 2.0 connection. It validates what comes in and chunks what is too large for a frame. */
export class Peer {
  /** Resolves when the connection ends, with the fault if the other side broke the protocol. */
  readonly closed: Promise<string | undefined>;
  private resolveClosed: (fault?: string) => void = () => {};
  private open = true;
  private nextId = 1;
  private readonly joiner = new ChunkJoiner();
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private readonly handlers = new Map<string, (params: unknown, id: number) => unknown>();
  private readonly listeners = new Map<string, (params: unknown) => void>();

  constructor(private readonly transport: Transport) {
    this.closed = new Promise((resolve) => {
      this.resolveClosed = resolve;
    });
  }

  get isOpen(): boolean {
    return this.open;
  }

  handle<Params, Result>(
    { name, isParams }: RequestMethod<Params, Result>,
    handler: (params: Params, id: number) => NoInfer<Result> | Promise<NoInfer<Result>>,
  ): void {
    this.handlers.set(name, (params, id) => {
      if (!isParams(params)) throw new WireError(WireCode.invalidParams, `The params of ${name} are not valid.`);
      return handler(params, id);
    });
  }

  listen<Params>({ name, isParams }: NotificationMethod<Params>, listener: (params: Params) => void): void {
    this.listeners.set(name, (params) => {
      if (isParams(params)) listener(params);
    });
  }

  notify<Params>({ name }: NotificationMethod<Params>, params: NoInfer<Params>): void {
    this.send({ jsonrpc: '2.0', method: name, params });
  }

  request<Params, Result>(
    method: RequestMethod<Params, Result>,
    params: NoInfer<Params>,
    timeoutMs?: number,
  ): Promise<Result> {
    return this.begin(method, params, timeoutMs).result;
  }

  begin<Params, Result>(
    { name, isResult }: RequestMethod<Params, Result>,
    params: NoInfer<Params>,
    timeoutMs?: number,
  ): OpenRequest<Result> {
    const id = this.nextId++;
    const abandon = (): void => this.waiting.get(id)?.reject(new NoAnswer(`${name} got no answer.`));
    const timer = timeoutMs === undefined ? undefined : setTimeout(abandon, timeoutMs);
    const result = new Promise((resolve, reject) => {
      if (!this.open) throw new NoAnswer('The connection has ended.');
      this.waiting.set(id, { resolve, reject });
      this.send({ jsonrpc: '2.0', id, method: name, params });
    })
      .finally(() => {
        clearTimeout(timer);
        this.waiting.delete(id);
      })
      .then((value) => {
        if (isResult(value)) return value;
        throw new WireError(WireCode.internal, `The result of ${name} is not valid.`);
      });
    return { id, result, abandon };
  }

  /** Takes one frame's message. Never throws: a fault in the framing ends the connection. */
  receive(frame: unknown): void {
    if (!this.open) return;
    try {
      const message = isRecord(frame) && frame.method === CHUNK_METHOD ? this.joiner.add(frame.params) : frame;
      if (isRecord(message)) this.dispatch(message);
    } catch (error) {
      this.close(messageOf(error));
    }
  }

  close(fault?: string): void {
    if (!this.open) return;
    this.open = false;
    this.transport.close();
    this.resolveClosed(fault);
    for (const { reject } of this.waiting.values()) reject(new NoAnswer('The connection has ended.'));
  }

  private dispatch({ id, method, params = {}, result, error }: Record<string, unknown>): void {
    if (typeof method === 'string') {
      if (id === undefined) this.listeners.get(method)?.(params);
      else void this.answer(id, method, params);
    } else if (typeof id === 'number') {
      if (isRecord(error)) this.waiting.get(id)?.reject(parseError(error));
      else this.waiting.get(id)?.resolve(result);
    }
  }

  private async answer(id: unknown, method: string, params: unknown): Promise<void> {
    try {
      if (typeof id !== 'number' || !Number.isSafeInteger(id)) {
        throw new WireError(WireCode.invalidRequest, 'A request id must be an integer.');
      }
      const handler = this.handlers.get(method);
      if (!handler) throw new WireError(WireCode.methodNotFound, `There is no method ${method.slice(0, 80)}.`);
      this.send({ jsonrpc: '2.0', id, result: await handler(params, id) });
    } catch (error) {
      this.send({ jsonrpc: '2.0', id: Number.isSafeInteger(id) ? id : null, error: serializeError(error) });
    }
  }

  private send(message: object): void {
    if (!this.open) return;
    const { transport } = this;
    const limit = safeLength(transport.maxFrameBytes);
    // Chrome's port makes its own text of a message, and a large result takes long to write out twice.
    const json = longestJson(message) <= limit ? '' : JSON.stringify(message);
    if (json.length > MAX_MESSAGE_LENGTH) {
      throw new WireError(WireCode.tooLarge, `A message of ${json.length} characters is too long to send.`);
    }
    if (json.length <= limit) {
      transport.send(message);
      return;
    }
    for (const params of splitIntoChunks(json, transport.maxFrameBytes)) {
      transport.send({ jsonrpc: '2.0', method: CHUNK_METHOD, params });
    }
  }
}

function serializeError(error: unknown): object {
  if (!(error instanceof WireError)) return { code: WireCode.internal, message: messageOf(error) };
  return { code: error.code, message: error.message, ...(error.fix && { data: { fix: error.fix } }) };
}

function parseError({ code, message, data }: Record<string, unknown>): WireError {
  return new WireError(
    typeof code === 'number' ? code : WireCode.internal,
    typeof message === 'string' ? message : 'The other side reported an error.',
    isRecord(data) && typeof data.fix === 'string' ? data.fix : undefined,
  );
}
