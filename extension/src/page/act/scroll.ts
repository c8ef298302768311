import { IN_VIEW_QUESTION, REVEAL_EVENT } from '../../page-main/action/channel.ts';
import { checkVisibility, rectOf } from '../dom/native.ts';
import { missedListeners } from '../outline/listeners.ts';
import { elementAt } from './aim.ts';
import { allElements, lineage } from './controls.ts';
import { label } from './errors.ts';
import { fire } from './events.ts';
import { positionOf } from './pointer.ts';
import type { Chord, Point } from './types.ts';

const LINE_PX = 40;
/** A page's worth of scrolling leaves some of the last view in sight. */
const PAGE_FRACTION = 0.875;

function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

export function isWholePage(element: Element): boolean {
  return element === document.body || element === document.documentElement;
}

function scrolls(element: Element, vertical: boolean): boolean {
  const room = vertical ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  if (room < 2) return false;
  const overflow = getComputedStyle(element)[vertical ? 'overflowY' : 'overflowX'];
  return element === pageScroller() ? overflow !== 'hidden' : /auto|scroll/.test(overflow);
}

function visibleArea(element: Element): number {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return (
    Math.max(0, Math.min(right, innerWidth) - Math.max(left, 0)) *
    Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0))
  );
}

/** The nearest scroller round the element. For the whole page: an open dialog's, the page's own, or its largest. */
function scrollerFor(element: Element, vertical: boolean): Element {
  const nearest = (from?: Element): Element | undefined => lineage(from).find((each) => scrolls(each, vertical));
  if (!isWholePage(element)) return nearest(element) ?? pageScroller();
  const middle = elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const inDialog = middle?.closest('dialog, [role=dialog]') ? nearest(middle) : undefined;
  if (inDialog) return inDialog;
  if (scrolls(pageScroller(), vertical)) return pageScroller();
  const scrollers = allElements().filter((each) => scrolls(each, vertical));
  return scrollers.sort((a, b) => visibleArea(b) - visibleArea(a))[0] ?? pageScroller();
}

/** Returns whether it moved. */
function move(scroller: Element, left: number, top: number): boolean {
  const before = [scroller.scrollLeft, scroller.scrollTop].join();
  scroller.scrollBy({ left, top, behavior: 'instant' });
  const moved = before !== [scroller.scrollLeft, scroller.scrollTop].join();
  if (moved) announceScroll(scroller);
  return moved;
}

/** Chrome fires `scroll` and calls intersection observers with the next frame, and a hidden tab has none. */
export function announceScroll(scroller: Element): void {
  if (!document.hidden) return;
  const whole = scroller === pageScroller();
  (whole ? document : scroller).dispatchEvent(new Event('scroll', { bubbles: whole }));
  const answer = (question: Event): void => {
    const [element] = question.composedPath();
    if (element instanceof Element && isInView(element)) question.preventDefault();
  };
  addEventListener(IN_VIEW_QUESTION, answer, true);
  dispatchEvent(new Event(REVEAL_EVENT));
  removeEventListener(IN_VIEW_QUESTION, answer, true);
}

/** An edge counts, since the mark at the end of a list often has no height. */
function isInView(element: Element): boolean {
  const own = rectOf(element);
  const touches = ({ top, bottom, left, right }: DOMRect): boolean =>
    own.top <= bottom + 1 && own.bottom >= top && own.left <= right + 1 && own.right >= left;
  const clips = (outer: Element): boolean => !isWholePage(outer) && getComputedStyle(outer).overflow !== 'visible';
  if (!touches(new DOMRect(0, 0, innerWidth, innerHeight)) || !checkVisibility(element)) return false;
  return lineage(element).every((outer) => !clips(outer) || touches(rectOf(outer)));
}

/** Without a distance, scrolls down by a page. Resolves to a note on where that led. */
export async function scroll(element: Element, at: Point, dx?: number, dy?: number): Promise<string> {
  const vertical = Math.abs(dy ?? 0) >= Math.abs(dx ?? 0);
  const scroller = scrollerFor(element, vertical);
  const [deltaX, deltaY] = [dx ?? 0, dy ?? (dx === undefined ? scroller.clientHeight * PAGE_FRACTION : 0)];
  const wheeled = isWholePage(element) ? scroller : (elementAt(at) ?? element);
  if (!(await fire(wheeled, new WheelEvent('wheel', { ...positionOf(at), deltaX, deltaY })))) {
    return 'the page handled the wheel itself';
  }
  const moved = move(scroller, deltaX, deltaY);
  // A list that is too short to move may still wait to be seen.
  if (!moved) announceScroll(scroller);
  const [position, room] = vertical
    ? [scroller.scrollTop, scroller.scrollHeight - scroller.clientHeight]
    : [scroller.scrollLeft, scroller.scrollWidth - scroller.clientWidth];
  const what = scroller === pageScroller() ? 'the page' : label(scroller);
  const mayHoldMore = document.hidden && room - position < 2 && missedListeners(null);
  const doubt = mayHoldMore ? '; in this hidden tab it may load more only after a reload, or with trusted: true' : '';
  return `${what} ${moved ? 'is' : 'did not move: it is'} at ${Math.round(position)} of ${room} px${doubt}`;
}

export function scrollByKey(focused: Element, { key, shiftKey, altKey }: Chord): void {
  const vertical = key !== 'ArrowLeft' && key !== 'ArrowRight';
  const lines = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[key] ?? 0;
  const pages = { PageUp: -1, PageDown: 1, ' ': shiftKey ? -1 : 1, Home: -1e6, End: 1e6 }[key] ?? 0;
  if (altKey || (lines === 0 && pages === 0)) return;
  const scroller = scrollerFor(focused, vertical);
  const distance = lines * LINE_PX + pages * scroller.clientHeight * PAGE_FRACTION;
  move(scroller, vertical ? 0 : distance, vertical ? distance : 0);
}
