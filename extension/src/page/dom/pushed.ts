import { rectOf } from './native.ts';
import { parentOf } from './tree.ts';

/** In pixels or percent. A smaller margin or indent is layout. */
const FAR = 100;

/** A margin or indent that may have put the text under an element out of sight. Returns whether it did. */
type Push = (text: DOMRect) => boolean;

const isOffPage = ({ right }: DOMRect): boolean => right + scrollX <= 0;

function byMargin(element: Element): Push {
  const { left } = rectOf(parentOf(element) ?? element);
  // What a region has merely scrolled away has moved with its parent.
  return (text) => isOffPage(text) && text.right <= left;
}

function byIndent(element: Element, style: CSSStyleDeclaration): Push {
  const { left, right } = rectOf(element);
  const clips = /hidden|clip/.test(style.overflowX);
  return (text) => (text.right <= left || text.left >= right) && (clips || isOffPage(text));
}

/** An element that a walk has entered. */
export interface Entered {
  element: Element;
  style: CSSStyleDeclaration;
  display: string;
  /** Missing at the walk's root. */
  outer: Entered | undefined;
  /** Worked out when the first text under the element is met: most links and list items never need it. */
  pushes: Push[] | undefined;
}

/** The pushes that apply in an element, given those of its parent. */
function pushesIn(element: Element, style: CSSStyleDeclaration, display: string, outer: Push[]): Push[] {
  const pushes = Number.parseFloat(style.marginLeft) <= -FAR ? [...outer, byMargin(element)] : outer;
  const isIndented = display !== 'inline' && Math.abs(Number.parseFloat(style.textIndent)) >= FAR;
  return isIndented ? [...pushes, byIndent(element, style)] : pushes;
}

/** The same for an element met outside a walk. */
function pushesAt(element: Element | null): Push[] {
  let pushes: Push[] = [];
  for (let step = element; step; step = parentOf(step)) {
    const style = getComputedStyle(step);
    pushes = pushesIn(step, style, style.display, pushes);
  }
  return pushes;
}

function pushesOf(innermost: Entered): Push[] {
  const unknown: Entered[] = [];
  let known: Entered | undefined = innermost;
  for (; known && !known.pushes; known = known.outer) unknown.push(known);
  let pushes = known?.pushes ?? pushesAt(parentOf((unknown.at(-1) ?? innermost).element));
  for (let level = unknown.pop(); level; level = unknown.pop()) {
    pushes = level.pushes = pushesIn(level.element, level.style, level.display, pushes);
  }
  return pushes;
}

export function isPushedAway(text: Text, parent: Entered): boolean {
  const pushes = parent.pushes ?? pushesOf(parent);
  if (pushes.length === 0) return false;
  const range = new Range();
  range.selectNodeContents(text);
  const rect = range.getBoundingClientRect();
  return rect.width > 0 && pushes.some((push) => push(rect));
}
