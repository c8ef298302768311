import { closeSync, fdatasyncSync, mkdirSync, openSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { ChatEntry, ChatEvent } from '../../../../../protocol/generated/chat-types.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { Problem, systemCode } from '../../state/problem.ts';

const VERSION = 1;
const NEWLINE = 0x0a;

/** The events of a log file. A line that was cut short or damaged is passed over. */
export function parseLog(path: string, bytes: Uint8Array): ChatEvent[] {
  const whole = bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
  const lines = new TextDecoder().decode(whole).split('\n').map(parseLine);
  const [header] = lines;
  if (isRecord(header) && Number(header.version) > VERSION) {
    throw new Problem(`${path} was written by a newer Tabduct.`, 'Update this copy of Tabduct.');
  }
  return lines.filter((line): line is ChatEvent => isRecord(line) && typeof line.seq === 'number');
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** A chat's events on disk: a line with the version, then one line for each. Only whole lines count. */
export class ChatLog {
  /** Where the whole lines end. Unknown before the first write, and after one that failed. */
  private tail?: { seq: number; empty: boolean };

  constructor(private readonly path: string) {}

  read(after = 0): ChatEvent[] {
    return parseLog(this.path, this.bytes()).filter(({ seq }) => seq > after);
  }

  /** Returns once the event is written. The start and end of a turn also survive a power cut. */
  append(entry: ChatEntry, time: number = Date.now()): ChatEvent {
    try {
      const { seq, empty } = this.tail ?? this.mend();
      const event = { seq: seq + 1, time, ...entry };
      const lines = [...(empty ? [{ version: VERSION }] : []), event].map((line) => `${JSON.stringify(line)}\n`);
      this.tail = undefined;
      const file = openSync(this.path, 'a', 0o600);
      try {
        writeFileSync(file, lines.join(''));
        if (entry.type === 'message' || entry.type === 'end') fdatasyncSync(file);
      } finally {
        closeSync(file);
      }
      this.tail = { seq: event.seq, empty: false };
      return event;
    } catch (error) {
      if (error instanceof Problem) throw error;
      throw new Problem(`The chat could not be saved: ${messageOf(error)}`, 'Make room on the disk, then continue.');
    }
  }

  /** Cuts off a torn last line, which would otherwise spoil the next one. It was never shown. */
  private mend(): { seq: number; empty: boolean } {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    const bytes = this.bytes();
    const seq = parseLog(this.path, bytes).at(-1)?.seq ?? 0;
    const length = bytes.lastIndexOf(NEWLINE) + 1;
    if (length < bytes.length) truncateSync(this.path, length);
    return { seq, empty: length === 0 };
  }

  private bytes(): Buffer {
    try {
      return readFileSync(this.path);
    } catch (error) {
      if (systemCode(error) === 'ENOENT') return Buffer.alloc(0);
      throw error;
    }
  }
}
