import { queryTargets } from '../dom/huge.ts';
import { matchesOf } from '../dom/selector.ts';
import { flatten } from '../dom/text.ts';
import { elementsNamed } from '../outline/find-targets.ts';
import { elementOf } from '../refs.ts';
import { elementAt, isShown } from './aim.ts';
import { label, refusal } from './errors.ts';
import { focusedElement } from './focus.ts';
import { quote } from './quote.ts';
import type { Target } from './types.ts';

const MAX_CANDIDATES = 8;
/** A search by name may stop once it has more. */
const MAX_COUNTED = 40;

export function resolve({ ref, selector, role, name, point }: Target): Element {
  if (ref !== undefined) return elementOf(ref);
  if (selector !== undefined) return theOnly(matchesOf(selector, queryTargets), `the selector ${quote(selector)}`);
  if (role !== undefined || name !== undefined) {
    return theOnly(elementsNamed({ role, name }), [role, name !== undefined && quote(name)].filter(Boolean).join(' '));
  }
  if (!point) return focusedElement() ?? document.body ?? document.documentElement;
  const element = elementAt(point);
  if (element) return element;
  throw refusal('TARGET_NOT_FOUND', 'The point lies outside the viewport.', 'Take a new screenshot.');
}

function theOnly(matches: Element[], what: string): Element {
  const [first] = matches;
  if (!first) throw refusal('TARGET_NOT_FOUND', `Nothing matches ${what}.`, 'Take an outline and use a ref from it.');
  if (matches.length === 1) return first;
  const shown = matches.slice(0, MAX_CANDIDATES).map((each) => `${label(each)}${isShown(each) ? '' : ' (hidden)'}`);
  const more = matches.length > MAX_CANDIDATES ? ', …' : '.';
  throw refusal(
    'AMBIGUOUS_TARGET',
    `${matches.length > MAX_COUNTED ? `Over ${MAX_COUNTED}` : matches.length} elements match ${what}: ${shown.join(', ')}${more}`,
    'Use one ref.',
  );
}

/** The items whose text is `wanted`; failing that, those that differ from it only in case. */
export function matchingText<Item>(items: Item[], textOf: (item: Item) => string, wanted: string): Item[] {
  const text = flatten(wanted);
  const loose = items.filter((item) => flatten(textOf(item)).toLowerCase() === text.toLowerCase());
  const exact = loose.filter((item) => flatten(textOf(item)) === text);
  return exact.length > 0 ? exact : loose;
}
