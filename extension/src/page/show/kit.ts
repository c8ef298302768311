import { isShown, surfacesOf } from '../act/aim.ts';
import { label } from '../act/errors.ts';
import { resolve } from '../act/targets.ts';
import { holdsEcho } from '../dom/echoes.ts';
import { frameElements } from '../dom/frames.ts';
import { closestDeep, elementAt, focusedElement, parentOf, queryAllDeep, walk } from '../dom/tree.ts';
import { findSubject, reveal } from '../observe/subject.ts';
import { elementOf, refOf } from '../refs.ts';
import { own } from './own.ts';

const lent = {
  closestDeep,
  elementAt,
  elementOf,
  findSubject,
  focusedElement,
  frameElements,
  holdsEcho,
  isShown,
  label,
  own,
  parentOf,
  queryAllDeep,
  refOf,
  resolve,
  reveal,
  surfacesOf,
  walk,
};

export type Kit = typeof lent & { methods: object };

declare global {
  var tabductKit: Kit | undefined;
}

/**
 * The drawing code is a bundle of its own. A second copy of these functions would have its own refs, so it borrows them
 * through the isolated world's global object, which the page cannot see.
 */
export function lendKit(methods: object): void {
  globalThis.tabductKit = { ...lent, methods };
}
