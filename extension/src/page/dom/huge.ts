import { countElements, queryAll } from './native.ts';
import { knownShadowRoots, LIKELY_HOSTS, shadowRootOf } from './shadow.ts';
import { queryAllDeep, shadowRootsIn } from './tree.ts';

/** From here on, a look at every element would keep a step's error waiting for about a second. */
const HUGE = 100_000;

export const isHuge = (): boolean => countElements() > HUGE;

/** The shadow roots that a step's target is sought in. On a huge page: those of likely hosts, and those that a read has met. */
export function rootsForTargets(): ShadowRoot[] {
  if (!isHuge()) return shadowRootsIn();
  for (const host of queryAll(document, LIKELY_HOSTS)) shadowRootOf(host);
  return [...new Set(knownShadowRoots().flatMap((root) => [root, ...shadowRootsIn(root)]))];
}

export const queryTargets = (selector: string): Element[] => queryAllDeep(selector, document, rootsForTargets());
