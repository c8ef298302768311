// The searches that steps and waits make.

import { ToolError } from '../../../../protocol/errors.ts';
import { isHuge, rootsForTargets } from '../dom/huge.ts';
import { knownShadowRoots } from '../dom/shadow.ts';
import { shadowRootsIn } from '../dom/tree.ts';
import { type Built, buildItems } from './build.ts';
import { entriesOf, folded, MAX_SEARCHED_CHARS, nameToMatch, type Query, searchDocument, targetOf } from './find.ts';
import { narrowing } from './find-narrow.ts';
import { matchText } from './find-text.ts';
import type { Item } from './item.ts';
import { documentItems } from './outline.ts';

/** The beginning of a huge page, and the whole matches in it that make the rest pointless to read. */
const BEGINNING_CHARS = 20_000;
const MANY = 50;

function tooLarge(): ToolError {
  const cause = 'The page is too large to search to its end, and its beginning has no match.';
  return new ToolError('TOO_LARGE', cause, 'Use a ref or a selector.', 'not_started');
}

/**
 * The elements that the outline shows with this role and name, in any case. Whole names win over parts of names, and
 * what is in front wins over what a modal dialog covers.
 */
export function elementsNamed(query: Omit<Query, 'text'>): Element[] {
  const name = folded(query.name ?? '');
  const isWhole = (item: Item): boolean => query.name === undefined || folded(nameToMatch(item)) === name;
  const prefer = (items: Item[], test: (item: Item) => boolean): Item[] =>
    items.some(test) ? items.filter(test) : items;
  const skip = narrowing(query, rootsForTargets, false);
  const beginning = !skip && isHuge() ? searchDocument(query, { maxChars: BEGINNING_CHARS }) : undefined;
  const rivals = beginning?.matches.filter(({ entry: { item } }) => isWhole(item) && !item.covered) ?? [];
  const { matches, whole } = beginning && rivals.length >= MANY ? beginning : searchDocument(query, { skip });
  if (!whole && matches.length === 0) throw tooLarge();
  let items = matches.map(({ entry }) => entry.item);
  items = prefer(items, isWhole);
  items = prefer(items, (item) => !item.covered);
  items = prefer(items, (item) => item.kind === 'control');
  return items.flatMap((item) => targetOf(item, name) ?? []);
}

/** Whether the outline of the document, or of `root`, shows the phrase, in any case, in a text, a name or a value. */
export function hasText(text: string, root?: Element): boolean {
  const maxChars = MAX_SEARCHED_CHARS;
  const isIn = ({ items, whole }: Built): boolean => {
    const found = matchText(entriesOf(items), text).length > 0;
    if (!found && !whole) throw tooLarge();
    return found;
  };
  if (root) return isIn(buildItems(root, { maxChars, scoped: true }));
  // Looking for new shadow roots costs more than the rest, and is needed only to say no.
  const known = knownShadowRoots();
  const skip = narrowing({ text }, () => known, false);
  if (isIn(documentItems({ maxChars, skip }))) return true;
  const roots = skip ? shadowRootsIn() : [];
  const seen = new Set(known);
  if (roots.every((each) => seen.has(each))) return false;
  return isIn(documentItems({ maxChars, skip: narrowing({ text }, () => roots, false) }));
}
