import {
  CLOSED_ROOT_QUESTION,
  LISTENERS_ANSWER,
  LISTENERS_QUESTION,
  MISSED_QUESTION,
} from '../../page-main/listeners/events.ts';
import { attempt } from '../../page-main/natives.ts';
import { matches, queryAll, rectOf } from '../dom/native.ts';
import { perTask } from '../dom/per-task.ts';
import { eachShadowRoot } from '../dom/shadow.ts';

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

/** Puts the question to `at`, and adds what the answers that reach `heardAt` are about. */
function ask(at: EventTarget, question: Event, heardAt: EventTarget, found: Set<Element>): void {
  const hear = (answer: Event): void => {
    answer.stopImmediatePropagation();
    for (const element of listenedFor(answer)) {
      // A list listens for its items.
      const targets = matches(element, LISTS) ? queryAll(element, ':scope > :is(li, tr)') : [element];
      for (const each of targets) found.add(each);
    }
  };
  heardAt.addEventListener(LISTENERS_ANSWER, hear, true);
  EventTarget.prototype.dispatchEvent.call(at, question);
  heardAt.removeEventListener(LISTENERS_ANSWER, hear, true);
}

/** It grows as a walk meets more closed roots. */
const inClosedRoots = perTask(() => {
  const found = new Set<Element>();
  const stop = eachShadowRoot(
    (root) => root.mode === 'closed' && ask(root, new Event(CLOSED_ROOT_QUESTION), root, found),
  );
  queueMicrotask(stop);
  return found;
});

const asked = perTask(() => new Map<Element, Set<Element>>());

export type Listeners = Pick<Set<Element>, 'has'>;

/** The elements under `root` that a script listens on for clicks, as far as the page's own world can tell. */
export function listenersUnder(root: Element): Listeners {
  const known = asked().get(root);
  const found = known ?? new Set<Element>();
  if (!known) ask(root, new Event(LISTENERS_QUESTION, { composed: true }), window, found);
  asked().set(root, found);
  const closed = inClosedRoots();
  return { has: (element) => found.has(element) || closed.has(element) };
}

export const missedListeners = (_params: null): boolean =>
  !dispatchEvent(new Event(MISSED_QUESTION, { cancelable: true }));

/** Whether an element that listens is small enough to be what a person clicks. */
export function isOneTarget(element: Element): boolean {
  const parts = queryAll(element, '*').length;
  return parts === 0 || (parts <= MAX_PARTS && rectOf(element).height <= MAX_HEIGHT);
}
