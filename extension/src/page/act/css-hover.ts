import { rootOf } from '../dom/native.ts';
import { lineage } from './controls.ts';

const ATTRIBUTE = 'data-tabduct-hover';

let undos: (() => void)[] = [];

/**
 * Only a real pointer matches `:hover`. Until the pointer moves on, the page's rules also match an attribute that
 * marks the hovered elements. Style sheets from another origin cannot be read, and stay as they are.
 */
export function applyHoverStyles(element: Element): void {
  clearHoverStyles();
  const chain = [...lineage(element)];
  for (const root of new Set(chain.map((each) => rootOf(each)))) {
    if (!(root instanceof Document || root instanceof ShadowRoot)) continue;
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) widenSheet(sheet);
  }
  if (undos.length === 0) return;
  for (const each of chain) {
    Element.prototype.setAttribute.call(each, ATTRIBUTE, '');
    undos.push(() => Element.prototype.removeAttribute.call(each, ATTRIBUTE));
  }
  addEventListener('pointermove', onRealPointer, true);
}

/** Keeps the styles on while the pointer moves within what they revealed. */
export function followHoverStyles(element: Element): void {
  if (undos.length > 0) applyHoverStyles(element);
}

function clearHoverStyles(): void {
  for (const undo of undos) undo();
  undos = [];
  removeEventListener('pointermove', onRealPointer, true);
}

function onRealPointer(event: Event): void {
  if (event.isTrusted) clearHoverStyles();
}

function widenSheet(sheet: CSSStyleSheet): void {
  try {
    widen(sheet.cssRules);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

function widen(rules: CSSRuleList): void {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule && rule.selectorText.includes(':hover')) {
      const original = rule.selectorText;
      rule.selectorText = original.replace(/(?<!\\):hover\b/g, `:is(:hover, [${ATTRIBUTE}])`);
      undos.push(() => {
        rule.selectorText = original;
      });
    }
    if (rule instanceof CSSImportRule && rule.styleSheet) widenSheet(rule.styleSheet);
    else if (rule instanceof CSSGroupingRule || rule instanceof CSSStyleRule) widen(rule.cssRules);
  }
}
