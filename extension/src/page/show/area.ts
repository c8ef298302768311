import { type Box, FRAME_SELECTOR } from '../dom/frames.ts';
import { matches } from '../dom/native.ts';
import { boxOf, overlaps } from '../observe/boxes.ts';
import { kit } from './borrowed.ts';
import { selectorOf } from './selector.ts';

/** How much of an element has to lie in the area, since nobody drags exactly. */
const ENOUGH = 0.7;

export interface PickedElement {
  ref: string;
  /** As an outline would show it. */
  label: string;
  selector?: string;
}

export interface InArea {
  elements: PickedElement[];
  total: number;
  /** The frames that the area reaches into, each with the area in its own viewport. */
  frames: { ref: string; area: Box }[];
}

function isMostlyIn(box: Box, area: Box): boolean {
  const part = (at: 'x' | 'y', side: 'width' | 'height'): number =>
    (Math.min(box[at] + box[side], area[at] + area[side]) - Math.max(box[at], area[at])) / box[side];
  return overlaps(box, area) && part('x', 'width') * part('y', 'height') >= ENOUGH;
}

/** The outermost elements in the area. A heading's box is as wide as the page, so its words count as well. */
function search(area: Box): { found: Element[]; frames: Element[] } {
  const [found, frames, range] = [new Set<Element>(), new Set<Element>(), new Range()];
  kit.walk(document.documentElement, {
    enter(element): boolean {
      const box = boxOf(element);
      if (!overlaps(box, area) || !kit.isShown(element) || matches(element, 'html, body')) return true;
      if (matches(element, FRAME_SELECTOR)) frames.add(element);
      else if (isMostlyIn(box, area)) found.add(element);
      return !found.has(element);
    },
    text(node): void {
      range.selectNode(node);
      const parent = [...range.getClientRects()].some((line) => isMostlyIn(line, area)) && kit.parentOf(node);
      if (parent && node.data.trim() && kit.isShown(parent)) found.add(parent);
    },
  });
  const isInner = (element: Element): boolean =>
    !!kit.closestDeep(element, (each) => each !== element && found.has(each));
  return { found: [...found].filter((element) => !isInner(element)), frames: [...frames] };
}

/** Describes one element, or up to `limit` of those in an area of the viewport. */
export function elementsIn({ picked, limit }: { picked: { ref: string } | { area: Box }; limit: number }): InArea {
  const describe = (element: Element): PickedElement => ({
    ref: kit.refOf(element),
    label: kit.label(element),
    selector: selectorOf(element),
  });
  if ('ref' in picked) return { elements: [describe(kit.elementOf(picked.ref))], total: 1, frames: [] };
  const { x, y, width, height } = picked.area;
  const { found, frames } = search(picked.area);
  const inner = kit.frameElements({ greet: false, refs: frames.map(kit.refOf) }).map(({ ref, box, scale }) => ({
    ref,
    area: { x: (x - box.x) / scale.x, y: (y - box.y) / scale.y, width: width / scale.x, height: height / scale.y },
  }));
  return { elements: found.slice(0, limit).map(describe), total: found.length, frames: inner };
}
