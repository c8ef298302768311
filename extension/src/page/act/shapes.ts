import type { Point } from './types.ts';

/** Points along an SVG shape's line. A curve or a frame may be drawn nowhere else in its box. */
export function* pointsOnStroke(element: Element, fractions: number[]): Generator<Point> {
  if (!(element instanceof SVGGeometryElement)) return;
  const toViewport = element.getScreenCTM() ?? undefined;
  for (const fraction of fractions) {
    const { x, y } = element.getPointAtLength(element.getTotalLength() * fraction).matrixTransform(toViewport);
    yield { x, y };
  }
}

/** The pointer passes through a shape that has no fill, and meets the rest of its drawing. */
export function showsThrough(shape: Element, hit: Element): boolean {
  if (!(shape instanceof SVGGeometryElement) || getComputedStyle(shape).fill !== 'none') return false;
  return shape.ownerSVGElement?.contains(hit) ?? false;
}
