import type { Box } from '../dom/frames.ts';
import { rectOf } from '../dom/native.ts';

export function boxOf(element: Element): Box {
  const { x, y, width, height } = rectOf(element);
  return { x, y, width, height };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function viewportBox(): Box {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}
