import { isBlock } from '../dom/sight.ts';
import { type FrameSlot, slotFor } from '../passage.ts';
import type { Sink } from './readable.ts';

/** Weakest first. Of the gaps between two words, the strongest stands. */
const GAPS = ['', ' ', '\n', '\n\n'];
const [NONE, SPACE, LINE, PARAGRAPH] = [0, 1, 2, 3];
const PARAGRAPHS = /^(p|h[1-6]|pre|blockquote|table)$/;

/** Plain text, with a line for each block and a tab between cells. */
export class TextSink implements Sink {
  output = '';
  readonly slots: FrameSlot[] = [];
  private gap = NONE;
  /** One for each cell that ended since the last word, so that an empty cell keeps its column. */
  private tabs = '';
  private rowHasText = false;
  private readonly opened: { gap: number; display: string }[] = [];

  constructor(private readonly maxChars: number) {}

  get full(): boolean {
    return this.output.length > this.maxChars;
  }

  open(_element: Element, tag: string, display: string): void {
    let gap = display === 'inline' || display === 'contents' ? NONE : SPACE;
    if (display !== 'table-cell' && isBlock(display)) gap = PARAGRAPHS.test(tag) ? PARAGRAPH : LINE;
    if (display === 'table-row') this.rowHasText = false;
    this.widen(tag === 'br' ? LINE : gap);
    this.opened.push({ gap, display });
  }

  close(): void {
    const { gap = NONE, display } = this.opened.pop() ?? {};
    if (display === 'table-cell') this.tabs += '\t';
    else if (display === 'table-row' || display === 'table') this.tabs = '';
    this.widen(gap);
  }

  text(text: string, asWritten: boolean): void {
    if (!asWritten && text.startsWith(' ')) this.widen(SPACE);
    const words = asWritten ? text : text.trim();
    if (words) this.write(words);
    if (!asWritten && text.endsWith(' ')) this.widen(SPACE);
  }

  frame(element: Element): void {
    this.widen(LINE);
    this.write('');
    this.slots.push(slotFor(element, this.output.length, 0));
    this.widen(LINE);
  }

  private widen(gap: number): void {
    this.gap = Math.max(this.gap, gap);
  }

  private write(text: string): void {
    const isFirst = this.output === '' && this.slots.length === 0;
    const gap = isFirst || (this.tabs && this.rowHasText) ? '' : GAPS[this.gap];
    this.output += gap + this.tabs + text;
    this.gap = NONE;
    this.tabs = '';
    this.rowHasText = true;
  }
}
