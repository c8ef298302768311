import { isShown } from '../act/aim.ts';
import { label, refusal } from '../act/errors.ts';
import { resolve } from '../act/targets.ts';
import type { Target } from '../act/types.ts';
import type { Box } from '../dom/frames.ts';
import { scrollLeft, scrollTop } from '../dom/native.ts';
import { parentOf } from '../dom/tree.ts';
import type { PageCall } from '../messages.ts';
import { elementOf, refOf } from '../refs.ts';
import { boxOf } from './boxes.ts';

type Offsets = [scroller: Element, left: number, top: number][];

function offsetsAbove(element: Element): Offsets {
  const offsets: Offsets = [];
  for (let above = parentOf(element); above; above = parentOf(above)) {
    offsets.push([above, scrollLeft(above), scrollTop(above)]);
  }
  return offsets;
}

/** The ref of the element that a screenshot is to show. */
export function findSubject(target: Target): string {
  const element = resolve(target);
  if (!isShown(element)) throw refusal('NOT_VISIBLE', `${label(element)} cannot be seen.`, 'Reveal it first.');
  return refOf(element);
}

export function subjectBox({ ref }: { ref: string }): Box {
  return boxOf(elementOf(ref));
}

/** Scrolls only if some of the element is out of view, and then to the middle, clear of sticky bars. */
export function reveal({ ref }: { ref: string }): Box {
  const element = elementOf(ref);
  const scrollTo = (block: ScrollLogicalPosition): void =>
    Element.prototype.scrollIntoView.call(element, { block, inline: 'nearest', behavior: 'instant' });
  const before = boxOf(element);
  scrollTo('nearest');
  if (boxOf(element).y !== before.y) scrollTo(before.height < innerHeight ? 'center' : 'start');
  return boxOf(element);
}

/** Never answers. When it is cancelled, it scrolls back everything that holds the element. */
export function keepScroll({ ref }: { ref: string }, call: PageCall): Promise<void> {
  const offsets = offsetsAbove(elementOf(ref));
  return new Promise((resolve) => {
    call.signal.addEventListener('abort', () => {
      for (const [scroller, left, top] of offsets) {
        if (scrollLeft(scroller) !== left || scrollTop(scroller) !== top)
          scroller.scrollTo({ left, top, behavior: 'instant' });
      }
      resolve();
    });
  });
}
