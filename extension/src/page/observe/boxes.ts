import type { Box } from '../dom/frames.ts';
import { rectOf } from '../dom/native.ts';

export function boxOf(element: Element): Box {
  const { x, y, width, height } = rectOf(element);
  return { x, y, width, height };
}

/** The smallest box round an element and what `holders` hold, which can run out of their own boxes. */
export function boxWithContents(element: Element, holders: Element[]): Box {
  const contents = holders.flatMap((holder) => {
    const range = new Range();
    range.selectNodeContents(holder);
    return [...range.getClientRects()];
  });
  const boxes = [boxOf(element), ...contents].filter(({ width, height }) => width > 0 || height > 0);
  if (boxes.length === 0) return boxOf(element);
  const least = (value: (box: Box) => number): number => boxes.map(value).reduce((a, b) => Math.min(a, b));
  const [x, y] = [least((box) => box.x), least((box) => box.y)];
  return { x, y, width: -least((box) => x - box.x - box.width), height: -least((box) => y - box.y - box.height) };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function viewportBox(): Box {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}
