// Accessible Name and Description Computation 1.2, as Chromium applies it. dom-accessibility-api does not fit: it
// reads a password field that a label holds or names, does not enter shadow roots, and has no bound.

import { labelsOf } from './labels.ts';
import {
  attribute,
  checkVisibility,
  firstChild,
  isText,
  nextSibling,
  queryAll,
  referencedBy,
  styleOf,
  tagOf,
} from './native.ts';
import { CONTROL_ROLES, FIELD_TAGS, NAMED_BY_CONTENT, roleOf } from './role.ts';
import { isSecretField } from './secrets.ts';
import { shadowRootOf } from './shadow.ts';
import { flatten, isMasked, textOf } from './text.ts';
import { type Visitor, walk } from './tree.ts';

export const MAX_NAME = 300;
const MAX_RAW = 20 * MAX_NAME;
const MAX_ELEMENTS = 1000;

export interface Name {
  text: string;
  /** The name says all that is inside the element: there is no other text, and no control. */
  complete: boolean;
}

const CAPTIONS = new Map([
  ['fieldset', ':scope > legend'],
  ['table', ':scope > caption'],
  ['svg', ':scope > title'],
]);
const DEFAULT_BUTTON_NAMES = new Map([
  ['submit', 'Submit'],
  ['reset', 'Reset'],
  ['image', 'Submit'],
  ['file', 'Choose File'],
]);
const NEVER_READ = new Set(['script', 'style', 'noscript', 'template', 'iframe', 'frame', 'object', 'embed', 'desc']);
/** Popups and regions inside a control are not part of its name. */
const NOT_IN_NAMES = new Set(['menu', 'tree', 'group', 'dialog', 'navigation', 'tabpanel', 'toolbar', 'grid']);

const filled = (element: Element, name: string): string | undefined => attribute(element, name)?.trim() || undefined;

function generatedText(element: Element, pseudo: '::before' | '::after'): string {
  const { content } = getComputedStyle(element, pseudo);
  // What follows a slash is the alternative text.
  return /"((?:[^"\\]|\\.)*)"$/.exec(content)?.[1]?.replace(/\\([\da-f]+ ?|(.))/g, '$2') ?? '';
}

/** What a field inside a label adds to it (step 2C). */
function embeddedValue(element: Element, role: string): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(' ');
  if (role === 'slider' || role === 'spinbutton') {
    const value = filled(element, 'aria-valuetext') ?? filled(element, 'aria-valuenow');
    if (value) return isSecretField(element) ? '' : value;
  }
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return undefined;
  if (isSecretField(element)) return '';
  if (role === 'button' || role === 'checkbox' || role === 'radio' || role === 'switch') return undefined;
  return element.value.slice(0, MAX_RAW);
}

function textAlternative(element: Element, tag: string): string | undefined {
  if (tag === 'img' || tag === 'area') return attribute(element, 'alt') ?? filled(element, 'title');
  if (tag === 'option' || tag === 'optgroup') return filled(element, 'label');
  if (element instanceof HTMLInputElement && /^(button|submit|reset|image)$/.test(element.type)) {
    const own = element.type === 'image' ? (filled(element, 'alt') ?? filled(element, 'title')) : undefined;
    return own ?? attribute(element, 'value') ?? DEFAULT_BUTTON_NAMES.get(element.type);
  }
  const selector = CAPTIONS.get(tag);
  const caption = selector && queryAll(element, selector)[0];
  return caption ? new Content(element, caption, true).read() || undefined : undefined;
}

/** Gathers the text under `root`, for the name of `owner` (step 2F). */
class Content implements Visitor {
  done = false;
  complete = true;
  private gathered = '';
  private elements = 0;
  private readonly open: { gap: string; start: number; visible: boolean }[] = [];
  private readonly withHidden: boolean;

  constructor(
    private readonly owner: Element,
    private readonly root: Element,
    private readonly referenced: boolean,
    private readonly withGenerated: boolean = false,
  ) {
    // A hidden element that is named as a label is read with all that is in it (step 2A).
    this.withHidden = referenced && !checkVisibility(root, { visibilityProperty: true });
  }

  read(): string {
    walk(this.root, this);
    return this.gathered;
  }

  enter(element: Element, tag: string): boolean {
    if (++this.elements > MAX_ELEMENTS) return this.stop();
    const isRoot = element === this.root;
    if (NEVER_READ.has(tag)) return this.skip();
    if (element === this.owner && !isRoot) return this.add(' ');
    const style = styleOf(element);
    const { display } = style;
    if (display === 'none' && !this.withHidden && !isRoot) return false;
    const visible = (this.withHidden || style.visibility === 'visible') && (FIELD_TAGS.has(tag) || !isMasked(style));
    if (!isRoot && !this.withHidden && attribute(element, 'aria-hidden') === 'true') return this.skip();
    const gap = display === 'inline' && tag !== 'br' ? '' : ' ';
    if (visible && (!isRoot || this.referenced)) {
      const role = roleOf(element, tag);
      if (CONTROL_ROLES.has(role)) this.complete = false;
      if (!isRoot && NOT_IN_NAMES.has(role)) return this.skip();
      const own = this.nameOfPart(element, tag, role);
      if (own !== undefined) {
        if (firstChild(element)) this.complete = false;
        return this.add(own && ` ${own} `);
      }
    }
    this.add(gap);
    this.open.push({ gap, start: this.gathered.length, visible });
    if (this.withGenerated) this.add(generatedText(element, '::before'));
    return true;
  }

  leave(element: Element): void {
    if (this.withGenerated) this.add(generatedText(element, '::after'));
    const level = this.open.pop();
    if (level?.visible && level.start === this.gathered.length && element !== this.owner) {
      this.add(filled(element, 'title') ?? '');
    }
    this.add(level?.gap ?? '');
  }

  text(node: Text): void {
    if (this.open.at(-1)?.visible) this.add(textOf(node, MAX_RAW));
  }

  private nameOfPart(element: Element, tag: string, role: string): string | undefined {
    const value = element === this.owner ? undefined : embeddedValue(element, role);
    if (value !== undefined) return value;
    const labelled = this.referenced ? undefined : fromLabelledBy(element);
    return labelled ?? filled(element, 'aria-label') ?? textAlternative(element, tag);
  }

  private add(text: string): false {
    this.gathered += text;
    return this.gathered.length >= MAX_RAW ? this.stop() : false;
  }

  private skip(): false {
    this.complete = false;
    return false;
  }

  private stop(): false {
    this.done = true;
    return this.skip();
  }
}

function fromElements(owner: Element, sources: Element[]): string | undefined {
  if (sources.length === 0) return undefined;
  // A text area's children are its first value.
  const readable = sources.filter((source) => source !== owner || !isSecretField(owner));
  return (
    readable
      .map((source) => new Content(owner, source, true).read())
      .join(' ')
      .trim() || undefined
  );
}

function fromLabelledBy(element: Element): string | undefined {
  return fromElements(element, referencedBy(element, 'aria-labelledby'));
}

function fromContent(element: Element, tag: string): Name {
  const only = firstChild(element);
  if (only && !nextSibling(only) && isText(only) && !shadowRootOf(element, tag) && !isMasked(styleOf(element))) {
    const text = flatten(textOf(only, MAX_RAW));
    if (text) return { text, complete: true };
  }
  const content = new Content(element, element, false);
  // Text from style sheets costs three times as much to read, and matters when there is no other.
  const text = flatten(content.read()) || flatten(new Content(element, element, false, true).read());
  return { text, complete: content.complete };
}

function uncutName(element: Element, tag: string, role: string): Name {
  // A frame's title can give away a site that the user blocked.
  if (role === 'iframe') return { text: '', complete: true };
  const given =
    fromLabelledBy(element) ??
    filled(element, 'aria-label') ??
    fromElements(element, labelsOf(element, tag)) ??
    textAlternative(element, tag);
  if (given) return { text: flatten(given), complete: false };
  const readsContent = NAMED_BY_CONTENT.has(role) && tag !== 'textarea' && tag !== 'select';
  const content = readsContent ? fromContent(element, tag) : undefined;
  if (content?.text) return content;
  const last = filled(element, 'title') ?? filled(element, 'placeholder') ?? filled(element, 'aria-placeholder');
  const fallback = element instanceof HTMLInputElement ? DEFAULT_BUTTON_NAMES.get(element.type) : undefined;
  return { text: flatten(fallback ?? last ?? ''), complete: false };
}

export function computeName(element: Element, tag: string, role: string): Name {
  const name = uncutName(element, tag, role);
  return name.text.length > MAX_NAME ? { text: `${name.text.slice(0, MAX_NAME - 1)}…`, complete: false } : name;
}

/** The accessible name, on one line. It never holds a secret. */
export function nameOf(element: Element, role: string = roleOf(element)): string {
  return computeName(element, tagOf(element), role).text;
}

/** The text inside any element, read like a button's name. */
export function contentOf(element: Element): string {
  return isSecretField(element) ? '' : fromContent(element, tagOf(element)).text.slice(0, MAX_NAME);
}
