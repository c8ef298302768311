// Where the outline may show a word or a role, told from the markup alone. A clue may be false, but none may be missing.

import { attribute, parentNode, queryAll, referencedBy, tagOf, textContent } from '../dom/native.ts';
import { roleOf, selectorForRole } from '../dom/role.ts';
import { isSecretField } from '../dom/secrets.ts';

/** The document and its shadow roots. */
export type Trees = (Document | ShadowRoot)[];

const MAX_WORDS = 4;
const MAX_LETTERS = 16;
/** With more hits than this, a search reads most of the page anyway. */
export const MAX_HITS = 2000;
const NAMING = 'aria-label aria-placeholder aria-valuenow aria-valuetext alt label placeholder title'.split(' ');
const HINTING = 'class data-testid fill id name src'.split(' ');
/** What a button is called that has no words of its own. */
const DEFAULT_NAMES = 'Submit Reset Choose File';

const all = (trees: Trees, selector: string): Element[] => trees.flatMap((tree) => [...queryAll(tree, selector)]);

export interface Word {
  text: string;
  /** In any case, and across characters that the outline drops. */
  pattern: RegExp;
  hits: number;
}

export const holds = (text: string | null | undefined, { pattern }: Word): boolean =>
  !!text && text.search(pattern) >= 0;

/** The word of the phrase that the text has least often. Whatever matches the phrase has that word. */
export function rarestWord(phrase: string, text: string): Word | undefined {
  const longest = (phrase.match(/[\p{L}\p{N}]+/gu) ?? []).sort((one, other) => other.length - one.length);
  let rarest: Word | undefined;
  for (const word of longest.slice(0, MAX_WORDS)) {
    const letters = [...word].slice(0, MAX_LETTERS);
    const pattern = new RegExp(letters.join(String.raw`(?:[\p{Cf}\p{Co}]|[^\P{Cc}\s])*`), 'giu');
    const limit = rarest?.hits ?? MAX_HITS;
    const hits = limit > 0 ? text.matchAll(pattern).take(limit).toArray().length : 0;
    if (hits < limit) rarest = { text: letters.join(''), pattern, hits };
  }
  return rarest;
}

function valueHolds(field: Element, word: Word): boolean {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return true;
  if (/^(submit|reset|image|file)$/.test(field.type) && (field.type === 'file' || holds(DEFAULT_NAMES, word)))
    return true;
  return holds(field.value, word) && !isSecretField(field);
}

/** A style sheet can name an icon, by its picture or its generated text. Icons that look alike are asked once. */
function styledWith(trees: Trees, word: Word): Element[] {
  const draws = (element: Element): boolean =>
    [undefined, '::before', '::after'].some((part) => {
      const { content, backgroundImage } = getComputedStyle(element, part);
      return `${content} ${backgroundImage}`.match(/"[^"]*"/g)?.some((each) => holds(each, word));
    });
  const known = new Map<string, boolean>();
  return all(trees, 'button, :empty:not(br, td, input, svg *)').filter((icon) => {
    const parent = parentNode(icon);
    const around = parent instanceof Element ? parent : icon;
    const look = `${tagOf(icon)}.${attribute(icon, 'class')} ${tagOf(around)}.${attribute(around, 'class')} ${attribute(icon, 'style')}`;
    if (!known.has(look)) known.set(look, draws(icon) || draws(around));
    return known.get(look);
  });
}

/** The elements that have the word other than in their text. `inDetails` adds the hints of controls with no name. */
export function cluesToWord(trees: Trees, word: Word, inDetails: boolean): Element[] {
  const named = all(trees, NAMING.map((name) => `[${name}]`).join()).filter((element) =>
    NAMING.some((name) => holds(attribute(element, name), word)),
  );
  const fields = all(trees, 'input, textarea, meter, progress').filter((field) => valueHolds(field, word));
  const hinted = inDetails ? all(trees, HINTING.map((name) => `[${name}*="${word.text}" i]`).join()) : [];
  const clues = [...named, ...fields, ...hinted, ...styledWith(trees, word)];
  const parts = new Set(clues);
  const says = (source: Element): boolean =>
    holds(textContent(source), word) ||
    (parts.size > 0 && (parts.has(source) || [...queryAll(source, '*')].some((part) => parts.has(part))));
  const labelled = all(trees, '[aria-labelledby]').filter((each) => referencedBy(each, 'aria-labelledby').some(says));
  const controls = all(trees, 'label').flatMap((label) =>
    label instanceof HTMLLabelElement && says(label) ? (label.control ?? []) : [],
  );
  return [...clues, ...labelled, ...controls];
}

/** The elements of that role, or nothing for a role that only style or scripts tell. */
export function cluesToRole(trees: Trees, role: string): Element[] | undefined {
  if (/^(clickable|region|text)$/.test(role)) return undefined;
  return all(trees, selectorForRole(role)).filter((element) => roleOf(element) === role);
}
