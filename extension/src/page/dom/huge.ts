import { countElements, queryAll, tagOf } from './native.ts';
import { CONTROL_ROLES, roleOf } from './role.ts';
import { knownShadowRoots, LIKELY_HOSTS, shadowRootOf } from './shadow.ts';
import { parentOf, queryAllDeep, shadowRootsIn, walk } from './tree.ts';

/** From here on, a look at every element would keep a step's error waiting for about a second. */
const HUGE = 100_000;
const MAY_BE_CONTROL = 'a, area, button, input, label, option, select, summary, textarea, [role], [contenteditable]';

const isHuge = (): boolean => countElements() > HUGE;

/** Like `queryAllDeep`. On a huge page it enters only the shadow roots of likely hosts, and those that a read has met. */
export function queryTargets(selector: string): Element[] {
  if (!isHuge()) return queryAllDeep(selector);
  for (const host of queryAll(document, LIKELY_HOSTS)) shadowRootOf(host);
  const roots = knownShadowRoots().flatMap((root) => [root, ...shadowRootsIn(root)]);
  return queryAllDeep(selector, document, [...new Set(roots)]);
}

/** On a huge page, a test for the elements that a search for controls of this role need not enter. */
export function awayFromRole(role: string | undefined): ((element: Element) => boolean) | undefined {
  if (!role || !CONTROL_ROLES.has(role) || !isHuge()) return undefined;
  const needed = new Set<Element>();
  // A label can name a field, or stand in for one that is not drawn.
  const controls = queryTargets(MAY_BE_CONTROL).filter((each) => roleOf(each) === role || tagOf(each) === 'label');
  const keep = (element: Element): boolean => {
    needed.add(element);
    return true;
  };
  for (const control of controls) {
    for (let outer = parentOf(control); outer && !needed.has(outer); outer = parentOf(outer)) needed.add(outer);
    walk(control, { enter: keep });
  }
  return (element) => !needed.has(element);
}
