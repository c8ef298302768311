import { matches } from '../dom/native.ts';
import { shadowRootOf } from '../dom/shadow.ts';
import { focusedElement as activeElement, containsDeep } from '../dom/tree.ts';
import { allElements, closest, isTextControl, lineage, type TextControl } from './controls.ts';

const FOCUSABLE =
  'a[href], area[href], button, input, select, textarea, summary, iframe, [tabindex], [contenteditable]:read-write, audio[controls], video[controls]';

/** The value of which each edited field's listeners last heard through `change`. */
const committed = new WeakMap<TextControl, string>();
let known: Element | undefined;
const edited = new WeakSet<TextControl>();

export function focusedElement(): Element | undefined {
  const element = activeElement() ?? undefined;
  return element === document.body && !document.body?.isContentEditable ? undefined : element;
}

/**
 * Runs work that may move the focus. Chrome fires no focus events in a page whose window lacks the focus, which is
 * where an agent usually works, so they are fired here.
 */
export function trackingFocus<T>(work: () => T): T {
  noteFocus();
  const result = work();
  announceFocus();
  return result;
}

export function noteFocus(): void {
  known = focusedElement();
}

/** Catches up with a move of the focus since the last input, such as one that the page made in a timer. */
export function announceFocus(): void {
  const [from, to] = [known, focusedElement()];
  known = to;
  if (from === to || document.hasFocus()) return;
  if (from?.isConnected) fireFocus(from, ['blur', 'focusout'], to);
  if (to && to === focusedElement()) fireFocus(to, ['focus', 'focusin'], from);
}

function fireFocus(element: Element, [plain, bubbling]: [string, string], relatedTarget?: Element): void {
  const init = { composed: true, view: window, relatedTarget };
  element.dispatchEvent(new FocusEvent(plain, init));
  element.dispatchEvent(new FocusEvent(bubbling, { ...init, bubbles: true }));
}

/** Without an element, takes the focus away. */
export function moveFocus(element?: Element): void {
  const from = focusedElement();
  if (from === element) return;
  if (from) commit(from);
  trackingFocus(() => {
    if (canFocus(element)) element.focus({ preventScroll: true });
    else if (canFocus(from)) from.blur();
  });
}

function canFocus(element?: Element): element is HTMLElement | SVGElement {
  return element instanceof HTMLElement || element instanceof SVGElement;
}

/** What a mouse press on the element focuses. */
export function focusableAt(element: Element): Element | undefined {
  return lineage(element).find(
    (each) =>
      (matches(each, `:is(${FOCUSABLE}):not(:disabled)`) && canFocus(each)) || shadowRootOf(each)?.delegatesFocus,
  );
}

/** Call before a field's text is edited, so that `commit` knows whether it changed. */
export function beginEdit(field: Element): void {
  if (!isTextControl(field)) return;
  if (!edited.has(field)) committed.set(field, field.value);
  edited.add(field);
  // Chrome fires a `change` of its own when the field later loses the focus.
  for (const root of [window, field.getRootNode()])
    root.addEventListener('change', dropRepeatedChange, { capture: true });
}

/** Fires `change`, as leaving an edited field or pressing Enter in it does. */
export function commit(field: Element): void {
  if (!isTextControl(field) || !edited.delete(field) || committed.get(field) === field.value) return;
  field.dispatchEvent(new Event('change', { bubbles: true }));
  committed.set(field, field.value);
}

function dropRepeatedChange(event: Event): void {
  const field = event.target;
  if (!event.isTrusted || !(field instanceof Element) || !isTextControl(field)) return;
  if (committed.get(field) === field.value) event.stopImmediatePropagation();
  committed.delete(field);
  edited.delete(field);
}

/** Where Tab leads from an element. It wraps round, since the browser's own controls are out of reach. */
export function nextInTabOrder(from: Element | undefined, backwards: boolean): Element | undefined {
  const modal = from && closest(from, 'dialog:modal');
  const rank = (element: Element): number =>
    canFocus(element) && element.tabIndex > 0 ? element.tabIndex : Number.MAX_SAFE_INTEGER;
  const stops = allElements()
    .filter((element) => element === from || (isTabStop(element, from) && (!modal || containsDeep(modal, element))))
    .sort((a, b) => rank(a) - rank(b));
  const at = from ? stops.indexOf(from) : -1;
  return backwards ? stops.at(Math.max(at, 0) - 1) : stops[(at + 1) % stops.length];
}

function isTabStop(element: Element, from?: Element): boolean {
  if (element instanceof HTMLFormElement || !element.matches(`:is(${FOCUSABLE}):not(:disabled, [tabindex^="-"])`)) {
    return false;
  }
  if (!element.checkVisibility({ visibilityProperty: true }) || closest(element, '[inert]')) return false;
  const group = radioGroupOf(element);
  return !group.some((radio) => radio === from) && !group.some((radio) => radio.checked && radio !== element);
}

export function radioGroupOf(element: Element): HTMLInputElement[] {
  if (!(element instanceof HTMLInputElement) || element.type !== 'radio' || !element.name) return [];
  const root = element.getRootNode();
  const inputs = (root instanceof ShadowRoot ? root : document).querySelectorAll('input');
  return [...inputs].filter(
    ({ type, name, form }) => type === 'radio' && name === element.name && form === element.form,
  );
}
