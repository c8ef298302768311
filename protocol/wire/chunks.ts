import type { ChunkParams } from '../generated/types.ts';
import { isRecord } from './json.ts';
import { MAX_MESSAGE_LENGTH } from './limits.ts';

export const CHUNK_METHOD = 'wire/chunk';
const ENVELOPE_BYTES = 128;
/** JSON text holds no control character, so a code unit of it takes at most this much, even when escaped again. */
const BYTES_PER_UNIT = 3;

/** The longest JSON text that is sure to fit in one frame, bare or as a chunk. */
export const safeLength = (maxFrameBytes: number): number =>
  Math.floor((maxFrameBytes - ENVELOPE_BYTES) / BYTES_PER_UNIT);

export function* splitIntoChunks(json: string, maxFrameBytes: number): Generator<ChunkParams> {
  for (let start = 0, index = 0; start < json.length; index++) {
    let end = Math.min(start + safeLength(maxFrameBytes), json.length);
    // Half a surrogate pair would not survive as UTF-8.
    if ((json.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    yield { index, last: end === json.length, data: json.slice(start, end) };
    start = end;
  }
}

export class ChunkJoiner {
  private text = '';
  private next = 0;

  constructor(private readonly maxLength = MAX_MESSAGE_LENGTH) {}

  /** Returns the message once its last chunk is in. Throws on a chunk that is malformed, out of order or too much. */
  add(chunk: unknown): unknown {
    if (!isRecord(chunk) || typeof chunk.data !== 'string' || typeof chunk.last !== 'boolean') {
      throw new Error('A chunk is malformed.');
    }
    if (chunk.index !== this.next++) throw new Error('A chunk is out of order.');
    if (this.text.length + chunk.data.length > this.maxLength) throw new Error('A chunked message is too long.');
    this.text += chunk.data;
    if (!chunk.last) return undefined;
    const { text } = this;
    this.text = '';
    this.next = 0;
    return JSON.parse(text);
  }
}
