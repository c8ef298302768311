import { CHUNK, flatten, keepsSpaces, tidy } from '../dom/text.ts';
import { newItem } from './item.ts';
import type { Context } from './level.ts';

const MAX_LINE = 1500;

/** Gathers the text of neighbouring nodes, until an item or a block parts it. */
export class TextRun {
  private text = '';
  private start: Element | Text | undefined;
  private style: CSSStyleDeclaration | undefined;

  get isFull(): boolean {
    return this.text.length >= CHUNK;
  }

  append(node: Element | Text, text: string, style: CSSStyleDeclaration): void {
    if (!this.start && text.trim()) {
      this.start = node;
      this.style = style;
    }
    if (this.start) this.text += text;
  }

  /** Adds the text to the holder as lines, and begins anew. Returns its length. */
  end({ holder, covered }: Context): number {
    const { text: raw, start: node, style } = this;
    if (!node) return 0;
    this.text = '';
    this.start = undefined;
    const asWritten = style && /\n| {2}/.test(raw) && keepsSpaces(style);
    const text = asWritten ? tidy(raw).trimEnd() : flatten(raw);
    for (let start = 0; start < text.length; ) {
      const end = lineEnd(text, start);
      holder.children.push(newItem('text', node, 'text', text.slice(start, end), covered));
      start = end;
    }
    return text.length;
  }
}

/** A long text takes several lines, so that a cut falls between two of them. */
function lineEnd(text: string, start: number): number {
  const end = start + MAX_LINE;
  if (end >= text.length) return text.length;
  const afterSpace = text.slice(start, end).lastIndexOf(' ') + 1;
  if (afterSpace > MAX_LINE / 2) return start + afterSpace;
  return (text.codePointAt(end - 1) ?? 0) > 0xffff ? end - 1 : end;
}
