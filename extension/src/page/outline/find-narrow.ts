// Building the outline of a large page takes long. A search needs only the places that may match, and what is round them.

import { seeksEchoes } from '../dom/echoes.ts';
import { labelsOf } from '../dom/labels.ts';
import {
  checkVisibility,
  countElements,
  fromDocument,
  innerText,
  isElement,
  matches,
  queryAll,
} from '../dom/native.ts';
import { FRAME_TAGS } from '../dom/role.ts';
import type { BuildOptions } from './build.ts';
import { Drawn, type Part, withAncestors } from './drawn.ts';
import type { Query } from './find.ts';
import { cluesToRole, cluesToWord, MAX_HITS, rarestWord, type Trees, type Word } from './find-clues.ts';

/** Below this, the whole outline is about as quick. */
const LARGE = 2000;
/** Of more elements, the drawn text takes too long for a step's error. */
const MAX_RENDERED = 100_000;
/** Characters of text. An element with no more is read whole, and so is a paragraph. */
const SMALL = 400;
const MAX_PARAGRAPH = 10_000;
/** Characters that are read on either side of a hit, besides the phrase's own: for excerpts. */
const MARGIN = 150;
/** A row, list item or dialog is told and matched by this much of its start. */
const SUMMARY = 1000;
const HOLDERS = 'dialog, li, td, th, tr, [role]';
const MAX_DEPTH = 200;
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role~=heading i]';

/** Chooses what to read. The children of an opened element are skipped, unless they are opened or whole in turn. */
class Choice {
  readonly #opened = new Set<Element>();
  readonly #whole = new Set<Element>();

  constructor(
    private readonly drawn: Drawn,
    private readonly word: Word | undefined,
    private readonly clues: Set<Node>,
    private readonly margin: number,
  ) {}

  readonly #isUnit = (element: Element): boolean => {
    const { length } = this.drawn.textOf(element);
    if (length <= SMALL || length > MAX_PARAGRAPH) return length <= SMALL;
    return this.drawn.childrenOf(element).some((child) => !isElement(child) && /\S/.test(child.data));
  };

  /** Keeps the hits under the element with their margins. Returns what these still want before and after it. */
  search(element: Element, holders: Set<Node>, depth: number): [before: number, after: number] {
    const { margin } = this;
    if (this.clues.has(element) || depth > MAX_DEPTH || this.#isUnit(element)) {
      this.#whole.add(element);
      return [margin, margin];
    }
    const children = this.drawn.childrenOf(element);
    const hits = this.#childrenWithWord(children);
    this.#opened.add(element);
    if (matches(element, HOLDERS)) this.#keepFrom(children, 0, 1, SUMMARY, depth);
    const wanted: [number, number] = [0, 0];
    children.forEach((child, index) => {
      if (!hits.has(child) && !holders.has(child)) return;
      const inner = isElement(child) ? this.search(child, holders, depth + 1) : undefined;
      const [before, after] = inner && !hits.get(child) ? inner : [margin, margin];
      wanted[0] = Math.max(wanted[0], this.#keepFrom(children, index - 1, -1, before, depth));
      wanted[1] = Math.max(wanted[1], this.#keepFrom(children, index + 1, 1, after, depth));
    });
    return wanted;
  }

  /** Keeps the elements, and the way to them. */
  include(elements: Element[]): void {
    for (const element of elements) this.#whole.add(element);
    for (const outer of withAncestors(elements)) this.#opened.add(outer);
  }

  skipped(root: Element): Set<Element> {
    const skipped = new Set<Element>();
    const waiting = [root];
    for (const element of waiting) {
      if (this.#whole.has(element)) continue;
      if (!this.#opened.has(element)) skipped.add(element);
      else for (const child of this.drawn.childrenOf(element)) if (isElement(child)) waiting.push(child);
    }
    return skipped;
  }

  /** The children that have the word, each with whether the word runs on into another. */
  #childrenWithWord(children: Part[]): Map<Part | undefined, boolean> {
    const found = new Map<Part | undefined, boolean>();
    if (!this.word?.hits) return found;
    const texts = children.map((child) => this.drawn.textOf(child));
    let [index, end] = [0, texts[0]?.length ?? 0];
    for (const { index: from, 0: hit } of texts.join('').matchAll(this.word.pattern)) {
      for (; end < from + hit.length; end += texts[++index]?.length ?? 0)
        if (end > from) found.set(children[index], true);
      const beganEarlier = end - (texts[index]?.length ?? 0) > from;
      found.set(children[index], beganEarlier || found.get(children[index]) === true);
    }
    return found;
  }

  /** Keeps siblings in one direction, until they have shown `wanted` characters. Returns how many are still wanted. */
  #keepFrom(siblings: Part[], start: number, step: number, wanted: number, depth: number): number {
    let left = wanted;
    for (let index = start, part = siblings[index]; part && left > 0; index += step, part = siblings[index]) {
      if (!isElement(part)) left -= part.data.trim().length;
      else if (depth > MAX_DEPTH || this.#isUnit(part)) {
        this.#whole.add(part);
        const isShown = checkVisibility(part, { opacityProperty: true });
        // What shows no text counts a little, so that a wall of pictures ends the margin too.
        left -= 1 + (isShown && part instanceof HTMLElement ? innerText(part).trim().length : 0);
      } else {
        const children = this.drawn.childrenOf(part);
        this.#opened.add(part);
        left = this.#keepFrom(children, step > 0 ? 0 : children.length - 1, step, left, depth + 1);
      }
    }
    return left;
  }
}

/** Hidden text can part a word in the markup that a person reads whole. */
function isSplitSomewhere({ pattern, hits }: Word, root: Element): boolean {
  if (countElements() > MAX_RENDERED || !(root instanceof HTMLElement)) return false;
  return (
    innerText(root)
      .matchAll(pattern)
      .take(hits + 1)
      .toArray().length > hits
  );
}

/**
 * On a large page, a test for the elements that a search need not enter. `shadowRoots` is asked only then.
 * `withContext` keeps the frames, and the headings that matches are told to be under.
 */
export function narrowing(query: Query, shadowRoots: () => ShadowRoot[], withContext: boolean): BuildOptions['skip'] {
  const root = fromDocument('documentElement');
  // Where secrets are hidden, the outline's words are not the page's.
  if (countElements() < LARGE || seeksEchoes()) return undefined;
  const roots = shadowRoots();
  const trees: Trees = [document, ...roots];
  const drawn = new Drawn(roots);
  const phrase = query.text || query.name || '';
  const rarest = phrase ? rarestWord(phrase, drawn.textOf(root)) : undefined;
  if (rarest && isSplitSomewhere(rarest, root)) return undefined;
  // A text may run across several items, so a role says too little of where to read for one.
  const ofRole = query.role && !query.text ? cluesToRole(trees, query.role.toLowerCase()) : undefined;
  const byRole = ofRole && ofRole.length < (rarest?.hits ?? MAX_HITS);
  const word = byRole ? undefined : rarest;
  const found = byRole ? ofRole : word && cluesToWord(trees, word, Boolean(query.text));
  if (!found || found.length > MAX_HITS) return undefined;
  // A label can stand in for a field that is not drawn.
  const clues = new Set(found.flatMap((element) => [element, ...labelsOf(element)]));
  const choice = new Choice(drawn, word, clues, MARGIN + phrase.length);
  const hasHits = clues.size > 0 || Boolean(word?.hits);
  if (hasHits) choice.search(root, withAncestors(clues), 0);
  const context = [...FRAME_TAGS].join() + (hasHits ? `, ${HEADINGS}` : '');
  if (withContext) choice.include(trees.flatMap((tree) => [...queryAll(tree, context)]));
  const skipped = choice.skipped(root);
  return (element) => skipped.has(element);
}
