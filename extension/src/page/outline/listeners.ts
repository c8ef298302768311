import { LISTENERS_ANSWER, LISTENERS_QUESTION, MISSED_QUESTION } from '../../page-main/listeners/events.ts';
import { attempt } from '../../page-main/natives.ts';
import { matches, queryAll, rectOf } from '../dom/native.ts';
import { perTask } from '../dom/per-task.ts';

/** What is larger than this listens on behalf of what is in it, or to close a menu. */
const MAX_HEIGHT = 300;
const MAX_PARTS = 60;
const LISTS = 'ul, ol, tbody';

/** The elements that an answer is about. */
function listenedFor(answer: Event): Element[] {
  const [owner] = answer.composedPath();
  const selector: unknown = answer instanceof CustomEvent && answer.detail;
  if (!selector || typeof selector !== 'string') return owner instanceof Element ? [owner] : [];
  if (!(owner instanceof Element || owner instanceof Document)) return [];
  // jQuery has selectors of its own, such as `:visible`.
  return attempt(() => [...queryAll(owner, selector.replace(/^\s*>/, ':scope >'))]) ?? [];
}

const asked = perTask(() => new Map<Element, Set<Element>>());

/** The elements under `root` that a script listens on for clicks, as far as the page's own world can tell. */
export function listenersUnder(root: Element): Set<Element> {
  const known = asked().get(root);
  if (known) return known;
  const found = new Set<Element>();
  const hear = (answer: Event): void => {
    answer.stopImmediatePropagation();
    for (const element of listenedFor(answer)) {
      // A list listens for its items.
      for (const each of matches(element, LISTS) ? queryAll(element, ':scope > :is(li, tr)') : [element])
        found.add(each);
    }
  };
  addEventListener(LISTENERS_ANSWER, hear, true);
  EventTarget.prototype.dispatchEvent.call(root, new Event(LISTENERS_QUESTION, { composed: true }));
  removeEventListener(LISTENERS_ANSWER, hear, true);
  asked().set(root, found);
  return found;
}

export const missedListeners = (_params: null): boolean =>
  !dispatchEvent(new Event(MISSED_QUESTION, { cancelable: true }));

/** Whether an element that listens is small enough to be what a person clicks. */
export function isOneTarget(element: Element): boolean {
  const parts = queryAll(element, '*').length;
  return parts === 0 || (parts <= MAX_PARTS && rectOf(element).height <= MAX_HEIGHT);
}
