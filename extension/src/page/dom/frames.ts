import { liveElementOf, refOf } from '../refs.ts';
import { checkVisibility, countElements, rectOf } from './native.ts';
import { closestDeep, queryAllDeep } from './tree.ts';

export const FRAME_SELECTOR = 'iframe, frame, object, embed';
const GREETING = 'tabduct-frame:';
const GREETING_WAIT_MS = 500;
const MAX_GREETINGS = 20;
const QUICK_TO_SEARCH = 200;

/** In CSS pixels of a viewport. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** How a document's parent can tell which of its elements holds it. */
export interface FrameIdentity {
  /** The place among the parent's `window.frames`, or -1: frames in shadow roots are not among them. */
  index: number;
  siblings: number;
  /** What the parent has posted to this frame. */
  greetings: string[];
  /** False when the document is known to have no frame element of its own. */
  mayHoldFrames: boolean;
}

export interface FrameElement {
  ref: string;
  index: number;
  siblings: number;
  greeting: string;
  /** Where the frame's own viewport lies. */
  box: Box;
  /** The length here of one of the frame's own pixels. */
  scale: { x: number; y: number };
  /** The frame is turned or mirrored, so `box` only encloses it. */
  distorted: boolean;
  rendered: boolean;
}

const greetingsSent = new WeakMap<Element, string>();
const greetingsHeard: string[] = [];
let onGreeting: (() => void) | undefined;

function hear(event: MessageEvent): void {
  if (event.source !== parent || typeof event.data !== 'string' || !event.data.startsWith(GREETING)) return;
  event.stopImmediatePropagation();
  if (greetingsHeard.length < MAX_GREETINGS) greetingsHeard.push(event.data.slice(0, 100));
  onGreeting?.();
}

function indexAmong(holder: Window, frame: Window | null): number {
  for (let index = 0; index < holder.length; index++) if (holder[index] === frame) return index;
  return -1;
}

export async function frameIdentity({ awaitGreeting }: { awaitGreeting: boolean }): Promise<FrameIdentity> {
  const index = indexAmong(parent, window);
  if (index < 0) addEventListener('message', hear, true);
  if (awaitGreeting && greetingsHeard.length === 0) {
    await new Promise<void>((resolve) => {
      onGreeting = resolve;
      setTimeout(resolve, GREETING_WAIT_MS);
    });
  }
  const mayHoldFrames = countElements() > QUICK_TO_SEARCH || queryAllDeep(FRAME_SELECTOR).length > 0;
  return { index, siblings: parent.length, greetings: greetingsHeard, mayHoldFrames };
}

function windowOf(element: Element): Window | null {
  const holdsWindow =
    element instanceof HTMLIFrameElement || element instanceof HTMLFrameElement || element instanceof HTMLObjectElement;
  return holdsWindow ? element.contentWindow : null;
}

function isDistorted(element: Element): boolean {
  const { transform, rotate } = getComputedStyle(element);
  const { a, b, c, d, is2D } = new DOMMatrix(transform);
  return !is2D || b !== 0 || c !== 0 || a < 0 || d < 0 || rotate !== 'none';
}

function placeOf(element: Element): Pick<FrameElement, 'box' | 'scale' | 'distorted'> {
  const rect = rectOf(element);
  const style = getComputedStyle(element);
  const edge = (side: string): number =>
    Number.parseFloat(style.getPropertyValue(`border-${side}-width`)) +
    Number.parseFloat(style.getPropertyValue(`padding-${side}`));
  const ratio = (drawn: number, laidOut: number): number =>
    Math.abs(drawn - laidOut) < 1 ? 1 : drawn / (laidOut || 1);
  const scale =
    element instanceof HTMLElement
      ? { x: ratio(rect.width, element.offsetWidth), y: ratio(rect.height, element.offsetHeight) }
      : { x: 1, y: 1 };
  const box = {
    x: rect.x + edge('left') * scale.x,
    y: rect.y + edge('top') * scale.y,
    width: Math.max(0, rect.width - (edge('left') + edge('right')) * scale.x),
    height: Math.max(0, rect.height - (edge('top') + edge('bottom')) * scale.y),
  };
  return { box, scale, distorted: closestDeep(element, isDistorted) !== undefined };
}

/** Posting from parent to child, and not the other way, keeps the parent's scripts from learning the greeting. */
function greetingFor(element: Element): string {
  const greeting = greetingsSent.get(element) ?? GREETING + crypto.getRandomValues(new Uint32Array(3)).join('-');
  greetingsSent.set(element, greeting);
  return greeting;
}

/** Describes the frame elements that `refs` name, or all of them. */
export function frameElements({ greet, refs }: { greet: boolean; refs?: string[] }): FrameElement[] {
  const elements = refs ? refs.flatMap((ref) => liveElementOf(ref) ?? []) : queryAllDeep(FRAME_SELECTOR);
  const indexes = new Map<unknown, number>(Array.from({ length: window.length }, (_, index) => [window[index], index]));
  return elements.map((element) => {
    const frame = windowOf(element);
    const index = indexes.get(frame) ?? -1;
    const greeting = greetingFor(element);
    if (greet && index < 0) frame?.postMessage(greeting, '*');
    const rendered = checkVisibility(element, { visibilityProperty: true });
    return { ref: refOf(element), index, siblings: window.length, greeting, rendered, ...placeOf(element) };
  });
}
