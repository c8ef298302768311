import { ToolError } from '../../../../protocol/errors.ts';
import type { Converters } from '../converters/main.ts';
import { fromDocument } from '../dom/native.ts';
import { matchesOf } from '../dom/selector.ts';
import { type PageStatus, pageStatus } from '../dom/status.ts';
import { tidy } from '../dom/text.ts';
import { walk } from '../dom/tree.ts';
import { type FrameSlot, type Passage, SLACK, slotFor } from '../passage.ts';
import { elementOf, refOf } from '../refs.ts';
import { CopySink } from './copy.ts';
import { htmlOf } from './html.ts';
import { pdfText } from './pdf.ts';
import { readInto } from './readable.ts';
import { TextSink } from './text.ts';

const MAX_ARTICLE_CHARS = 1_000_000;
const MAX_ARTICLE_ELEMENTS = 15_000;
const MAX_CANDIDATES = 5;
const DISPLAYS = new Map([
  ['tr', 'table-row'],
  ...['td', 'th'].map((tag) => [tag, 'table-cell'] as const),
  ...['a', 'b', 'br', 'code', 'del', 'em', 'i', 'img', 's', 'strong'].map((tag) => [tag, 'inline'] as const),
]);

export type Format = 'markdown' | 'text' | 'html';

export interface ContentRequest {
  format: Format;
  article?: boolean;
  ref?: string;
  selector?: string;
  maxChars: number;
}

export interface Content extends Passage {
  status: PageStatus;
  /** An article was asked for and none was found, so this is everything. */
  noArticle: boolean;
}

export const hasConverters = (_params: null): boolean => globalThis.tabductConverters !== undefined;

function converters(): Converters {
  if (globalThis.tabductConverters) return globalThis.tabductConverters;
  throw new ToolError(
    'TIMEOUT',
    'The page was too busy to take the Markdown converter.',
    'Try again, or use format "text".',
  );
}

function onlyMatch(selector: string): Element {
  const [first, ...others] = matchesOf(selector);
  if (!first) {
    throw new ToolError('TARGET_NOT_FOUND', 'No element matches the selector.', 'Use find, or give the frameId.');
  }
  if (others.length === 0) return first;
  const refs = [first, ...others].slice(0, MAX_CANDIDATES).map(refOf).join(', ');
  const message = `${others.length + 1} elements match the selector, starting with ${refs}.`;
  throw new ToolError('AMBIGUOUS_TARGET', message, 'Give one of these as ref, or a narrower selector.');
}

function textOf(root: Element, maxChars: number): Passage {
  const sink = new TextSink(maxChars);
  const whole = readInto(sink, root);
  return { text: sink.output, slots: sink.slots, whole };
}

/** Turns the marks that stand for frames into slots. */
function withSlots(marked: string, { mark, frames }: CopySink, whole: boolean): Passage {
  const [first = '', ...rest] = marked.split(new RegExp(`${mark}(\\d+)n`));
  const slots: FrameSlot[] = [];
  let text = first;
  for (let index = 0; index < rest.length; index += 2) {
    const frame = frames[Number(rest[index])];
    if (frame) slots.push(slotFor(frame, text.length, 0));
    text += rest[index + 1];
  }
  return { text, slots, whole };
}

function markdownOf(root: Element, maxChars: number): Passage {
  const sink = new CopySink(maxChars);
  const whole = readInto(sink, root);
  return withSlots(converters().toMarkdown(sink.document.body), sink, whole);
}

/** The copy is not drawn, so its tags alone say how it breaks into lines. */
function textOfCopy(copy: Element): string {
  const sink = new TextSink(Number.POSITIVE_INFINITY);
  walk(copy, {
    enter: (element, tag) => {
      sink.open(element, tag, DISPLAYS.get(tag) ?? 'block');
      return true;
    },
    leave: () => sink.close(),
    text: (node) => sink.text(node.data, node.parentElement?.localName === 'pre'),
  });
  return sink.output;
}

function articleOf(root: Element, format: Format): Passage | undefined {
  const sink = new CopySink(MAX_ARTICLE_CHARS);
  const { body } = sink.document;
  if (!readInto(sink, root) || body.getElementsByTagName('*').length > MAX_ARTICLE_ELEMENTS) {
    throw new ToolError(
      'TOO_LARGE',
      'The page is too large to pick an article from.',
      'Leave article out, or give a ref.',
    );
  }
  const headline = body.querySelector('article h1, main h1') ?? body.querySelector('h1');
  const words = headline?.textContent;
  const { pickArticle, toMarkdown } = converters();
  const article = pickArticle(sink.document);
  if (!(article instanceof HTMLElement)) return undefined;
  // Readability takes the headline out, as the title.
  const hasHeadline = [...article.querySelectorAll('h1, h2')].some((heading) => heading.textContent === words);
  if (headline && !hasHeadline) article.prepend(headline);
  const text = format === 'html' ? article.innerHTML : format === 'text' ? textOfCopy(article) : toMarkdown(article);
  const passage = withSlots(text, sink, true);
  // A page of nothing but frames has no article of its own.
  return passage.text.trim() ? { ...passage, slots: [] } : undefined;
}

const READERS = { markdown: markdownOf, text: textOf, html: htmlOf };

async function pdfContent(status: PageStatus, maxChars: number): Promise<Content> {
  const text = await pdfText();
  if (text === undefined) {
    const next = 'Try again if it is still loading, or take a screenshot.';
    throw new ToolError('TIMEOUT', "This is a PDF, and the browser's viewer did not give its text.", next);
  }
  return { text: tidy(text.slice(0, maxChars)), slots: [], whole: text.length <= maxChars, status, noArticle: false };
}

export function content({ format, article, ref, selector, maxChars }: ContentRequest): Content | Promise<Content> {
  const status = pageStatus();
  if (status.pdf) return pdfContent(status, maxChars + SLACK);
  const root: Element | null = ref ? elementOf(ref) : selector ? onlyMatch(selector) : fromDocument('documentElement');
  if (!root) return { text: '', slots: [], whole: true, status, noArticle: false };
  const found = article ? articleOf(root, format) : undefined;
  const passage = found ?? READERS[format](root, maxChars + SLACK);
  const whole = passage.whole && passage.text.length <= maxChars + SLACK;
  return {
    ...passage,
    text: passage.text.slice(0, maxChars + SLACK),
    whole,
    status,
    noArticle: article === true && !found,
  };
}
