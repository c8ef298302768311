import { flatten, shortened } from '../dom/text.ts';
import { quoted } from '../outline/item.ts';

/** Page text for a message. */
export function quote(text: string, maxLength: number = 200): string {
  return quoted(flatten(shortened(text, maxLength)));
}
