import {
  animationsOf,
  checkVisibility,
  clientWidth,
  fromDocument,
  hasAttribute,
  matches,
  rectOf,
  tagOf,
} from './native.ts';
import { type Entered, isPushedAway } from './pushed.ts';
import { FIELD_TAGS } from './role.ts';
import { isMasked } from './text.ts';
import { parentOf } from './tree.ts';

/**
 * How much of an element a person gets to see. It follows from the element's style and its parent's sight.
 * - `blank`: its own text is not drawn, but a descendant's may be (`visibility: hidden`).
 * - `faded`: transparent until the pointer comes near. Its controls work.
 * - `transparent`, `clipped`: only form fields count, since pages lay those unseen over a drawing of their own.
 * - `cropped`: like `clipped`, but by a box that is not positioned, so that what is placed absolutely escapes it.
 * - `gone`: nothing under it is drawn.
 */
export type Sight = 'shown' | 'blank' | 'faded' | 'transparent' | 'clipped' | 'cropped' | 'gone';

const FULLY_VISIBLE: CheckVisibilityOptions = { opacityProperty: true, visibilityProperty: true };
const FAR_OFF = -900;
/** Text directly in these is for browsers that cannot draw them. */
const FALLBACK_TAGS = new Set(['audio', 'canvas', 'meter', 'progress', 'svg', 'video']);

export function isBlock(display: string): boolean {
  return !display.startsWith('inline') && display !== 'contents' && !display.startsWith('ruby');
}

function isOutOfView({ top, left, bottom, right }: DOMRect): boolean {
  return bottom <= 0 || right <= 0 || top >= innerHeight || left >= clientWidth(fromDocument('documentElement'));
}

function isMovedAway(element: Element, style: CSSStyleDeclaration, position: string): boolean {
  const rect = rectOf(element);
  if (position === 'fixed') return rect.width > 0 && rect.height > 0 && isOutOfView(rect) && innerWidth > 0;
  if (rect.right > 0 && rect.bottom > 0) return false;
  // Being scrolled out of view is not being moved away.
  return [style.left, style.top, style.marginLeft, style.marginTop].some((shift) => Number.parseFloat(shift) < FAR_OFF);
}

function isClipped(element: Element, style: CSSStyleDeclaration, position: string): boolean {
  if (position === 'absolute' || position === 'fixed') {
    if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%\)$/.test(style.clipPath)) return true;
  }
  if (position !== 'static' && isMovedAway(element, style, position)) return true;
  const { transform } = style;
  return transform !== 'none' && (transform.startsWith('matrix(0, 0, 0, 0,') || isSlidAway(element, transform));
}

/** As a closed drawer is. What a region has scrolled away was not shifted by its own width. */
function isSlidAway(element: Element, transform: string): boolean {
  const shift = new DOMMatrixReadOnly(transform).e;
  if (shift >= 0) return false;
  const { right, width } = rectOf(element);
  return width > 0 && -shift >= width - 1 && right + scrollX <= 0 && right - shift + scrollX > 0;
}

/** Whether the element is the containing block of what is placed absolutely inside it. */
function holdsPlaced(style: CSSStyleDeclaration): boolean {
  return style.position !== 'static' || style.transform !== 'none' || /layout|paint|content|strict/.test(style.contain);
}

function hasNoRoom(element: Element, tag: string, style: CSSStyleDeclaration): boolean {
  // The overflow of these two belongs to the viewport.
  if (style.overflow === 'visible' || tag === 'html' || tag === 'body') return false;
  if (element instanceof HTMLImageElement && !element.complete) return false;
  const { width, height } = rectOf(element);
  return (height <= 1 && style.overflowY !== 'visible') || (width <= 1 && style.overflowX !== 'visible');
}

function sightWhenTransparent(element: Element, style: CSSStyleDeclaration): Sight {
  // A tab in the background never draws the frames that would end a fade-in.
  if (animationsOf(element).some((animation) => animation.playState === 'running' && endsOpaque(animation))) {
    return 'shown';
  }
  const fades = /opacity|all/.test(style.transitionProperty) && /[1-9]/.test(style.transitionDuration);
  if (!fades || style.pointerEvents === 'none') return 'transparent';
  // Sections that fade in as they are scrolled to.
  return style.position === 'static' && rectOf(element).top >= innerHeight ? 'shown' : 'faded';
}

function endsOpaque({ effect }: Animation): boolean {
  return effect instanceof KeyframeEffect && Number(effect.getKeyframes().at(-1)?.opacity) > 0;
}

/** `display` is that of `style`, which the caller has already paid for. */
export function sightOf(
  element: Element,
  tag: string,
  style: CSSStyleDeclaration,
  display: string,
  parent: Sight,
): Sight {
  if (display === 'none' || parent === 'gone') return 'gone';
  let sight: Sight = parent === 'blank' ? 'shown' : parent;
  if (!checkVisibility(element, FULLY_VISIBLE)) {
    if (display !== 'contents' && !checkVisibility(element)) return 'gone';
    if (sight === 'shown' && style.opacity === '0') sight = sightWhenTransparent(element, style);
    if (style.visibility !== 'visible') return sight === 'shown' ? 'blank' : 'gone';
  }
  if (sight === 'cropped' && holdsPlaced(style)) sight = style.position === 'absolute' ? 'shown' : 'clipped';
  if (display !== 'inline' && display !== 'contents') {
    const { position } = style;
    if (sight === 'clipped' && position === 'fixed') sight = 'shown';
    if (sight !== 'transparent' && isClipped(element, style, position)) return 'clipped';
    if (sight !== 'transparent' && sight !== 'cropped' && hasNoRoom(element, tag, style)) {
      return sight === 'shown' && !holdsPlaced(style) ? 'cropped' : 'clipped';
    }
    // Chrome tells of each element inside these whether it is drawn, but not of their own text.
    const folded = tag === 'details' ? !hasAttribute(element, 'open') : style.contentVisibility === 'hidden';
    if (folded && sight === 'shown') return 'blank';
  }
  return sight;
}

/** Whether the letters of text in this style are drawn. A gradient may show through letters that have no colour. */
function drawsText(style: CSSStyleDeclaration): boolean {
  if (style.fontSize === '0px' || isMasked(style)) return false;
  const { color } = style;
  const isClear = color.startsWith('rgba(') && color.endsWith(', 0)');
  return !isClear || style.backgroundClip.includes('text') || style.textShadow !== 'none';
}

/** What a walk has found out about an element and the text in it. */
export interface Ink extends Entered {
  tag: string;
  drawsText: boolean | undefined;
}

/** False for words that are not drawn, too small or too clear to be seen, or pushed out of sight. */
export function isInked(parent: Ink, node: Text, text: string): boolean {
  if (parent.drawsText && parent.pushes?.length === 0) return true;
  if (!/\S/.test(text)) return true;
  parent.drawsText ??= !FALLBACK_TAGS.has(parent.tag) && drawsText(parent.style);
  return parent.drawsText && !isPushedAway(node, parent);
}

/** The sight of an element met outside a walk. */
export function sightAt(element: Element | null): Sight {
  const path: Element[] = [];
  for (let step = element; step; step = parentOf(step)) path.push(step);
  return path.reduceRight<Sight>((parent, step) => {
    if (parent === 'gone') return parent;
    const style = getComputedStyle(step);
    return sightOf(step, tagOf(step), style, style.display, parent);
  }, 'shown');
}

/** Whether a control with this sight can be used. `parent` is its parent's sight. */
export function isUsable(element: Element, tag: string, sight: Sight, parent: Sight): boolean {
  if (sight === 'shown' || sight === 'faded') return true;
  if (sight === 'gone' || sight === 'blank' || !FIELD_TAGS.has(tag)) return false;
  // Such a field only carries a widget's value into its form.
  if (matches(element, 'input[aria-hidden=true][tabindex="-1"]:not([type=checkbox], [type=radio], [type=file])'))
    return false;
  if (parent === 'shown') return true;
  // Editors keep their field in a wrapper of no size. A closed menu or panel has a width.
  const wrapper = parentOf(element);
  const isCut = parent === 'clipped' || parent === 'cropped';
  return isCut && wrapper !== null && rectOf(wrapper).width <= 4 && sightAt(parentOf(wrapper)) === 'shown';
}

/** Whether a person can see or use the element, scrolling if need be. The outline goes by the same rule. */
export function isPerceivable(element: Element): boolean {
  const parent = sightAt(parentOf(element));
  const style = getComputedStyle(element);
  const tag = tagOf(element);
  return isUsable(element, tag, sightOf(element, tag, style, style.display, parent), parent);
}
