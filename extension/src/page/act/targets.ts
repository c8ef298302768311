import { nameOf } from '../dom/name.ts';
import { roleOf } from '../dom/role.ts';
import { flatten } from '../dom/text.ts';
import { containsDeep, queryAllDeep } from '../dom/tree.ts';
import { elementOf } from '../refs.ts';
import { elementAt, isShown } from './aim.ts';
import { allElements } from './controls.ts';
import { label, refusal, wordsOf } from './errors.ts';
import { focusedElement } from './focus.ts';
import { quote } from './quote.ts';
import type { Target } from './types.ts';

const MAX_CANDIDATES = 8;

export function resolve({ ref, selector, role, name, point }: Target): Element {
  if (ref !== undefined) return elementOf(ref);
  if (selector !== undefined) return theOnly(bySelector(selector), `the selector ${quote(selector)}`);
  if (role !== undefined || name !== undefined) {
    return theOnly(byRoleAndName(role, name), [role, name !== undefined && quote(name)].filter(Boolean).join(' '));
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
    `${matches.length} elements match ${what}: ${shown.join(', ')}${more}`,
    'Use one ref.',
  );
}

export function bySelector(selector: string): Element[] {
  try {
    return queryAllDeep(selector);
  } catch {
    const next = 'Use plain CSS. To match by text, use find, or role and name in act.';
    throw refusal('INVALID_ARGUMENT', `Argument "selector" is not valid CSS: ${quote(selector)}.`, next);
  }
}

/** The items whose text is `wanted`; failing that, those that differ from it only in case. */
export function matchingText<Item>(items: Item[], textOf: (item: Item) => string, wanted: string): Item[] {
  const text = flatten(wanted);
  const loose = items.filter((item) => flatten(textOf(item)).toLowerCase() === text.toLowerCase());
  const exact = loose.filter((item) => flatten(textOf(item)) === text);
  return exact.length > 0 ? exact : loose;
}

/** Only what can be seen, as in an outline. */
export function byRoleAndName(role?: string, name?: string): Element[] {
  const withRole = allElements().filter((element) => (role ? roleOf(element) === role : roleOf(element)));
  const named = name === undefined ? withRole : matchingText(withRole, role ? wordsOf : nameOf, name);
  const shown = named.filter((element) => (element.matches('input, option') ? isOffered(element) : isShown(element)));
  // A cell and the link in it have the same name.
  return shown.length > MAX_CANDIDATES
    ? shown
    : shown.filter((outer) => !shown.some((inner) => inner !== outer && containsDeep(outer, inner)));
}

function isOffered(element: Element): boolean {
  const labels = element instanceof HTMLInputElement ? (element.labels ?? []) : [];
  return [element.closest('select') ?? element, ...labels].some(isShown);
}
