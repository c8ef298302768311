import { rectOf } from '../dom/native.ts';
import { type Aim, elementAt } from './aim.ts';
import type { Point } from './types.ts';

/** Where a frame's own viewport begins, in the viewport round it. */
function cornerOf(frame: Element): Point {
  const { x, y } = rectOf(frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: x + frame.clientLeft + Number.parseFloat(paddingLeft),
    y: y + frame.clientTop + Number.parseFloat(paddingTop),
  };
}

/** The window in a frame of this origin. `instanceof` does not hold for another document's elements. */
function windowIn(element: Element): Window | undefined {
  return /^i?frame$/.test(element.localName) ? Reflect.get(element, 'contentDocument')?.defaultView : undefined;
}

/**
 * What lies at a point of this viewport, or beyond its edge, in any document that this one can reach. The point that
 * comes back is in that document's viewport.
 */
export function aimAcrossFrames(start: Point): Aim {
  let [view, point]: [Window, Point] = [window, start];
  for (let frame = view.frameElement; frame; frame = view.frameElement) {
    const corner = cornerOf(frame);
    [view, point] = [view.parent, { x: point.x + corner.x, y: point.y + corner.y }];
  }
  for (;;) {
    const hit = (view === window ? elementAt(point) : view.document.elementFromPoint(point.x, point.y)) ?? undefined;
    const inner = hit && windowIn(hit);
    if (!hit || !inner) return { hit: hit ?? view.document.documentElement, point };
    const corner = cornerOf(hit);
    [view, point] = [inner, { x: point.x - corner.x, y: point.y - corner.y }];
  }
}
