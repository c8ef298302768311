import { ToolError } from '../../../protocol/errors.ts';
import { isConnected } from './dom/native.ts';

let refsByElement = new WeakMap<Element, string>();
const elementsByRef = new Map<string, WeakRef<Element>>();
let prefix = '';
let next = 1;

export function configureRefs(refPrefix: string, firstRef: number): void {
  // A worker that restarted names the frame anew, and the old refs would lead to another frame.
  if (refPrefix !== prefix) {
    refsByElement = new WeakMap();
    elementsByRef.clear();
  }
  prefix = refPrefix;
  next = Math.max(next, firstRef);
}

export function nextRefNumber(): number {
  return next;
}

/** The same for as long as the element lives. */
export function refOf(element: Element): string {
  let ref = refsByElement.get(element);
  if (!ref) {
    ref = `${prefix}e${next++}`;
    refsByElement.set(element, ref);
    elementsByRef.set(ref, new WeakRef(element));
  }
  return ref;
}

export function liveElementOf(ref: string): Element | undefined {
  const element = elementsByRef.get(ref)?.deref();
  return element && isConnected(element) ? element : undefined;
}

export function elementOf(ref: string): Element {
  const element = liveElementOf(ref);
  if (element) return element;
  throw new ToolError(
    'STALE_REF',
    `${JSON.stringify(ref)} is not in this page, or no longer.`,
    'Take a new outline and use its refs.',
  );
}
