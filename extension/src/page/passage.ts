import { attribute } from './dom/native.ts';
import { flatten } from './dom/text.ts';
import { refOf } from './refs.ts';

/** The end of a read that stopped early may be unfinished, so a read goes this much further than is shown. */
export const SLACK = 1000;

/** A place in a text where the worker puts what a frame holds. */
export interface FrameSlot {
  ref: string;
  offset: number;
  depth: number;
  /** Only to be shown once the frame is known to be readable. */
  title: string;
}

/** What one document adds to a reply. */
export interface Passage {
  text: string;
  slots: FrameSlot[];
  /** False when `text` is only the beginning. */
  whole: boolean;
}

export function slotFor(element: Element, offset: number, depth: number): FrameSlot {
  const title = attribute(element, 'aria-label') ?? attribute(element, 'title') ?? '';
  return { ref: refOf(element), offset, depth, title: flatten(title.slice(0, 200)) };
}
