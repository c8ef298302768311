import { own } from '../show/own.ts';
import { countElements, firstChild, matches, openShadowRoot, tagOf } from './native.ts';
import { perTask } from './per-task.ts';

/** Besides custom elements, only these can have a shadow root (DOM, "valid shadow host name"). */
const HOST_TAGS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);
const MANY_SPANS = 3000;
/** Custom elements, and the others that a script is likely to have picked as a host. */
export const LIKELY_HOSTS = `:not(${[...HOST_TAGS].join()}), :empty, [id]`;

const seenRoots = new WeakSet<ShadowRoot>();
const knownRoots = new Set<WeakRef<ShadowRoot>>();
const rootListeners = new Set<(root: ShadowRoot) => void>();
export const hasManySpans = perTask(() => countElements('span') > MANY_SPANS);
const hasCode = perTask(() => countElements('pre') + countElements('code') > 0);
let rootsMet = 0;

/** Only ever grows. */
export const shadowRootsMet = (): number => rootsMet;

/**
 * Asking Chrome for a closed root costs as much as the rest of reading an element, and highlighted code is mostly
 * spans. Among thousands of spans, those in code that have content of their own and no id are not asked.
 */
function isCodeSpan(element: Element): boolean {
  return hasManySpans() && hasCode() && matches(element, ':is(pre, code) :not([id])') && firstChild(element) !== null;
}

function closedShadowRoot(element: Element, tag: string): ShadowRoot | null {
  if (!(element instanceof HTMLElement) || (tag === 'span' && isCodeSpan(element))) return null;
  return chrome.dom.openOrClosedShadowRoot(element);
}

/** Open or closed. */
export function shadowRootOf(element: Element, tag: string = tagOf(element)): ShadowRoot | null {
  if ((!HOST_TAGS.has(tag) && !tag.includes('-')) || element === own.host) return null;
  const root = openShadowRoot(element) ?? closedShadowRoot(element, tag);
  if (root && !seenRoots.has(root)) {
    seenRoots.add(root);
    rootsMet++;
    knownRoots.add(new WeakRef(root));
    for (const listener of rootListeners) listener(root);
  }
  return root;
}

/** The shadow roots in the page that some read has met. Costs no walk. */
export function knownShadowRoots(): ShadowRoot[] {
  const roots: ShadowRoot[] = [];
  for (const known of knownRoots) {
    const root = known.deref();
    if (!root) knownRoots.delete(known);
    else if (root.isConnected) roots.push(root);
  }
  return roots;
}

/** Calls back for each shadow root that a read has met or meets later. Returns the way to stop. */
export function eachShadowRoot(visit: (root: ShadowRoot) => void): () => void {
  for (const root of knownShadowRoots()) visit(root);
  rootListeners.add(visit);
  return () => void rootListeners.delete(visit);
}

/** Observes the document and each shadow root that a read has met or meets later. Returns the way to stop. */
export function observeDeep(observer: MutationObserver, options: MutationObserverInit): () => void {
  const observe = (root: Node): void => observer.observe(root, { ...options, subtree: true });
  observe(document);
  const stop = eachShadowRoot(observe);
  return () => {
    stop();
    observer.disconnect();
  };
}
