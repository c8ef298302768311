import { addressIn, relative } from '../dom/link.ts';
import { attribute, fromDocument } from '../dom/native.ts';
import { roleOf } from '../dom/role.ts';
import { isBlock } from '../dom/sight.ts';
import { flatten } from '../dom/text.ts';
import type { Sink } from './readable.ts';

const KEPT_TAGS = new Set(
  (
    'a article aside b blockquote br caption code dd del dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 header ' +
    'hr i img li main nav ol p pre s section strong table tbody td tfoot th thead tr ul'
  ).split(' '),
);
const ROLE_TAGS = new Map(
  Object.entries({
    table: 'table',
    grid: 'table',
    treegrid: 'table',
    row: 'tr',
    cell: 'td',
    gridcell: 'td',
    columnheader: 'th',
    rowheader: 'th',
  }),
);
/** Readability goes by these. */
const KEPT_ATTRIBUTES = ['class', 'id', 'role'];
const MAX_ELEMENTS = 50_000;
/** Turndown and Readability recurse. */
const MAX_DEPTH = 60;
/** Turndown takes time by the square of the number of an element's children. */
const MAX_CHILDREN = 200;
const MAX_URL = 2000;

function tagFor(element: Element, tag: string, display: string): string {
  if (attribute(element, 'role')) {
    const role = roleOf(element);
    if (role === 'heading' && !KEPT_TAGS.has(tag))
      return `h${/^[1-6]$/.exec(attribute(element, 'aria-level') ?? '') ?? 2}`;
    const byRole = ROLE_TAGS.get(role);
    if (byRole) return byRole;
  }
  if (KEPT_TAGS.has(tag)) return tag;
  if (tag === 'kbd' || tag === 'samp' || tag === 'tt') return 'code';
  return isBlock(display) ? 'div' : 'span';
}

function address(element: Element, name: string): string | undefined {
  const url = addressIn(element, name);
  if (!url || url.protocol === 'data:' || url.href.length > MAX_URL) return undefined;
  const short = relative(url);
  return short.startsWith('#') ? short : url.href;
}

interface Level {
  copy: HTMLElement;
  children: number;
  /** For each open element inside it that got no copy of its own, the text that follows that element. */
  uncopied: string[];
}

/** Copies what can be read into a document of its own, which loads nothing, runs nothing and holds no secret. */
export class CopySink implements Sink {
  readonly document = fromDocument('implementation').createHTMLDocument(fromDocument('title').slice(0, 1000));
  /** Each stands in the copy as `mark` and its index. */
  readonly frames: Element[] = [];
  readonly mark = `frame${crypto.getRandomValues(new Uint32Array(2)).join('')}n`;
  private level: Level = {
    copy: this.document.body.appendChild(this.document.createElement('div')),
    children: 0,
    uncopied: [],
  };
  private readonly above: Level[] = [];
  private characters = 0;
  private elements = 0;

  constructor(private readonly maxChars: number) {}

  get full(): boolean {
    return this.characters > this.maxChars || this.elements > MAX_ELEMENTS;
  }

  open(element: Element, tag: string, display: string): void {
    const name = tagFor(element, tag, display);
    const inCode = this.level.copy.localName === 'pre';
    if (inCode && name === 'code') this.level.copy.className += ` ${attribute(element, 'class') ?? ''}`;
    if (inCode || name === 'span' || this.above.length >= MAX_DEPTH) {
      const gap = display === 'inline' || display === 'contents' ? '' : ' ';
      const breaksLine = name === 'br' || isBlock(display);
      if (!inCode && gap) this.text(gap, false);
      this.level.uncopied.push(inCode ? (breaksLine ? '\n' : '') : gap);
      return;
    }
    const copy = this.document.createElement(name);
    for (const kept of KEPT_ATTRIBUTES) this.set(copy, kept, attribute(element, kept)?.slice(0, 200));
    if (name === 'a') this.set(copy, 'href', address(element, 'href'));
    else if (name === 'img') {
      this.set(copy, 'src', address(element, 'src'));
      this.set(copy, 'alt', flatten(attribute(element, 'alt')?.slice(0, 1000) ?? ''));
    } else if (name === 'ol') this.set(copy, 'start', attribute(element, 'start'));
    else if (name === 'td' || name === 'th') {
      for (const span of ['colspan', 'rowspan']) this.set(copy, span, attribute(element, span));
    }
    if (display !== 'inline' && /^(a|b|code|em|i|strong)$/.test(name)) this.text(' ', false);
    this.append(copy);
    this.elements++;
    this.above.push(this.level);
    this.level = { copy, children: 0, uncopied: [] };
  }

  close(): void {
    const after = this.level.uncopied.pop();
    if (after === undefined) this.level = this.above.pop() ?? this.level;
    else if (after) this.text(after, true);
  }

  text(text: string, asWritten: boolean): void {
    if (text.trim()) this.characters += text.length;
    if (!asWritten || this.level.copy.localName === 'pre' || !text.includes('\n')) this.append(text);
    else {
      for (const [index, line] of text.split('\n').entries()) {
        if (index > 0) this.append(this.document.createElement('br'));
        this.append(line);
        this.elements++;
      }
    }
  }

  frame(element: Element): void {
    const place = this.document.createElement('div');
    place.append(`${this.mark}${this.frames.push(element) - 1}n`);
    this.append(place);
  }

  private set(copy: Element, name: string, value: string | null | undefined): void {
    if (value) copy.setAttribute(name, value);
  }

  private append(node: Node | string): void {
    const { level } = this;
    const isElement = typeof node !== 'string';
    if (isElement && ++level.children > MAX_CHILDREN && !/^(tr|table|pre)$/.test(level.copy.localName)) {
      const sequel = this.document.createElement(level.copy.localName);
      if (level.copy instanceof HTMLOListElement) sequel.setAttribute('start', `${level.copy.start + MAX_CHILDREN}`);
      level.copy.after(sequel);
      level.copy = sequel;
      level.children = 1;
    }
    level.copy.append(node);
  }
}
