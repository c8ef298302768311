import { contentOf } from '../dom/name.ts';
import { checkVisibility, isElement } from '../dom/native.ts';
import { isBlock } from '../dom/sight.ts';
import { CHUNK, flatten, shortened, textOf } from '../dom/text.ts';
import { closestDeep, parentOf, shadowRootsIn, type Visitor, walk } from '../dom/tree.ts';
import { refOf } from '../refs.ts';
import type { BuildOptions } from './build.ts';
import { withLines } from './classify.ts';
import { graphicItems } from './find-graphics.ts';
import { narrowing } from './find-narrow.ts';
import { EXCERPT, matchText } from './find-text.ts';
import { type Item, quoted } from './item.ts';
import { documentItems, withOverlays } from './outline.ts';
import { describe, marked, plainCell } from './render.ts';

const MAX_CONTEXT = 80;
export const MAX_SEARCHED_CHARS = 10_000_000;

export interface Query {
  text?: string;
  role?: string;
  name?: string;
}

export interface Found {
  /** One line for each match, as far as `maxChars` goes. */
  lines: string[];
  total: number;
  /** The refs of the frames that the outline would show. */
  frames: string[];
  /** False when the page was too large to search to its end. */
  whole: boolean;
}

export interface Entry {
  item: Item;
  /** The row, list item or dialog that holds it. */
  within: Item | undefined;
  heading: Item | undefined;
  /** The control that a text is part of. */
  control: Item | undefined;
}

export interface Match {
  entry: Entry;
  /** The matched text with some of what is round it. */
  excerpt?: string;
}

export function entriesOf(items: Item[]): Entry[] {
  const entries: Entry[] = [];
  let heading: Item | undefined;
  const visit = (item: Item, within: Item | undefined, control: Item | undefined): void => {
    if (item.kind !== 'plain') entries.push({ item, within, heading, control });
    if (item.kind === 'heading') heading = item;
    const holds = item.kind === 'row' || item.kind === 'group' || item.role.endsWith('dialog');
    for (const child of item.children) visit(child, holds ? item : within, item.kind === 'control' ? item : control);
  };
  for (const item of items) visit(item, undefined, undefined);
  return entries;
}

export const folded = (text: string): string => flatten(text).toLowerCase();

export function nameToMatch(item: Item): string {
  return item.kind === 'cell' || item.kind === 'row' || item.kind === 'group' ? summaryOf(item, 1000) : item.name;
}

function search(entries: Entry[], { text, role, name }: Query): Match[] {
  const wantedRole = role?.toLowerCase();
  const wantedName = name === undefined ? undefined : folded(name);
  const isHolder = wantedRole !== undefined && /^(row|cell|gridcell|columnheader|rowheader|listitem)$/.test(wantedRole);
  const candidates = text && !isHolder ? matchText(entries, text) : entries.map((entry): Match => ({ entry }));
  return candidates.filter(({ entry: { item } }) => {
    if (wantedRole ? item.role !== wantedRole : !item.name && !item.detail) return false;
    if (text && isHolder && !folded(nameToMatch(item)).includes(folded(text))) return false;
    return wantedName === undefined || folded(nameToMatch(item)).includes(wantedName);
  });
}

function summaryOf(item: Item, length: number): string {
  let summary = item.name || plainCell(item) || '';
  if (!summary) {
    for (const child of withLines(item.children)) {
      if (summary.length > length) break;
      const part = summaryOf(child, length);
      if (part) summary += (summary && (item.kind === 'row' ? ' | ' : ' ')) + part;
    }
  }
  return shortened(summary, length);
}

/** The first text node from `start` on, within its block, that holds the phrase. */
function textWith(start: Element | Text, phrase: string): Text | undefined {
  const block = isElement(start) ? start : closestDeep(start, (element) => isBlock(getComputedStyle(element).display));
  let reached = isElement(start);
  let found: Text | undefined;
  const visitor: Visitor = {
    enter: (element) => !reached || checkVisibility(element),
    text(node) {
      reached ||= node === start;
      if (reached && folded(textOf(node, CHUNK)).includes(phrase)) [found, visitor.done] = [node, true];
    },
  };
  if (block && phrase) walk(block, visitor);
  return found;
}

/** The innermost element that holds the phrase, since a script may listen for clicks on any span. */
export function targetOf({ kind, role, name, node }: Item, phrase: string): Element | null {
  const hasParts = kind === 'text' || (role === 'clickable' && folded(name) !== phrase);
  const part = (hasParts && textWith(node, phrase)) || node;
  return isElement(part) ? part : parentOf(part);
}

function lineFor({ entry, excerpt }: Match, query: Query): string {
  const { item, within, heading, control } = entry;
  const target = targetOf(item, folded(query.text ?? query.name ?? ''));
  let line: string;
  if (item.kind !== 'text') {
    const isPart = target && target !== item.node;
    const name = (isPart && contentOf(target)) || item.name || holderName(item);
    const text = describe({ ...item, node: target ?? item.node }, true, name);
    line = marked({ item, depth: 0, text });
  } else {
    const element = control && control.role !== 'clickable' && isElement(control.node) ? control.node : target;
    const words = quoted(excerpt ?? shortened(item.name, 2 * EXCERPT + 20));
    line = `${element ? `[${refOf(element)}] ` : ''}${control?.role ?? 'text'} ${words}`;
  }
  const context = within ? summaryOf(within, MAX_CONTEXT) : '';
  if (within && context && context !== item.name) return `${line} in ${within.role} ${quoted(context)}`;
  return heading && item.kind !== 'heading' ? `${line} under ${quoted(shortened(heading.name, MAX_CONTEXT))}` : line;
}

const holderName = (item: Item): string => shortened(nameToMatch(item), 2 * EXCERPT);

interface Searched {
  entries: Entry[];
  matches: Match[];
  whole: boolean;
}

export function searchDocument(query: Query, options: BuildOptions): Searched {
  if (query.role?.toLowerCase() === 'graphic') {
    const { items, whole } = graphicItems(query.text ?? query.name ?? '');
    const entries = entriesOf(items);
    return { entries, matches: search(entries, { role: 'graphic' }), whole };
  }
  const [{ items, whole }] = withOverlays(({ modal }) =>
    documentItems({ maxChars: MAX_SEARCHED_CHARS, ...options, modal }),
  );
  const entries = entriesOf(items);
  return { entries, matches: search(entries, query), whole };
}

export function find({ maxChars, ...query }: Query & { maxChars: number }): Found {
  const { entries, matches, whole } = searchDocument(query, { skip: narrowing(query, shadowRootsIn, true) });
  const lines: string[] = [];
  let room = maxChars;
  const phrase = folded(query.text ?? query.name ?? '');
  const inexact = ({ entry }: Match): number => Number(entry.item.name.toLowerCase() !== phrase);
  for (const match of matches.sort((one, other) => inexact(one) - inexact(other))) {
    if (room < 0) break;
    const line = lineFor(match, query);
    lines.push(line);
    room -= line.length;
  }
  const frames = entries.flatMap(({ item }) => (item.kind === 'frame' && isElement(item.node) ? refOf(item.node) : []));
  return { lines, total: matches.length, frames, whole };
}
