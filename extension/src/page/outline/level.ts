import type { Ink, Sight } from '../dom/sight.ts';
import type { Item } from './item.ts';

/** What an element takes over from those round it. */
export interface Context {
  sight: Sight;
  covered: boolean;
  /** Where new items go. */
  holder: Item;
  /** The nearest item round it that takes clicks. */
  target: Item | undefined;
  depth: number;
}

/** An element that the outline's walk is in. */
export interface Level extends Context, Ink {
  outer: Level | undefined;
  block: boolean;
  pointer: boolean | undefined;
  /** The item that this element opened, if any. */
  item: Item | undefined;
}
