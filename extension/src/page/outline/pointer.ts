import { firstChild, fromDocument, matches } from '../dom/native.ts';

/** Cursors that invite a click or a drag. */
export const isInviting = (cursor: string): boolean => cursor === 'pointer' || isGrip(cursor);
export const isGrip = (cursor: string): boolean => cursor === 'grab' || cursor === 'move';

const MAX_HOVER_RULES = 100;
const hoverRules = new WeakMap<CSSStyleSheet, { count: number; selectors: string[] }>();

function hoverSelectorsIn(sheet: CSSStyleSheet): string[] {
  const rules = sheet.cssRules;
  const known = hoverRules.get(sheet);
  if (known?.count === rules.length) return known.selectors;
  const selectors = [...rules].flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule) || !rule.selectorText.includes(':hover') || rule.style.cursor !== 'pointer')
      return [];
    // `:where(*)` matches everything, and is valid wherever `:hover` is.
    return rule.selectorText.replace(/(?<!\\):hover/g, ':where(*)');
  });
  hoverRules.set(sheet, { count: rules.length, selectors });
  return selectors;
}

/** A selector for what gets the pointer only while hovered, or an empty string. */
export function hoverPointerSelector(): string {
  const selectors = [...fromDocument('styleSheets')].flatMap((sheet) => {
    try {
      return hoverSelectorsIn(sheet);
    } catch {
      // A sheet from another origin cannot be read.
      return [];
    }
  });
  // `:is` drops a selector that it cannot parse, and keeps the others.
  return selectors.length > 0 ? `:is(${selectors.slice(0, MAX_HOVER_RULES).join()})` : '';
}

/** Inside something clickable the cursor is inherited, and tells nothing. An icon or a nested item may still be a target of its own. */
export function isOwnTarget(element: Element, tag: string, style: CSSStyleDeclaration): boolean {
  if (tag === 'li') return true;
  if (firstChild(element) || !matches(element, 'i[class], span[class]')) return false;
  return style.content.startsWith('url(') || style.backgroundImage.startsWith('url(');
}
