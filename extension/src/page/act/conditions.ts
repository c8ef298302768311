import { matchesOf } from '../dom/selector.ts';
import { elementsNamed, hasText } from '../outline/find-targets.ts';
import { liveElementOf } from '../refs.ts';
import { isShown } from './aim.ts';
import { label } from './errors.ts';
import type { Target } from './types.ts';

/** What matches and can be seen now: a label for an element, an empty one for text, or null. */
export function sight({ text = '', ...target }: Target & { text?: string }): string | null {
  const elements = elementsOf(target);
  if (!elements) return hasText(text) ? '' : null;
  const found = elements.find((each) => isShown(each) && (!text.trim() || hasText(text, each)));
  return found ? label(found) : null;
}

function elementsOf({ ref, selector, role, name }: Target): Element[] | undefined {
  if (selector !== undefined) return matchesOf(selector);
  if (role !== undefined || name !== undefined) return elementsNamed({ role, name });
  return ref === undefined ? undefined : [liveElementOf(ref) ?? []].flat();
}
