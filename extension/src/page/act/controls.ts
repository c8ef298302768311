import { FRAME_SELECTOR } from '../dom/frames.ts';
import { matches, rootOf } from '../dom/native.ts';
import { isEditingHost } from '../dom/role.ts';
import { closestDeep, parentOf, queryAllDeep, walk } from '../dom/tree.ts';

const ROLES = 'button link menuitem menuitemcheckbox menuitemradio tab option checkbox radio switch'.split(' ');
const CONTROL = `a[href], area[href], button, input, select, textarea, summary, option, label, [onclick], ${FRAME_SELECTOR}, ${ROLES.map((role) => `[role=${role}]`)}`;
const NOT_TEXT = new Set(['button', 'submit', 'reset', 'image', 'checkbox', 'radio', 'file', 'hidden']);
/** Widgets that draw their own text and take keys through an input that is out of sight. */
const DRAWN_EDITOR = '.monaco-editor, .xterm, .CodeMirror, .ace_editor';

/** Inputs that a person sets through a picker or in parts, with the format of their value. */
export const PICKERS: Record<string, string> = {
  date: '2025-12-31',
  time: '23:59',
  'datetime-local': '2025-12-31T23:59',
  month: '2025-12',
  week: '2025-W52',
  color: '#ff8800',
  range: '50',
};

export type TextControl = HTMLInputElement | HTMLTextAreaElement;

/** The element and its ancestors, through slots and shadow roots. */
export function* lineage(element: Element | null | undefined): Generator<Element> {
  for (let each = element; each; each = parentOf(each)) yield each;
}

export function closest(element: Element, selector: string): Element | undefined {
  return closestDeep(element, (each) => matches(each, selector));
}

/** Every element, in the order in which it is drawn. */
export function allElements(): Element[] {
  const elements: Element[] = [];
  walk(document.documentElement, { enter: (element) => elements.push(element) > 0 });
  return elements;
}

/** The control that a click on the element activates: itself, one round it, or a label's. */
export function activatedBy(element: Element): Element | undefined {
  const control = closest(element, CONTROL);
  return control instanceof HTMLLabelElement ? (control.control ?? control) : control;
}

export function controlsIn(element: Element): Element[] {
  return queryAllDeep(CONTROL, element);
}

export function isTextControl(element: Element): element is TextControl {
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !NOT_TEXT.has(element.type));
}

export function isPicker(field: Element): field is HTMLInputElement {
  return field instanceof HTMLInputElement && Object.hasOwn(PICKERS, field.type);
}

/** A surface that takes keys and shows no text of its own, such as a remote desktop or a game. */
export function isCanvas(element: Element): element is HTMLElement {
  return matches(element, ':is(canvas, [role=application])[tabindex]') && !isEditable(element);
}

/** What is typed there goes key by key, and cannot be read back. */
export function isTerminal(element: Element): boolean {
  return drawnEditorOf(element)?.matches('.xterm') === true || isCanvas(element);
}

export function isToggle(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');
}

/** TypeScript's DOM types lack it. */
export interface EditContext extends EventTarget {
  selectionStart: number;
  selectionEnd: number;
  updateText(start: number, end: number, text: string): void;
  updateSelection(start: number, end: number): void;
}

export function editContextOf(element: Element): EditContext | undefined {
  const context = Reflect.get(element, 'editContext');
  // In a form, it would be a field of that name.
  return context instanceof Node ? undefined : (context ?? undefined);
}

export function isEditable(element: Element): element is HTMLElement {
  return (
    isTextControl(element) ||
    (element instanceof HTMLElement && (element.isContentEditable || editContextOf(element) !== undefined))
  );
}

export function drawnEditorOf(element: Element): Element | undefined {
  return closest(element, DRAWN_EDITOR);
}

/** Where text goes when it is typed at the element: itself, its editing host, a label's field, or the one field in it. */
export function fieldOf(element: Element): HTMLElement | undefined {
  const drawn = drawnEditorOf(element);
  // Such an editor keeps helper inputs beside the one that takes the keys.
  const isHelper = drawn && element.matches('[aria-hidden=true], .ime-text-area');
  if (isTextControl(element) && !isHelper) return element;
  if (isEditable(element) && !isHelper) {
    return lineage(element).filter(isEditable).find(isEditingHost) ?? element;
  }
  const control = activatedBy(element);
  if (control && isTextControl(control) && !drawn) return control;
  const inside = queryAllDeep('input, textarea, [contenteditable], [role=textbox]', drawn ?? element)
    .filter(isEditable)
    .filter((field) => field.checkVisibility() && field.ariaHidden !== 'true');
  return drawn || inside.length === 1 ? inside[0] : undefined;
}

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || closest(element, '[aria-disabled=true]') !== undefined;
}

export function isSubmitButton(element: Element): element is HTMLButtonElement | HTMLInputElement {
  const button = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return button && (element.type === 'submit' || element.type === 'image');
}

export function formOf(element: Element): HTMLFormElement | undefined {
  const form: unknown = Reflect.get(element, 'form');
  return form instanceof HTMLFormElement ? form : undefined;
}

/** A form's own property, which a field of the same name would shadow. */
export function formProperty<Key extends 'action' | 'method' | 'target' | 'elements'>(
  form: HTMLFormElement,
  key: Key,
): HTMLFormElement[Key] {
  return Reflect.get(HTMLFormElement.prototype, key, form);
}

/** The button that Enter in one of the form's fields triggers. */
export function defaultButtonOf(form: HTMLFormElement): HTMLButtonElement | HTMLInputElement | undefined {
  // `elements` leaves image buttons out.
  const root = rootOf(form);
  const buttons = root instanceof ShadowRoot ? root : document;
  return [...buttons.querySelectorAll(':default')].filter(isSubmitButton).find((button) => button.form === form);
}

export function linkOf(element: Element): { link: Element; url: string } | undefined {
  const link = closest(element, ':any-link');
  if (!link) return undefined;
  const href = link instanceof SVGAElement ? link.href.baseVal : (link.getAttribute('href') ?? '');
  return { link, url: URL.parse(href, link.baseURI)?.href ?? href };
}
