import { firstChild, firstElementChild, lastChild, parentNode, rectOf, scrollHeight, tagOf } from '../dom/native.ts';
import { elementAt, parentOf } from '../dom/tree.ts';

/** After this many siblings in a row that lie below, the rest are taken to lie below too. */
const MAX_MISSES = 100;

export interface Band {
  top: number;
  bottom: number;
}

export function withAncestors(elements: Iterable<Element | null>): Set<Element> {
  const all = new Set<Element>();
  for (const start of elements) {
    for (let element = start; element && !all.has(element); element = parentOf(element)) all.add(element);
  }
  return all;
}

/** Bars and banners that are fixed to the viewport's edges may belong to an element that is far out of view. */
function pinnedElements(): (Element | null)[] {
  return [elementAt(innerWidth / 2, 10), elementAt(innerWidth / 2, innerHeight - 30)];
}

/** Measuring a span costs as much as measuring all that is in it, so one that only wraps another is left to that one. */
function isWrappingSpan(element: Element): boolean {
  const inner = tagOf(element) === 'span' && firstElementChild(element);
  return inner === firstChild(element) && inner === lastChild(element) && inner !== null;
}

/** Tells a walk which elements lie outside all the bands. Those in `wanted`, and their ancestors, never do. */
export function outside(bands: Band[], wanted: Element[]): (element: Element) => boolean {
  const kept = withAncestors([...wanted, ...pinnedElements()]);
  const lowest = Math.max(...bands.map(({ bottom }) => bottom));
  let missed = { parent: null as Node | null, count: 0 };
  return (element) => {
    if (kept.has(element)) return false;
    const parent = parentNode(element);
    if (parent === missed.parent && missed.count >= MAX_MISSES) return true;
    if (isWrappingSpan(element)) return false;
    const { top, height } = rectOf(element);
    // What has no box of its own may hold something that has.
    if (height === 0) return false;
    if (top >= lowest) {
      missed = { parent, count: parent === missed.parent ? missed.count + 1 : 1 };
      return true;
    }
    missed.count = 0;
    const reaches = (bottom: number): boolean => bands.some((band) => top < band.bottom && bottom > band.top);
    return !reaches(top + height) && !reaches(top + scrollHeight(element));
  };
}
