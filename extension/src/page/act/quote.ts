import { flatten } from '../dom/text.ts';

/** Page text for a message: short, on one line, and unable to end its quotes. */
export function quote(text: string, maxLength: number = 200): string {
  return JSON.stringify(flatten(text.slice(0, maxLength)).toWellFormed() + (text.length > maxLength ? '…' : ''));
}
