import { fault } from './options.mjs';

const MAX_FRAME_OUT = 1_048_576;
const MAX_FRAME_IN = 67_108_864;
const MAX_JOINED = 134_217_728;

export class Refusal extends Error {
  constructor(code, message, fix) {
    super(message);
    this.wire = { code, message, data: { fix } };
  }
}

/** Sections 2 and 3: one connection to an extension. */
export class Link {
  handlers = new Map();
  waiting = new Map();
  isOpen = true;
  #lastId = 0;
  #pieces = [];
  #size = 0;
  #needed = 4;
  #joined = { text: '', index: 0 };
  #onClose;
  closed = new Promise((resolve) => (this.#onClose = resolve));

  constructor(input, output) {
    this.output = output.on('error', () => {});
    input.on('end', () => this.close()).on('error', () => this.close());
    input.on('data', (piece) => {
      try {
        this.#read(piece);
      } catch {
        if (!fault('survives bad frames')) this.close();
      }
    });
  }

  close() {
    this.isOpen = false;
    for (const settle of this.waiting.values()) settle({ lost: true });
    this.output.end();
    this.#onClose();
  }

  send(message) {
    const json = JSON.stringify({ jsonrpc: '2.0', ...message });
    if (Buffer.byteLength(json) <= MAX_FRAME_OUT || fault('oversized frame')) return this.#write(json);
    for (const [index, match] of [...json.matchAll(/.{1,250000}/gsu)].entries()) {
      const params = { index, last: match.index + match[0].length === json.length, data: match[0] };
      this.#write(JSON.stringify({ jsonrpc: '2.0', method: 'wire/chunk', params }));
    }
  }

  /** `answer` resolves with the response, `{lost}` or `{late}`. */
  request(method, params, timeoutMs) {
    const id = fault('reuses ids') ? 1 : ++this.#lastId;
    const answer = new Promise((resolve) => {
      this.waiting.set(id, resolve);
      setTimeout(resolve, timeoutMs, { late: true });
      if (!this.isOpen) resolve({ lost: true });
    });
    this.send({ id, method, params });
    return { id, answer: answer.finally(() => this.waiting.delete(id)) };
  }

  #write(json) {
    const prefix = Buffer.alloc(4);
    prefix.writeUInt32LE(fault('counts characters') ? json.length : Buffer.byteLength(json));
    if (this.isOpen) this.output.write(Buffer.concat([prefix, Buffer.from(json)]));
  }

  #read(piece) {
    if (fault('one frame a read')) return this.#receive(JSON.parse(piece.subarray(4)));
    this.#pieces.push(piece);
    this.#size += piece.length;
    while (this.#size >= this.#needed) {
      const bytes = Buffer.concat(this.#pieces);
      const end = 4 + bytes.readUInt32LE();
      if (end - 4 > (fault('small frames only') ? MAX_FRAME_OUT : MAX_FRAME_IN)) throw new Error('Too long.');
      const whole = bytes.length >= end;
      this.#pieces = [whole ? bytes.subarray(end) : bytes];
      this.#size = this.#pieces[0].length;
      this.#needed = whole ? 4 : end;
      if (whole) this.#receive(JSON.parse(bytes.subarray(4, end)));
    }
  }

  #receive(message) {
    const { id, method, params } = message;
    if (method === 'wire/chunk' && !fault('ignores chunks')) return this.#join(params);
    if (method === undefined) {
      const answered = fault('matches answers by order') ? [...this.waiting.keys()][0] : id;
      this.waiting.get(answered)?.(message);
      this.waiting.delete(answered);
    } else if (id !== undefined) void this.#answer(id, method, params);
    else if (this.handlers.has(method)) this.handlers.get(method)(params);
    else if (fault('rejects unknown notifications')) this.close();
  }

  #join({ index, last, data }) {
    const joined = this.#joined;
    if (index !== joined.index++ || typeof data !== 'string' || typeof last !== 'boolean')
      throw new Error('Bad chunk.');
    joined.text += data;
    if (joined.text.length > MAX_JOINED) throw new Error('Too long.');
    if (!last) return;
    this.#joined = { text: '', index: 0 };
    this.#receive(JSON.parse(joined.text));
  }

  async #answer(id, method, params) {
    try {
      if (!this.handlers.has(method) && !fault('accepts any method')) throw new Refusal(-32601, 'No such method.');
      this.send({ id, result: (await this.handlers.get(method)?.(params)) ?? {} });
    } catch (error) {
      this.send({ id, error: error.wire ?? { code: -32603, message: error.message } });
    }
  }
}
