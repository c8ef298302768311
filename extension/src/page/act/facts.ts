import type { Step } from '../../../../protocol/generated/types.ts';
import type strings from '../../../strings/cards/en.json';
import type { ControlFacts, FormFacts, StepFacts } from '../../consent/step.ts';
import { nameOf } from '../dom/name.ts';
import { innerText } from '../dom/native.ts';
import { roleOf } from '../dom/role.ts';
import { isSecretField } from '../dom/secrets.ts';
import { shadowRootOf } from '../dom/shadow.ts';
import { containsDeep } from '../dom/tree.ts';
import { refOf } from '../refs.ts';
import { isShown } from './aim.ts';
import { parseChord, spell } from './chords.ts';
import {
  activatedBy,
  closest,
  controlsIn,
  defaultButtonOf,
  fieldOf,
  formOf,
  formProperty,
  isCanvas,
  isEditable,
  isSubmitButton,
  isTextControl,
  isToggle,
  linkOf,
} from './controls.ts';
import { wordsOf } from './errors.ts';
import { focusableAt, focusedElement } from './focus.ts';

const MAX_VALUE = 100_000;
const MAX_FIELDS = 200;
const SEARCH_FIELD = '[type=search], [role=searchbox], [name=q]';

/** The element that a step on `element` really works on. */
export function controlFor(action: Step['action'], element: Element, atPoint: boolean): Element {
  if (action === 'type') return isCanvas(element) ? element : (fieldOf(element) ?? element);
  if (action === 'press') return keyTargetIn(element);
  if (action !== 'click' && action !== 'check' && action !== 'select') return element;
  if (action === 'select' && element.matches('[role=listbox], [role=combobox]:not(:has(select, input))'))
    return element;
  const own = activatedBy(element);
  if (atPoint) return own ?? element;
  if (own === element && action === 'click') return twinIn(element) ?? element;
  return own ?? wrappedControl(element, action) ?? element;
}

/** A tab or menu item often holds nothing but a link of the same name, which is what a click lands on. */
function twinIn(control: Element): Element | undefined {
  const [inner, other] = controlsIn(control);
  return inner && !other && wordsOf(inner) === wordsOf(control) && isShown(inner) ? activatedBy(inner) : undefined;
}

/** Keys that are aimed at a container go to what has the focus in it. */
function keyTargetIn(element: Element): Element {
  const focused = focusedElement();
  if (element === document.body) return element;
  if (focused && containsDeep(element, focused)) return focused;
  if (focusableAt(element) === element && !shadowRootOf(element)?.delegatesFocus) return element;
  return fieldOf(element) ?? activatedBy(element) ?? wrappedControl(element, 'press') ?? element;
}

/** The one control in a wrapper, such as a list item or a custom element. A click must find it in the middle. */
function wrappedControl(wrapper: Element, action: Step['action']): Element | undefined {
  const inside = controlsIn(wrapper).filter((control) => !(control instanceof HTMLOptionElement));
  const [first] = inside;
  const control = first && activatedBy(first);
  if (!first || !control || inside.length > 2 || inside.some((each) => activatedBy(each) !== control)) return undefined;
  if (action !== 'click') return control;
  const [outer, inner] = [wrapper.getBoundingClientRect(), first.getBoundingClientRect()];
  const [x, y] = [outer.x + outer.width / 2, outer.y + outer.height / 2];
  // A row that a link or button merely sits in reacts by itself, if at all.
  const fills = x >= inner.left && x <= inner.right && y >= inner.top && y <= inner.bottom;
  return (fills || wordsOf(wrapper) === wordsOf(first)) && isShown(first) ? control : undefined;
}

/** The facts that come from the page. The worker adds those that come from the step's arguments. */
export function factsOf(step: Step, control: Element): StepFacts {
  const { action } = step;
  if (action === 'click' || action === 'check') {
    const facts = controlFacts(control, isSubmitButton(control));
    return { action, control: facts, destination: destinationOf(facts) };
  }
  const chord = action === 'press' ? parseChord(step.key ?? '') : undefined;
  const key = chord?.key ?? (action === 'type' && step.submit ? 'Enter' : undefined);
  const triggered = key === 'Enter' || key === ' ' ? triggeredBy(key, control) : undefined;
  const sendsForm = key === 'Enter' && isEditable(control) && formOf(control) !== undefined;
  const facts = controlFacts(control, sendsForm || triggered === control || action === 'select');
  const triggers = triggered && controlFacts(triggered, true);
  const implicit = sendsForm && control instanceof HTMLInputElement ? facts.form?.action : undefined;
  const destination = triggers ? destinationOf(triggers) : implicit;
  return { action, control: facts, triggers, destination, key: chord && spell(chord) };
}

function triggeredBy(key: 'Enter' | ' ', focused: Element): Element | undefined {
  const form = formOf(focused);
  const field = focused instanceof HTMLInputElement && (isTextControl(focused) || isToggle(focused));
  if (key === 'Enter' && field && form) return defaultButtonOf(form);
  if (isEditable(focused) || focused === document.body) return undefined;
  // A menu or list keeps the focus itself, and names the item that Enter would choose.
  return focused.ariaActiveDescendantElement ?? focused;
}

function destinationOf({ href, submits, form }: ControlFacts): string | undefined {
  const url = submits ? (form?.method === 'dialog' ? undefined : form?.action) : href;
  // Such a link is a button: it runs the page's own code and leads nowhere.
  return url?.startsWith('javascript:') ? undefined : url;
}

export function controlFacts(element: Element, withForm: boolean): ControlFacts {
  const whole = element === document.body || element === document.documentElement;
  const name = whole ? '' : wordsOf(element);
  const form = formOf(element);
  const dialog = closest(element, 'dialog, [role=dialog], [role=alertdialog]');
  const facts: ControlFacts = {
    ref: refOf(element),
    role: roleOf(element) || 'generic',
    name,
    hints: whole ? [] : hintsOf(element, name),
    href: linkOf(element)?.url,
    submits: (form && isSubmitButton(element)) || undefined,
    form: form && withForm ? formFacts(form, element) : undefined,
    dialog: dialog && questionOf(dialog),
  };
  if (!isEditable(element)) return isCanvas(element) ? { ...facts, terminal: true } : facts;
  const secret = isSecretField(element);
  return {
    ...facts,
    editable: true,
    secret,
    terminal: closest(element, '.xterm, .terminal, x-screen') !== undefined,
    search: element.matches(SEARCH_FIELD) || closest(element, 'search, [role=search]') !== undefined,
    multiline: !(element instanceof HTMLInputElement),
    value: secret ? undefined : cut(textOf(element)),
  };
}

/** Only the user reads this, on a card. */
function leftOut(what: keyof typeof strings, count: number): string {
  return chrome.i18n.getMessage(what, count.toLocaleString(chrome.i18n.getMessage('language')));
}

export function cut(value: string): string {
  const over = value.length - MAX_VALUE;
  return over > 0 ? `${value.slice(0, MAX_VALUE)}… (${leftOut('moreCharacters', over)})` : value;
}

export function textOf(field: HTMLElement): string {
  return isTextControl(field) ? field.value : innerText(field);
}

/** A dialog that only asks "Are you sure?" says of what in its first paragraph. */
function questionOf(dialog: Element): string {
  const name = nameOf(dialog) || wordsOf(dialog.querySelector('h1, h2, h3, h4, [role=heading]') ?? dialog);
  const detail = /[?？؟]$/.test(name) && (dialog.ariaDescribedByElements?.[0] ?? dialog.querySelector('p'));
  const words = detail ? wordsOf(detail) : '';
  return name.includes(words) ? name : `${name} ${words}`;
}

function hintsOf(element: Element, name: string): string[] {
  if (isEditable(element) || element instanceof HTMLFormElement || element instanceof HTMLSelectElement) return [];
  const text = element instanceof HTMLElement && element.childElementCount < 50 ? innerText(element).trim() : '';
  const hints = [text, element.getAttribute('title'), element.getAttribute('data-testid')];
  if (!/\p{L}{2}/u.test(name)) {
    for (const part of [element, ...[...element.querySelectorAll('i, svg, use, img, span')].slice(0, 3)]) {
      hints.push(...['id', 'data-testid', 'data-icon', 'class'].map((attribute) => part.getAttribute(attribute)));
    }
  }
  return [...new Set(hints)].flatMap((hint) => (hint && hint !== name ? [hint.slice(0, 200)] : []));
}

function formFacts(form: HTMLFormElement, sender: Element): FormFacts {
  const button = isSubmitButton(sender) ? sender : defaultButtonOf(form);
  const method = button?.formMethod || formProperty(form, 'method');
  const elements = [...formProperty(form, 'elements')];
  const sent = elements.filter(isSent);
  const over = sent.length - MAX_FIELDS;
  const rest = over > 0 ? [{ ref: '', label: '…', value: leftOut('moreFields', over), secret: false }] : [];
  const texts = elements.filter(isTextControl);
  return {
    action: button?.hasAttribute('formaction') ? button.formAction : formProperty(form, 'action'),
    method: method === 'post' || method === 'dialog' ? method : 'get',
    search:
      closest(form, 'search, [role=search]') !== undefined ||
      (texts.length === 1 && texts.every((field) => field.matches(SEARCH_FIELD))),
    fields: [...sent.slice(0, MAX_FIELDS).map(fieldFacts), ...rest],
  };
}

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

function isSent(element: Element): element is Field {
  if (element.matches(':disabled')) return false;
  if (isToggle(element)) return element.checked;
  return isTextControl(element) || element.matches('select, input[type=hidden][name], input[type=file]');
}

function fieldFacts(field: Field): FormFacts['fields'][number] {
  // A hidden field is where a page keeps its tokens.
  const secret = isSecretField(field) || (field.type === 'hidden' && /token|csrf|xsrf|nonce|secret/i.test(field.name));
  const shown =
    field instanceof HTMLSelectElement ? [...field.selectedOptions].map(({ label }) => label).join(', ') : field.value;
  const value = secret ? (shown ? '(filled)' : '(empty)') : cut(shown);
  return { ref: refOf(field), label: nameOf(field) || field.name, value, secret };
}
