/** How the top document lies in its window. Lengths are CSS pixels. */
export interface View {
  /** With scrollbars, which a capture shows. */
  width: number;
  height: number;
  scrollX: number;
  scrollY: number;
  /** Device pixels to a CSS pixel: the screen's ratio times the page's zoom. */
  pixelRatio: number;
  /** The part of the viewport that pinch zoom shows, and its magnification. */
  pinch: { x: number; y: number; scale: number };
}

export function view(): View {
  return {
    width: innerWidth,
    height: innerHeight,
    scrollX,
    scrollY,
    pixelRatio: devicePixelRatio,
    pinch: { x: visualViewport?.offsetLeft ?? 0, y: visualViewport?.offsetTop ?? 0, scale: visualViewport?.scale ?? 1 },
  };
}
