import type { Box } from '../dom/frames.ts';
import { isElement } from '../dom/native.ts';
import { containsDeep, elementAt } from '../dom/tree.ts';
import type { Item } from '../outline/item.ts';
import { documentItems, withOverlays } from '../outline/outline.ts';
import { outside } from '../outline/view.ts';
import { refOf } from '../refs.ts';
import { boxOf, overlaps, viewportBox } from './boxes.ts';

export interface Label {
  ref: string;
  box: Box;
}

const MAX_LABELS = 500;

function* controlsIn(items: Item[]): Generator<Element> {
  for (const { kind, node, covered, children } of items) {
    if (kind === 'control' && !covered && isElement(node)) yield node;
    yield* controlsIn(children);
  }
}

/** Not scrolled out of its list, nor under something else. A field counts through its label. */
function isOnTop(control: Element): boolean {
  const labels = control instanceof HTMLInputElement ? [...(control.labels ?? [])] : [];
  const [line] = Element.prototype.getClientRects.call(control);
  if (!line) return false;
  const middle = (start: number, end: number, limit: number): number => (Math.max(start, 0) + Math.min(end, limit)) / 2;
  const hit = elementAt(middle(line.left, line.right, innerWidth), middle(line.top, line.bottom, innerHeight));
  return hit !== null && [control, ...labels].some((each) => containsDeep(each, hit));
}

/** The outline's controls that a picture shows. */
export function controlLabels({ wholePage }: { wholePage: boolean }): Label[] {
  const skip = wholePage ? undefined : outside([{ top: 0, bottom: innerHeight }], []);
  const [{ items }] = withOverlays(({ modal }) => documentItems({ interactive: true, modal, skip }));
  const viewport = viewportBox();
  return controlsIn(items)
    .filter((control) => (overlaps(boxOf(control), viewport) ? isOnTop(control) : wholePage))
    .take(MAX_LABELS)
    .map((control) => ({ ref: refOf(control), box: boxOf(control) }))
    .toArray();
}
