import { hideEchoes } from './echoes.ts';

/** Control characters, the glyphs of icon fonts, and invisible characters that could carry or reorder a message. */
const UNREADABLE = /[\p{Cc}\p{Co}\u00ad\u200b\u202a-\u202e\u2066-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;
const NOT_PLAIN = /[^ -~]| {2}/;

/** One line, with single spaces. */
export function flatten(text: string): string {
  if (!NOT_PLAIN.test(text)) return hideEchoes(text.trim());
  return hideEchoes(text.replace(/\s+/g, ' ').replace(UNREADABLE, '').replace(/ {2,}/g, ' ').trim());
}

/** Keeps line breaks and indentation. */
export function tidy(text: string): string {
  return hideEchoes(text).replace(UNREADABLE, (character) =>
    character === '\n' || character === '\t' ? character : '',
  );
}

/** The node's text, without copying more of a huge one than `limit`. */
export function textOf(node: CharacterData, limit: number): string {
  return node.substringData(0, limit);
}

export function keepsSpaces(style: CSSStyleDeclaration): boolean {
  return style.getPropertyValue('white-space-collapse') !== 'collapse';
}

/** Whether each letter is drawn as a dot, as in a password field. */
export function isMasked(style: CSSStyleDeclaration): boolean {
  return /disc|circle|square/.test(Reflect.get(style, 'webkitTextSecurity'));
}

export function shortened(given: string, length: number): string {
  const text = hideEchoes(given);
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export const CHUNK = 65_536;

/** Hands over the node's text piece by piece, for as long as `take` returns true. */
export function eachChunk(node: Text, take: (chunk: string) => boolean): void {
  for (let start = 0; ; start += CHUNK) {
    const chunk = node.substringData(start, CHUNK);
    if (!take(chunk) || chunk.length < CHUNK) return;
  }
}
