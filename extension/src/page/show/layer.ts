import type { Box } from '../dom/frames.ts';
import { fromDocument, matches, parentNode } from '../dom/native.ts';
import { kit } from './borrowed.ts';
import { STYLE } from './style.ts';

/** About the time that a person needs to notice a change and hold back a click. */
const LINGER_MS = 500;
/** Written by ui/theme/choice.ts. */
const THEME_KEY = 'theme.v1';
const INPUT_EVENTS = 'click contextmenu dblclick keydown keyup mousedown mouseup pointerdown pointerup focusin';

/** Text goes in as text nodes, never as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = htmlElement(tag) as HTMLElementTagNameMap[Tag];
  made.className = className;
  made.append(...children);
  return made;
}

function htmlElement(tag: string): HTMLElement {
  return Document.prototype.createElementNS.call(document, 'http://www.w3.org/1999/xhtml', tag) as HTMLElement;
}

// The name is random, so that no selector means it and the page cannot define it beforehand.
const host = htmlElement(`tabduct-${crypto.getRandomValues(new Uint32Array(1))[0]}`);
const layer = element('div', 'layer');
const placers = new Set<() => void>();
let animationFrame = 0;

function setUp(): void {
  kit.own.host = host;
  const root = host.attachShadow({ mode: 'closed' });
  // No Content Security Policy applies to a constructed sheet.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  layer.popover = 'manual';
  root.append(layer);
  // The page would take these for a click outside its open menu, or for its shortcuts.
  for (const type of INPUT_EVENTS.split(' ')) root.addEventListener(type, (event) => event.stopPropagation());
  // The focus stays in the field that the user is filling in.
  root.addEventListener('mousedown', (event) => event.preventDefault());
}

async function takeTheme(): Promise<void> {
  layer.dataset.theme = String((await chrome.storage.local.get(THEME_KEY))[THEME_KEY]);
}

/** Outside a modal dialog everything is inert, even what lies above it. */
function container(): Element | null {
  const corner = kit.elementAt(1, 1);
  const modal = corner && kit.closestDeep(corner, (each) => matches(each, 'dialog:modal'));
  return modal ?? fromDocument('documentElement');
}

function update(): void {
  cancelAnimationFrame(animationFrame);
  if (placers.size === 0) {
    host.remove();
    return;
  }
  const parent = container();
  if (parent && parentNode(host) !== parent) Element.prototype.append.call(parent, host);
  if (host.isConnected && !layer.matches(':popover-open')) layer.showPopover();
  // The page's own `zoom` would multiply every length here.
  if (Math.abs(layer.currentCSSZoom - 1) > 0.001)
    layer.style.zoom = String(Number(layer.style.zoom || 1) / layer.currentCSSZoom);
  for (const place of placers) place();
  animationFrame = requestAnimationFrame(update);
}

/** Shows `nodes` above the page until `until` aborts, and calls `place` for every frame meanwhile. */
export function draw(nodes: Element[], place: () => void, until: AbortSignal): void {
  if (until.aborted) return;
  if (!kit.own.host) setUp();
  if (placers.size === 0) void takeTheme();
  layer.append(...nodes);
  placers.add(place);
  until.addEventListener('abort', () => {
    for (const node of nodes) node.remove();
    placers.delete(place);
    update();
  });
  // Shown again, it lies above the popovers that the page has opened since.
  if (layer.matches(':popover-open:not(:focus-within)')) layer.hidePopover();
  update();
}

/**
 * For a node that takes clicks. An agent chooses when it goes, so a click that was meant for it would press whatever
 * lies below. If it goes from under the pointer, a clear sheet takes its place for a moment. Call this before `draw`.
 */
export function lingerAfter(node: HTMLElement, until: AbortSignal): void {
  until.addEventListener('abort', () => {
    if (!node.matches(':hover')) return;
    const [sheet, over] = [element('div', 'lingering'), new AbortController()];
    cover(sheet, node.getBoundingClientRect());
    draw([sheet], () => {}, over.signal);
    kit.own.cleared = new Promise((resolve) => setTimeout(() => resolve(over.abort()), LINGER_MS));
  });
}

/** Draws for one request: until `start` gives the answer, or the request is cancelled. */
export function standing<T>(
  cancelled: AbortSignal,
  start: (answer: (value: T) => void, until: AbortSignal) => void,
): Promise<T> {
  const answered = new AbortController();
  return new Promise<T>((resolve, reject) => {
    cancelled.addEventListener('abort', () => reject(cancelled.reason));
    start(resolve, AbortSignal.any([cancelled, answered.signal]));
  }).finally(() => answered.abort());
}

export function cover({ style }: HTMLElement, { x, y, width, height }: Box): void {
  Object.assign(style, { translate: `${x}px ${y}px`, width: `${width}px`, height: `${height}px` });
}

/** Puts the node's corner at the point, or as near as keeps it in view. */
export function putInView(node: HTMLElement, x: number, y: number, margin: number = 2): void {
  const within = (at: number, room: number): number => Math.round(Math.max(margin, Math.min(at, room - margin)));
  const [left, top] = [
    within(x, layer.clientWidth - node.offsetWidth),
    within(y, layer.clientHeight - node.offsetHeight),
  ];
  node.style.translate = `${left}px ${top}px`;
}
