import { append, attempt, each, fits, native, tell } from '../natives.ts';
import type { Patches } from '../patches.ts';
import { CLICK_TYPE, CLOSED_ROOT_QUESTION, LISTENERS_ANSWER, LISTENERS_QUESTION, MISSED_QUESTION } from './events.ts';
import { eachJQueryHandler, holdsHandler, isReactRoot } from './frameworks.ts';

const MAX_SEARCHED = 30_000;
const MAX_ANSWERS = 5000;
/** These are controls already, hold no control, or have a property for each of their fields. */
const PASSED_OVER = /^(button|form|head|input|pre|select|textarea)$/;
const HTML = 'http://www.w3.org/1999/xhtml';
const SHOW_ELEMENT = 1;

interface Added {
  type: string;
  listener: unknown;
}

/** Takes note of a listener from before the hook. With no arguments: there are no more. */
export type Adopt = (target?: object, type?: string, listener?: unknown) => void;

/** The elements under `root`, through open shadow roots. */
function eachElement(root: Node, visit: (element: Element) => void): void {
  const trees: Node[] = [root];
  const own = attempt(() => native.shadowRootOf(root as Element));
  if (own) append(trees, own);
  let room = MAX_SEARCHED;
  each(trees, (tree) => {
    const walker = native.walker(document, tree, SHOW_ELEMENT);
    for (let element = native.nextElement(walker); element && room-- > 0; element = native.nextElement(walker)) {
      visit(element);
      const inner = native.shadowRootOf(element);
      if (inner) append(trees, inner);
    }
  });
}

/**
 * Tells the page script which elements listen for clicks, which only the page's own world can see. Returns the way to
 * make up for coming late.
 */
export function hookListeners(patches: Patches, isLate: boolean): Adopt {
  let hasMissed = isLate;
  /** For each target, the listeners that were added since now. */
  const added = new native.WeakMap<object, Added[]>();
  let answers = 0;

  function note(target: object, type: unknown, listener: unknown, adds: boolean): void {
    if (typeof type !== 'string' || !listener || !fits(CLICK_TYPE, type)) return;
    const kept: Added[] = adds ? [{ type, listener }] : [];
    each(native.lookUp(added, target) ?? [], (one) => {
      if (one.type !== type || one.listener !== listener) append(kept, one);
    });
    native.store(added, target, kept);
  }

  const answer = (owner: Node, selector?: string): unknown =>
    answers++ < MAX_ANSWERS && tell(LISTENERS_ANSWER, selector, owner);

  function examine(element: Element): void {
    const keys = native.ownKeys(element);
    const hasProperty =
      native.namespaceOf(element) === HTML && (native.onclick(element) ?? native.onmousedown(element));
    const hasListener = native.lookUp(added, element)?.length;
    if (!(keys.length > 0 || hasProperty || hasListener)) return;
    if (fits(PASSED_OVER, native.tagOf(element)) || isReactRoot(keys)) return;
    // jQuery adds one listener for all its handlers, and knows better what that is for.
    const hasJQuery = eachJQueryHandler(element, keys, (selector) => answer(element, selector));
    if (hasProperty || (hasListener && !hasJQuery) || holdsHandler(element, keys)) answer(element);
  }

  function search(root: Element): void {
    answers = 0;
    // Handlers further up may be for the elements in here.
    const delegates = (owner: Node): unknown =>
      eachJQueryHandler(owner, native.ownKeys(owner), (selector) => selector && answer(owner, selector));
    delegates(document);
    for (let above = native.parentOf(root); above; above = native.parentOf(above)) delegates(above);
    examine(root);
    eachElement(root, examine);
  }

  /** The window does not see into a closed root, so the question is put to the root itself. */
  const elements = (): Element => Element.prototype;
  patches.wrap(elements, 'attachShadow', (proceed, _args, host) => {
    const root = proceed() as ShadowRoot;
    const searchInside = (): void => {
      answers = 0;
      if (patches.active) attempt(() => eachElement(root, examine));
    };
    attempt(() => native.shadowRootOf(host) ?? native.listen(root, CLOSED_ROOT_QUESTION, searchInside));
    return root;
  });

  patches.listen(MISSED_QUESTION, (question) => hasMissed && native.cancel(question));
  patches.listen(LISTENERS_QUESTION, (question) => attempt(() => search(native.pathOf(question)[0] as Element)), true);
  // By now, the name `EventTarget` may be the page's own.
  const targets = (): EventTarget => {
    let prototype: object = window;
    for (let step = 0; step < 3; step++) prototype = native.prototypeOf(prototype) as object;
    return prototype as EventTarget;
  };
  each(['addEventListener', 'removeEventListener'] as const, (method) => {
    patches.wrap(targets, method, (proceed, args, target) => {
      const result = proceed();
      if (target) attempt(() => note(target, args[0], args[1], method === 'addEventListener'));
      return result;
    });
  });
  return (target, type, listener) => {
    if (target) note(target, type, listener, true);
    else hasMissed = false;
  };
}
