import { LISTENERS_ANSWER, LISTENERS_QUESTION } from './events.ts';
import { CLICK_TYPES, holdsHandler, jQueryTargets, marksRoot } from './frameworks.ts';

const MAX_SEARCHED = 30_000;
const MAX_ANSWERS = 5000;
/** These are controls already, hold no control, or have a property for each of their fields. */
const PASSED_OVER = new Set(['button', 'form', 'head', 'input', 'pre', 'select', 'textarea']);

// Taken before the page's scripts run, which may have a `Map` or an `Event` of their own.
const { Element, Event, HTMLElement, ShadowRoot, Map: NativeMap, Set: NativeSet } = globalThis;
const { createTreeWalker } = Document.prototype;
const { dispatchEvent } = EventTarget.prototype;
const { prototype: nodeMembers } = Node;
const { SHOW_ELEMENT } = NodeFilter;

/** Tells the page script which elements listen for clicks, which only the page's own world can see. */
export function hookListeners(signal: AbortSignal): void {
  const { apply, get, ownKeys } = Reflect;
  // A form's fields shadow its members, and named images those of the document.
  const parentOf = (element: Element): Element | null => get(nodeMembers, 'parentElement', element);
  const walkerOf = (root: Node): TreeWalker => apply(createTreeWalker, document, [root, SHOW_ELEMENT]);
  /** For each target, the types that each of its listeners was added for since now. */
  const added = new WeakMap<object, Map<unknown, Set<unknown>>>();

  function note(method: string, target: object, type: unknown, listener: unknown): void {
    if (signal.aborted || typeof type !== 'string' || !CLICK_TYPES.includes(type) || !listener) return;
    const listeners = added.get(target) ?? new NativeMap<unknown, Set<unknown>>();
    const types = listeners.get(listener) ?? new NativeSet();
    if (method === 'addEventListener') types.add(type);
    else types.delete(type);
    if (types.size > 0) added.set(target, listeners.set(listener, types));
    else listeners.delete(listener);
  }

  function targetsOf(element: Element): Element[] {
    const keys = ownKeys(element);
    if (keys.some(marksRoot)) return [];
    const ofJQuery = keys.length > 0 ? jQueryTargets(element, keys) : undefined;
    const listens =
      keys.some((key) => holdsHandler(element, key)) ||
      (element instanceof HTMLElement && (element.onclick ?? element.onmousedown) !== null) ||
      // jQuery adds one listener for all its handlers, and knows better what that is for.
      (!ofJQuery && added.get(element)?.size);
    return listens ? [element, ...(ofJQuery ?? [])] : (ofJQuery ?? []);
  }

  function search(root: Element): Set<Element> {
    const found = new NativeSet<Element>();
    const take = (elements: Element[] = []): void => {
      for (const element of elements) if (found.size < MAX_ANSWERS) found.add(element);
    };
    // Handlers further up may be for the elements in here.
    take(jQueryTargets(document, ownKeys(document)));
    for (let above = parentOf(root); above; above = parentOf(above)) take(jQueryTargets(above, ownKeys(above)));
    const walkers = [walkerOf(root)];
    let room = MAX_SEARCHED;
    for (const walker of walkers) {
      for (let node: Node | null = walker.currentNode; node && room-- > 0; node = walker.nextNode()) {
        if (!(node instanceof Element) || PASSED_OVER.has(node.localName)) continue;
        take(targetsOf(node));
        if (node.shadowRoot instanceof ShadowRoot) walkers.push(walkerOf(node.shadowRoot));
      }
    }
    return found;
  }

  function answer(question: Event): void {
    const [root] = question.composedPath();
    if (!(root instanceof Element)) return;
    for (const element of search(root)) {
      apply(dispatchEvent, element, [new Event(LISTENERS_ANSWER, { composed: true })]);
    }
  }

  addEventListener(LISTENERS_QUESTION, (question) => unlessBroken(() => answer(question)), { capture: true, signal });
  const { prototype } = EventTarget;
  for (const method of ['addEventListener', 'removeEventListener'] as const) {
    const native = prototype[method];
    const hooked = new Proxy(native, {
      apply(target, self, args): unknown {
        const result = apply(target, self, args);
        if (self) unlessBroken(() => note(method, self, args[0], args[1]));
        return result;
      },
    });
    // A page that was shared late may have replaced `Proxy`.
    if (typeof hooked !== 'function') return;
    signal.addEventListener('abort', () => prototype[method] === hooked && Reflect.set(prototype, method, native));
    Reflect.set(prototype, method, hooked);
  }
}

function unlessBroken(work: () => void): void {
  try {
    work();
  } catch {
    // The page broke a built-in. It must go on as if nobody listened.
  }
}
