import { firstElementChild, matches, rectOf, textContent } from '../dom/native.ts';
import { plainRoleOf } from '../dom/role.ts';

export const MAX_ICON = 48;
const MIN_ROW_WIDTH = 300;
const CLEAR = /^rgba\(.*, 0\)$/;

function isPainted(style: CSSStyleDeclaration): boolean {
  if (style.backgroundImage !== 'none' || !CLEAR.test(style.backgroundColor)) return true;
  return /[1-9]/.test(style.borderWidth) || style.boxShadow !== 'none' || style.content.startsWith('url(');
}

function isLoading(element: Element): boolean {
  if (element instanceof HTMLImageElement) return !element.complete;
  const url = /^url\("(https?:[^"]*)"\)/.exec(getComputedStyle(element).content)?.[1];
  return url !== undefined && performance.getEntriesByName(url).length === 0;
}

/** Whether the element has no size yet because its picture, or the only one in it, has not come. */
export function awaitsPicture(element: Element): boolean {
  const { width, height } = rectOf(element);
  if (width > 0 && height > 0) return false;
  const inner = firstElementChild(element);
  return isLoading(element) || (inner !== null && isLoading(inner));
}

/** A picture, an icon or an empty box: something drawn that holds no words. */
export function isGraphic(element: Element, tag: string, style: CSSStyleDeclaration): boolean {
  const isPicture = tag === 'svg' || tag === 'img' || tag === 'canvas';
  if (!isPicture && !(element instanceof SVGGeometryElement) && !isEmptyBox(element, tag, style)) return false;
  const { width, height } = rectOf(element);
  return (width > 1 && height > 1) || awaitsPicture(element);
}

function isEmptyBox(element: Element, tag: string, style: CSSStyleDeclaration): boolean {
  // The glyphs of icon fonts are private-use characters.
  if (firstElementChild(element) || /[^\s\p{Co}]/u.test(textContent(element) ?? '')) return false;
  if (!/^(cell|listitem|)$/.test(plainRoleOf(element, tag)) || tag === 'hr' || tag === 'br') return false;
  const hasGlyph = (part: string): boolean => getComputedStyle(element, part).content !== 'none';
  return isPainted(style) || /\S/.test(textContent(element) ?? '') || hasGlyph('::before') || hasGlyph('::after');
}

/** In a button an icon is decoration. In a row, such as a mail's, it may be a star or a bin with a use of its own. */
export function isIconInRow(element: Element, tag: string, style: CSSStyleDeclaration, holder: Element): boolean {
  if (
    tag === 'td' ||
    style.pointerEvents === 'none' ||
    element instanceof SVGGeometryElement ||
    !isGraphic(element, tag, style)
  )
    return false;
  const { width, height } = rectOf(element);
  return (
    width <= MAX_ICON && height <= MAX_ICON && (matches(holder, 'li, tr') || rectOf(holder).width >= MIN_ROW_WIDTH)
  );
}
