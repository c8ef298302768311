import { fromDocument, scrollHeight, scrollWidth } from '../dom/native.ts';

/** How a document lies in its window. Lengths are CSS pixels. */
export interface View {
  /** With scrollbars, which a capture shows. */
  width: number;
  height: number;
  scrollX: number;
  scrollY: number;
  pageWidth: number;
  pageHeight: number;
  /** The part of the viewport that pinch zoom shows, and its magnification. */
  pinch: { x: number; y: number; scale: number };
  /** Device pixels to a CSS pixel: the screen's ratio times the page's zoom. */
  pixelRatio: number;
  /** Chrome draws nothing for a hidden page. */
  hidden: boolean;
}

export function view(): View {
  const scroller = fromDocument('scrollingElement');
  return {
    width: innerWidth,
    height: innerHeight,
    scrollX,
    scrollY,
    pageWidth: scroller ? scrollWidth(scroller) : innerWidth,
    pageHeight: scroller ? scrollHeight(scroller) : innerHeight,
    pinch: { x: visualViewport?.offsetLeft ?? 0, y: visualViewport?.offsetTop ?? 0, scale: visualViewport?.scale ?? 1 },
    pixelRatio: devicePixelRatio,
    hidden: fromDocument('hidden'),
  };
}

export function untilVisible({ timeoutMs }: { timeoutMs: number }): Promise<boolean> {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(timeoutMs);
    const answer = (): void => resolve(!fromDocument('hidden'));
    if (!fromDocument('hidden')) answer();
    addEventListener('visibilitychange', answer, { signal, capture: true });
    signal.onabort = answer;
  });
}

/** Scrolls only if the point of the page is out of view, and returns where it then lies in the viewport. */
export function showPoint({ x, y }: { x: number; y: number }): { x: number; y: number } {
  const centred = (at: number, scrolled: number, length: number): number =>
    at >= scrolled && at < scrolled + length ? scrolled : at - length / 2;
  scrollTo({ left: centred(x, scrollX, innerWidth), top: centred(y, scrollY, innerHeight), behavior: 'instant' });
  return { x: x - scrollX, y: y - scrollY };
}
