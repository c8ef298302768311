const PREFIX_BYTES = 4;

/** A native-messaging frame: the length in bytes as a little-endian 32-bit integer, then UTF-8 JSON. */
export function encodeFrame(json: string): Buffer {
  const length = Buffer.byteLength(json);
  const frame = Buffer.allocUnsafe(PREFIX_BYTES + length);
  frame.writeUInt32LE(length);
  frame.write(json, PREFIX_BYTES);
  return frame;
}

/** Turns a byte stream, cut anywhere, into messages. */
export class FrameReader {
  private pieces: Buffer[] = [];
  private buffered = 0;
  private needed = PREFIX_BYTES;

  constructor(private readonly maxBytes: number) {}

  /** Throws on a frame that is too large or is not JSON, after which the stream cannot be trusted. */
  *read(piece: Buffer): Generator<unknown> {
    this.pieces.push(piece);
    this.buffered += piece.length;
    while (this.buffered >= this.needed) {
      const [first] = this.pieces;
      const bytes = first && this.pieces.length === 1 ? first : Buffer.concat(this.pieces);
      const length = bytes.readUInt32LE();
      if (length > this.maxBytes) throw new Error(`A frame of ${length} bytes is past the limit of ${this.maxBytes}.`);
      const end = PREFIX_BYTES + length;
      const whole = bytes.length >= end;
      const rest = whole ? bytes.subarray(end) : bytes;
      this.pieces = rest.length > 0 ? [rest] : [];
      this.buffered = rest.length;
      this.needed = whole ? PREFIX_BYTES : end;
      if (whole) yield JSON.parse(bytes.toString('utf8', PREFIX_BYTES, end));
    }
  }
}
