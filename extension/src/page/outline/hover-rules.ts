import { fromDocument } from '../dom/native.ts';
import type { HoverRules } from '../messages.ts';

const MAX_HOVER_RULES = 100;
/** Reading the rules of a framework's sheet takes longer than the rest of a first outline. */
const LARGE_SHEET = 500;

const bySheet = new WeakMap<CSSStyleSheet, HoverRules>();
const fromEarlierPages = new Map<string, HoverRules>();
let share: ((rules: HoverRules) => void) | undefined;

export function shareHoverRules(listener: (rules: HoverRules) => void): void {
  share = listener;
}

export function adoptHoverRules(rules: HoverRules): void {
  fromEarlierPages.set(rules.url, rules);
}

function bytesOf(url: string): number {
  const entry = performance.getEntriesByName(url, 'resource').at(-1);
  return entry instanceof PerformanceResourceTiming ? entry.decodedBodySize : 0;
}

/** Someone who edits a sheet reloads the page, and the edit may leave the file's size as it was. */
function fromEarlierPage(url: string): HoverRules | undefined {
  const earlier = fromEarlierPages.get(url);
  const [load] = performance.getEntriesByType('navigation');
  const isReload = load instanceof PerformanceNavigationTiming && load.type === 'reload';
  return earlier && !isReload && earlier.bytes === bytesOf(url) ? earlier : undefined;
}

function read(url: string, rules: CSSRuleList): HoverRules {
  const selectors = [...rules].flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule) || !rule.selectorText.includes(':hover') || rule.style.cursor !== 'pointer')
      return [];
    // `:where(*)` matches everything, and is valid wherever `:hover` is.
    return rule.selectorText.replace(/(?<!\\):hover/g, ':where(*)');
  });
  const found = { url, count: rules.length, bytes: bytesOf(url), selectors: selectors.slice(0, MAX_HOVER_RULES) };
  if (found.bytes > 0 && rules.length >= LARGE_SHEET) share?.(found);
  return found;
}

function hoverSelectorsIn(sheet: CSSStyleSheet): string[] {
  const [url, rules] = [sheet.href ?? '', sheet.cssRules];
  const known = bySheet.get(sheet) ?? fromEarlierPage(url);
  const found = known?.count === rules.length ? known : read(url, rules);
  bySheet.set(sheet, found);
  return found.selectors;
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
