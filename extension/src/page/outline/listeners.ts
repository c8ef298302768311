import { LISTENERS_ANSWER, LISTENERS_QUESTION } from '../../page-main/listeners/events.ts';
import { matches, queryAll, rectOf } from '../dom/native.ts';
import { perTask } from '../dom/per-task.ts';

/** What is larger than this listens on behalf of what is in it, or to close a menu. */
const MAX_HEIGHT = 300;
const MAX_PARTS = 60;
const LISTS = 'ul, ol, tbody';

const asked = perTask(() => new Map<Element, Set<Element>>());

/** The elements under `root` that a script listens on for clicks, as far as the page's own world can tell. */
export function listenersUnder(root: Element): Set<Element> {
  const known = asked().get(root);
  if (known) return known;
  const found = new Set<Element>();
  const hear = (answer: Event): void => {
    const [element] = answer.composedPath();
    answer.stopImmediatePropagation();
    if (!(element instanceof Element)) return;
    // A list listens for its items.
    for (const each of matches(element, LISTS) ? queryAll(element, ':scope > :is(li, tr)') : [element]) found.add(each);
  };
  addEventListener(LISTENERS_ANSWER, hear, true);
  EventTarget.prototype.dispatchEvent.call(root, new Event(LISTENERS_QUESTION, { composed: true }));
  removeEventListener(LISTENERS_ANSWER, hear, true);
  asked().set(root, found);
  return found;
}

/** Whether an element that listens is small enough to be what a person clicks. */
export function isOneTarget(element: Element): boolean {
  const parts = queryAll(element, '*').length;
  return parts === 0 || (parts <= MAX_PARTS && rectOf(element).height <= MAX_HEIGHT);
}
