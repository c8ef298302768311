import { nameOf } from '../dom/name.ts';
import { attribute, queryAll } from '../dom/native.ts';
import { isPerceivable } from '../dom/sight.ts';
import { detailOf } from './detail.ts';
import { type Item, newItem } from './item.ts';

function isDrawnArea(element: Element): boolean {
  const map = element instanceof HTMLAreaElement && element.href ? element.closest('map') : null;
  return map !== null && [...queryAll(document, `img[usemap="#${CSS.escape(map.name)}"]`)].some(isPerceivable);
}

/** Pages hide the real file input and draw a button of their own, and a map's areas are drawn by its image. */
export function undrawnControl(element: Element, tag: string, covered: boolean): Item | undefined {
  const isUpload = tag === 'input' && attribute(element, 'type') === 'file';
  if (!isUpload && !(tag === 'area' && isDrawnArea(element))) return undefined;
  const role = isUpload ? 'button' : 'link';
  const item = newItem('control', element, role, nameOf(element), covered);
  item.detail = detailOf(element, tag, role, '', false) + (isUpload ? ' hidden' : '');
  return item;
}
