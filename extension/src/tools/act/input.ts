import type { Point } from '../../page/act/types.ts';
import type { Page } from '../../worker/handles.ts';

/** A checked target: visible, enabled, scrolled into view and topmost. The point is in the top viewport's CSS pixels. */
export interface Spot extends Point {
  page: Page;
  ref: string;
}
