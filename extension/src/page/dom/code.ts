import { innerText } from './native.ts';
import { hasManySpans } from './shadow.ts';

const NOT_HIGHLIGHTING = ':not(span), [id], [role], [style], [onclick], [tabindex], [contenteditable]';
const MAX_CODE = 50_000;

/**
 * The text of highlighted code, in one call to Chrome in place of a walk over a span for each word.
 * Only on pages with thousands of spans, since it does not see a span that is transparent or clickable.
 */
export function highlightedCode(element: Element, tag: string): string | undefined {
  if ((tag !== 'pre' && tag !== 'code') || !hasManySpans() || !(element instanceof HTMLElement)) return undefined;
  if (!element.firstElementChild || element.querySelector(NOT_HIGHLIGHTING)) return undefined;
  const text = innerText(element);
  return text.length <= MAX_CODE ? text : undefined;
}
