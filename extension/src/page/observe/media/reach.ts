import type { Box } from '../../dom/frames.ts';
import { clientHeight, clientWidth, fromDocument, scrollHeight, scrollWidth } from '../../dom/native.ts';
import { closestDeep } from '../../dom/tree.ts';
import { boxOf } from '../boxes.ts';

// Chrome gives no box for what CSS draws, so each of these is a box that surely holds it.

const SIDES = ['top', 'right', 'bottom', 'left'] as const;

const pixels = (value: string): number => Number.parseFloat(value) || 0;

export function grown({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export function pageBox(): Box {
  const root = fromDocument('scrollingElement') ?? fromDocument('documentElement');
  const [width, height] = [Math.max(scrollWidth(root), innerWidth), Math.max(scrollHeight(root), innerHeight)];
  return { x: -scrollX, y: -scrollY, width, height };
}

/** The background of the root or the body is spread over the whole page. */
export function paintsCanvas(element: Element): boolean {
  return element === fromDocument('documentElement') || element === fromDocument('body');
}

/** Where an element's own background, border, fill or filter can be. */
export function reachOf(element: Element): Box {
  if (paintsCanvas(element)) return pageBox();
  const { filter, borderImageOutset, borderWidth } = getComputedStyle(element);
  if (element instanceof SVGElement) return boxOf(element.ownerSVGElement ?? element);
  const box = boxOf(element);
  // By default a filter's region is a tenth larger on each side.
  if (filter.includes('url(')) return grown(box, Math.max(box.width, box.height) / 10);
  const border = Math.max(...borderWidth.split(' ').map(pixels));
  const outsets = borderImageOutset.split(' ').map((each) => pixels(each) * (each.endsWith('px') ? 1 : border));
  return grown(box, Math.max(...outsets));
}

/** The element that a pseudo-element is laid out in. Undefined: the page itself. */
function containerOf(element: Element, position: string): Element | undefined {
  if (position === 'fixed') return undefined;
  const holds = (each: Element): boolean => {
    const style = getComputedStyle(each);
    if (style.display === 'contents') return false;
    return position === 'absolute' ? style.position !== 'static' : style.display !== 'inline';
  };
  return closestDeep(element, holds);
}

/** How far a pseudo-element can stick out of its container, in the container's own pixels. */
function spillOf(style: CSSStyleDeclaration, container: Element): number {
  const [width, height] = [pixels(style.width), pixels(style.height)];
  const shifts = SIDES.map((side) => {
    const [inset, margin] = [pixels(style[side]), pixels(style.getPropertyValue(`margin-${side}`))];
    return style.position === 'absolute' ? -inset - margin : Math.abs(inset) - Math.min(margin, 0);
  });
  const overflows = [
    scrollWidth(container) - clientWidth(container),
    scrollHeight(container) - clientHeight(container),
  ];
  const { a, b, c, d, e, f } = new DOMMatrix(style.transform);
  const turn = Math.max(Math.abs(a - 1) + Math.abs(c), Math.abs(b) + Math.abs(d - 1));
  return Math.max(0, ...shifts, ...overflows) + Math.hypot(e, f) + turn * Math.max(width, height);
}

export function pseudoReachOf(element: Element, pseudo: string): Box {
  const style = getComputedStyle(element, pseudo);
  const container = containerOf(element, style.position);
  const isMoved = [style.translate, style.rotate, style.scale, style.offsetPath].some((value) => value !== 'none');
  // Chrome leaves a percentage unresolved where the pseudo-element has no box.
  if (!container || isMoved || pseudo === '::backdrop' || style.transform.includes('%')) return pageBox();
  const box = boxOf(container);
  const scale = container instanceof HTMLElement ? Math.max(1, box.width / (container.offsetWidth || 1)) : 1;
  const spill = spillOf(style, container) * scale;
  if (pseudo !== '::marker') return grown(box, spill);
  // A marker hangs beside its item, half a letter or so away.
  const hang = (pixels(style.width) + pixels(style.fontSize)) * scale;
  return grown({ ...box, x: box.x - hang, width: box.width + 2 * hang }, spill);
}
