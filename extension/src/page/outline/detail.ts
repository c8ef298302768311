import { hideEchoes } from '../dom/echoes.ts';
import { linkTarget } from '../dom/link.ts';
import {
  attribute,
  clientHeight,
  clientWidth,
  matches,
  matchesRare,
  scrollHeight,
  scrollLeft,
  scrollTop,
  scrollWidth,
} from '../dom/native.ts';
import { isSecretField } from '../dom/secrets.ts';
import { flatten } from '../dom/text.ts';
import { quoted } from './item.ts';

const MAX_VALUE = 2000;
const MAX_WHOLE_VALUE = 1_000_000;
const MAX_OPTIONS = 25;
const MAX_WHOLE_OPTIONS = 5000;

/** The word for each value of each ARIA state. */
const ARIA_STATES: [string, Record<string, string>][] = [
  ['aria-checked', { true: 'checked', mixed: 'mixed' }],
  ['aria-pressed', { true: 'pressed', mixed: 'mixed' }],
  ['aria-selected', { true: 'selected' }],
  ['aria-expanded', { true: 'expanded', false: 'collapsed' }],
  ['aria-current', Object.fromEntries(['true', 'page', 'step', 'location', 'date', 'time'].map((v) => [v, 'current']))],
  ['aria-sort', { ascending: 'ascending', descending: 'descending' }],
  ['aria-haspopup', { true: 'has-menu', menu: 'has-menu' }],
  ['aria-disabled', { true: 'disabled' }],
  ['aria-readonly', { true: 'readonly' }],
  ['aria-required', { true: 'required' }],
  ['aria-invalid', { true: 'invalid' }],
  ['aria-busy', { true: 'busy' }],
];
const HAS_ARIA_STATE = `${ARIA_STATES.map(([name]) => `[${name}]`).join()},[aria-valuenow],[aria-valuetext]`;
const NATIVE_STATES = [
  [':disabled', 'disabled'],
  ['[readonly]', 'readonly'],
  [':required', 'required'],
  [':user-invalid', 'invalid'],
] as const;
/** Input types that the role does not tell, and that decide what may be typed. */
const TYPES_SHOWN = new Set(['color', 'date', 'datetime-local', 'file', 'month', 'time', 'week']);

export function valueDetail(given: string, whole: boolean): string {
  const value = hideEchoes(given);
  const limit = whole ? MAX_WHOLE_VALUE : MAX_VALUE;
  if (value.length <= limit) return value && ` value=${quoted(value)}`;
  return ` value=${quoted(value.slice(0, limit))} +${value.length - limit} characters`;
}

function fieldValue(field: HTMLInputElement | HTMLTextAreaElement, name: string, whole: boolean): string {
  if (isSecretField(field)) return field.value ? ' secret filled' : ' secret empty';
  const hint = field.value ? '' : flatten(field.placeholder.slice(0, MAX_VALUE));
  return hint && hint !== name ? ` placeholder=${quoted(hint)}` : valueDetail(field.value, whole);
}

function inputDetail(input: HTMLInputElement, role: string, name: string, whole: boolean): string {
  const { type } = input;
  if (type === 'checkbox' && input.indeterminate) return ' mixed';
  if (type === 'checkbox' || type === 'radio') return input.checked ? ' checked' : '';
  const kind = TYPES_SHOWN.has(type) ? ` type=${type}` : '';
  if (type === 'file') return kind + valueDetail([...(input.files ?? [])].map((file) => file.name).join(', '), whole);
  if (role === 'button' && /^(button|submit|reset|image)$/.test(type)) return '';
  const range = type === 'range' ? ` range=${Number(input.min) || 0}..${Number(input.max || 100)}` : '';
  return kind + fieldValue(input, name, whole) + range;
}

function selectDetail(select: HTMLSelectElement, whole: boolean): string {
  const labels = (options: Iterable<HTMLOptionElement>): string[] =>
    Iterator.from(options)
      .filter((option) => !option.hidden || option.selected)
      .take(whole ? MAX_WHOLE_OPTIONS : MAX_OPTIONS)
      .map((option) => quoted(flatten(option.label.slice(0, MAX_VALUE))))
      .toArray();
  const chosen = labels(select.selectedOptions);
  const offered = labels(select.options);
  const more = offered.length >= MAX_OPTIONS ? select.length - offered.length : 0;
  return (
    (select.multiple ? ' multiple' : '') +
    (chosen.length > 0 ? ` value=${chosen.join()}` : '') +
    (offered.length > 0 ? ` options=${offered.join()}` : '') +
    (more > 0 ? ` +${more} options` : '')
  );
}

function nativeDetail(element: Element, tag: string, role: string, name: string, whole: boolean): string {
  if (tag === 'a' || tag === 'area') {
    const target = linkTarget(element);
    return target && ` ${target}`;
  }
  if (tag === 'summary') return matches(element, 'details[open] > *') ? ' expanded' : ' collapsed';
  if (element instanceof HTMLInputElement) return inputDetail(element, role, name, whole);
  if (element instanceof HTMLTextAreaElement)
    return `${fieldValue(element, name, whole)} multiline${scrollDetail(element, getComputedStyle(element))}`;
  if (element instanceof HTMLSelectElement) return selectDetail(element, whole);
  if (element instanceof HTMLMediaElement) return element.paused ? ' paused' : ' playing';
  if (element instanceof HTMLProgressElement && element.position < 0) return ' busy';
  const isGauge = element instanceof HTMLProgressElement || element instanceof HTMLMeterElement;
  return isGauge ? ` value="${element.value} of ${element.max}"` : '';
}

/** Value and state. `whole` lifts the limits on a long value or list of options. */
export function detailOf(element: Element, tag: string, role: string, name: string, whole: boolean): string {
  const native = nativeDetail(element, tag, role, name, whole);
  const isField = tag === 'input' || tag === 'button' || tag === 'select' || tag === 'textarea';
  const hasAria = matchesRare(element, HAS_ARIA_STATE);
  if (!isField && !hasAria) return native;
  const states = new Set<string>();
  if (isField) for (const [selector, word] of NATIVE_STATES) if (matches(element, selector)) states.add(` ${word}`);
  if (!hasAria) return native + [...states].join('');
  for (const [state, wordFor] of ARIA_STATES) {
    const value = attribute(element, state) ?? '';
    // A native checkbox knows better than its attribute.
    if (Object.hasOwn(wordFor, value) && !(tag === 'input' && state === 'aria-checked'))
      states.add(` ${wordFor[value]}`);
  }
  if (role === 'tab' || tag === 'summary') for (const word of [' expanded', ' collapsed']) states.delete(word);
  const value = isField ? '' : (attribute(element, 'aria-valuetext') ?? attribute(element, 'aria-valuenow') ?? '');
  return native + valueDetail(value, false) + [...states].join('');
}

/** How far a region is scrolled, and how far it can be. Empty if it does not scroll. */
export function scrollDetail(element: Element, style: CSSStyleDeclaration): string {
  const axis = (name: string, overflow: string, at: number, range: number): string =>
    range > 2 && (overflow === 'auto' || overflow === 'scroll') ? ` scroll-${name}=${Math.round(at)}/${range}` : '';
  return (
    axis('y', style.overflowY, scrollTop(element), scrollHeight(element) - clientHeight(element)) +
    axis('x', style.overflowX, scrollLeft(element), scrollWidth(element) - clientWidth(element))
  );
}
