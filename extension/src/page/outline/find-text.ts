import { flatten } from '../dom/text.ts';
import type { Entry, Match } from './find.ts';
import type { Item } from './item.ts';

export const EXCERPT = 70;

/** The words of an item, and no more of its value than the outline shows. */
function wordsOf({ name, detail }: Item): string {
  const values = detail.includes('"') ? (detail.match(/"(?:[^"\\]|\\.)*"/g) ?? []) : [];
  return [name, ...values.map((value): string => JSON.parse(value))].join(' ').replace(/\s+/g, ' ');
}

/** `\n` where a word may run on, as from a text into a link in it. `\r` between two lines, cells or controls. */
function gapBetween(one: Item, other: Item | undefined): string {
  const mayJoin = (one.kind === 'text') !== (other?.kind === 'text') || one.node === other?.node;
  return mayJoin ? '\n' : '\r';
}

function patternFor(phrase: string): RegExp {
  const letters = [...phrase];
  const parts = letters.map((letter, index) => {
    const own = letter === ' ' ? '[ \\n\\r]+' : letter.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&');
    if (index === 0) return own;
    return (/^[a-z\d]{2}$/i.test(letters[index - 1] + letter) ? '\\n?' : '[\\n\\r]?') + own;
  });
  return new RegExp(parts.join(''), 'giu');
}

/** A phrase may run across several items, as a sentence does across a link. Each item that it touches matches. */
export function matchText(entries: Entry[], text: string): Match[] {
  const worded = entries.filter(({ item }) => item.name || item.detail);
  const words = worded.map(({ item }) => wordsOf(item));
  const all = worded.map(({ item }, index) => words[index] + gapBetween(item, worded[index + 1]?.item)).join('');
  const wanted = flatten(text);
  if (wanted === '') return [];
  const matches = new Map<Entry, Match>();
  let index = 0;
  let start = 0;
  for (const { index: from, 0: phrase } of all.matchAll(patternFor(wanted))) {
    const to = from + phrase.length;
    const around = all.slice(Math.max(0, from - EXCERPT), to + EXCERPT);
    for (let entry = worded[index]; entry && start < to; entry = worded[index]) {
      const end = start + (words[index]?.length ?? 0);
      const isShort = end - start <= 2 * EXCERPT && !/[\n\r]/.test(phrase);
      if (end > from && !matches.has(entry)) {
        matches.set(entry, { entry, excerpt: isShort ? undefined : `…${around.replace(/[\n\r]/g, ' ').trimEnd()}…` });
      }
      if (end >= to) break;
      start = end + 1;
      index++;
    }
  }
  return [...matches.values()];
}
