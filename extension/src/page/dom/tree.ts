import { ToolError } from '../../../../protocol/errors.ts';
import { own as drawn } from '../show/own.ts';
import {
  firstChild,
  fromDocument,
  isElement,
  isText,
  nextSibling,
  nodeType,
  parentNode,
  queryAll,
  rootOf,
  type Scope,
  tagOf,
} from './native.ts';
import { perTask } from './per-task.ts';
import { shadowRootOf } from './shadow.ts';

export interface Visitor {
  /** Returns whether to visit the element's children. `leave` follows only if so. */
  enter(element: Element, tag: string): boolean;
  leave?(element: Element): void;
  text?(node: Text): void;
  /** Once true, no further node is visited. Open elements are still left. */
  done?: boolean;
}

const MAX_WALK_MS = 2000;

/** Call the result for each node. It turns true once a walk has held up the page for too long. */
export function timeLimit(): () => boolean {
  const end = performance.now() + MAX_WALK_MS;
  let calls = 0;
  return () => ++calls % 256 === 0 && performance.now() > end;
}

interface Level {
  parent: Element | undefined;
  next: Node | null;
  /** What a slot still has to show, last first. Such nodes are not each other's siblings. */
  assigned: Node[] | undefined;
}

function levelUnder(element: Element, tag: string): Level {
  if (tag === 'slot' && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes().reverse();
    const next = assigned.pop();
    if (next) return { parent: element, next, assigned };
  }
  return { parent: element, next: firstChild(shadowRootOf(element, tag) ?? element), assigned: undefined };
}

/** Visits `root` and what is under it as it is drawn: through shadow roots and slots, at any depth. */
export function walk(root: Node, visitor: Visitor): void {
  const above: Level[] = [];
  let level: Level | undefined = { parent: undefined, next: root, assigned: [] };
  while (level) {
    const node: Node | null = visitor.done ? null : level.next;
    if (!node) {
      if (level.parent) visitor.leave?.(level.parent);
      level = above.pop();
      continue;
    }
    level.next = level.assigned ? (level.assigned.pop() ?? null) : nextSibling(node);
    const type = nodeType(node);
    // Guards would ask Chrome for the type twice, in the hottest loop there is.
    if (type === Node.TEXT_NODE) visitor.text?.(node as Text);
    else if (type === Node.ELEMENT_NODE && node !== drawn.host) {
      const element = node as Element;
      const tag = tagOf(element);
      if (visitor.enter(element, tag)) {
        above.push(level);
        level = levelUnder(element, tag);
      }
    }
  }
}

/** `assignedSlot` keeps quiet about closed roots. */
function slotOf(node: Node, root: ShadowRoot): Element | undefined {
  const open = isElement(node) || isText(node) ? node.assignedSlot : null;
  if (open instanceof HTMLSlotElement) return open;
  return [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node));
}

/** A step goes through the ancestors of its target many times, and asking for a closed root is slow. */
const plainParents = perTask(() => new Set<Element>());

/** The parent as drawn: a slot, a shadow host or the plain parent. */
export function parentOf(node: Node): Element | null {
  const parent = parentNode(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!parent || !isElement(parent)) return null;
  if (plainParents().has(parent)) return parent;
  const root = shadowRootOf(parent);
  if (!root) plainParents().add(parent);
  return (root && slotOf(node, root)) ?? parent;
}

/** The first of `node` and its ancestors, as drawn, that passes the test. */
export function closestDeep(node: Node, test: (element: Element) => boolean): Element | undefined {
  for (let element = isElement(node) ? node : parentOf(node); element; element = parentOf(element)) {
    if (test(element)) return element;
  }
  return undefined;
}

/** True also for the ancestor itself. */
export function containsDeep(ancestor: Element, node: Node): boolean {
  return closestDeep(node, (element) => element === ancestor) !== undefined;
}

/** Every shadow root under `scope`, outer ones first. */
export function shadowRootsIn(scope: Scope = document): ShadowRoot[] {
  const own = scope instanceof Element && shadowRootOf(scope);
  const roots = own ? [own] : [];
  const search = (tree: Scope): void => {
    const elements = queryAll(tree, '*');
    for (let index = 0, element = elements[0]; element; element = elements[++index]) {
      const root = shadowRootOf(element);
      if (root) roots.push(root);
    }
  };
  search(scope);
  for (const root of roots) search(root);
  return roots;
}

/** Matches within each tree under `scope`: the document's first, then each shadow tree's. */
export function queryAllDeep(selector: string, scope: Scope = document, roots?: ShadowRoot[]): Element[] {
  try {
    queryAll(new DocumentFragment(), selector);
  } catch {
    const message = `selector ${JSON.stringify(selector)} is not valid CSS.`;
    throw new ToolError('INVALID_ARGUMENT', message, 'Correct it, or use a ref from an outline or from find.');
  }
  return [scope, ...(roots ?? shadowRootsIn(scope))].flatMap((tree) =>
    [...queryAll(tree, selector)].filter((each) => each !== drawn.host),
  );
}

function innermost(outer: Element | null, within: (root: ShadowRoot) => Element | null): Element | null {
  let element = outer;
  while (element) {
    const root = shadowRootOf(element);
    const inner = root && within(root);
    if (!inner || rootOf(inner) !== root) break;
    element = inner;
  }
  return element;
}

/** The page's topmost element at a point of this document's viewport. */
export function elementAt(x: number, y: number): Element | null {
  const within = (root: Document | ShadowRoot): Element | null => {
    const { elementFromPoint, elementsFromPoint } = root instanceof ShadowRoot ? root : Document.prototype;
    const top = elementFromPoint.call(root, x, y);
    return top === drawn.host ? (elementsFromPoint.call(root, x, y).find((each) => each !== top) ?? null) : top;
  };
  return innermost(within(document), within);
}

export function focusedElement(): Element | null {
  return innermost(fromDocument('activeElement'), (root) => root.activeElement);
}
