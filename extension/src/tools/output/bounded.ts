// Nothing is kept between calls. A cursor holds only a place in the text, and each part is read afresh through the gate.

import { ToolError } from '../../../../protocol/errors.ts';
import { echoReach, hideSecrets } from '../../saved/echoes.ts';
import { untrusted } from './untrusted.ts';

export const DEFAULT_MAX_CHARS = 16_000;
/** The most that one reply holds, whatever is asked for. */
export const MAX_CHARS = 4_000_000;
const MAX_OFFSET = 20_000_000;
const LONG_LINE = 4000;
const ANCHOR_LENGTH = 48;
/** How far the text before a cursor may grow or shrink with the place still found. */
const DRIFT = 4000;

export interface Bounds {
  maxChars?: number;
  cursor?: string;
}

export interface Part {
  text: string;
  /** Says what was left out and how to get it. Empty when nothing was. */
  note: string;
  /** The part starts in the middle of a line. */
  continuesLine?: boolean;
}

export function limitOf({ maxChars = DEFAULT_MAX_CHARS }: Bounds): number {
  return Math.min(maxChars || MAX_CHARS, MAX_CHARS);
}

/** A hash of the text just before `offset`. */
function anchorAt(text: string, offset: number): number {
  let hash = 0;
  for (let index = Math.max(0, offset - ANCHOR_LENGTH); index < offset; index++) {
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  }
  return hash >>> 0;
}

function parseCursor(cursor: string): { offset: number; anchor: number } {
  const [, offset, anchor] = /^(\d{1,8})-(\d{1,10})$/.exec(cursor) ?? [];
  if (!offset || !anchor) {
    throw new ToolError('INVALID_ARGUMENT', 'cursor is not one that a result gave.', 'Call again without cursor.');
  }
  if (Number(offset) > MAX_OFFSET) {
    throw new ToolError('TOO_LARGE', 'A cursor reaches 20 million characters at most.', 'Read one element, by ref.');
  }
  return { offset: Number(offset), anchor: Number(anchor) };
}

function startOf(text: string, cursor: string): number {
  const { offset, anchor } = parseCursor(cursor);
  for (let distance = 0; distance <= DRIFT; distance++) {
    for (const start of [offset + distance, offset - distance]) {
      if (start >= 0 && start <= text.length && anchorAt(text, start) === anchor) return start;
    }
  }
  throw new ToolError(
    'INVALID_ARGUMENT',
    'cursor no longer fits: the text changed, or the other arguments did.',
    'Call again without cursor.',
  );
}

/** How much of the text's beginning `cut` needs, for a source that can stop early. */
export function charsNeeded(bounds: Bounds): number {
  return limitOf(bounds) + 1 + echoReach() + (bounds.cursor ? parseCursor(bounds.cursor).offset + DRIFT : 0);
}

/** Ends after a line unless that wastes much room, and never inside a character. */
export function endOf(text: string, start: number, limit: number): number {
  const end = start + limit;
  if (end >= text.length) return text.length;
  const afterLine = text.lastIndexOf('\n', end - 1) + 1;
  if (afterLine > start && end - afterLine < LONG_LINE) return afterLine;
  const splitsPair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
  return splitsPair ? end + (limit > 1 ? -1 : 1) : end;
}

/** `whole` is false when `text` is only the beginning of what there is. */
export function partOf(text: string, start: number, end: number, whole: boolean): Part {
  const part = text.slice(start, end).toWellFormed();
  if (end >= text.length && whole) return { text: part, note: '' };
  if (!text) return { text: part, note: 'Cut: the page is too large to read to its end.' };
  const left = whole ? `${text.length - end} more characters are` : 'the rest is';
  return { text: part, note: `Cut: ${left} left out. Repeat the call with cursor "${end}-${anchorAt(text, end)}".` };
}

/** The part of `text` that the caller asked for. */
export function cut(given: string, bounds: Bounds, whole: boolean = true): Part {
  const text = hideSecrets(given);
  const start = bounds.cursor ? startOf(text, bounds.cursor) : 0;
  if (!whole && start >= text.length) {
    throw new ToolError('TOO_LARGE', 'The page is too large to read this far in time.', 'Read one element, by ref.');
  }
  const continuesLine = start > 0 && text[start - 1] !== '\n';
  return { ...partOf(text, start, endOf(text, start, limitOf(bounds)), whole), continuesLine };
}

export function fenced({ text, note }: Part): string {
  return note ? `${untrusted(text)}\n${note}` : untrusted(text);
}

/** Page text as a reply holds it: cut to size, marked as untrusted, and followed by the way to the rest. */
export function bounded(text: string, bounds: Bounds, whole: boolean = true): string {
  return fenced(cut(text, bounds, whole));
}
