import { firstChild, matches } from '../dom/native.ts';

/** Cursors that invite a click or a drag. */
export const isInviting = (cursor: string): boolean => cursor === 'pointer' || isGrip(cursor);
export const isGrip = (cursor: string): boolean => cursor === 'grab' || cursor === 'move';

/** Inside something clickable the cursor is inherited, and tells nothing. An icon or a nested item may still be a target of its own. */
export function isOwnTarget(element: Element, tag: string, style: CSSStyleDeclaration): boolean {
  if (tag === 'li') return true;
  if (firstChild(element) || !matches(element, 'i[class], span[class]')) return false;
  return style.content.startsWith('url(') || style.backgroundImage.startsWith('url(');
}
