import { ToolError } from '../../../../protocol/errors.ts';
import type { Step } from '../../../../protocol/generated/types.ts';
import type { Chord, Point } from '../../page/act/types.ts';
import type { Page, Permit, TabHandle } from '../../worker/handles.ts';

/** A checked target: visible, enabled, scrolled into view and topmost. The point is in the top viewport's CSS pixels. */
export interface Spot extends Point {
  page: Page;
  ref: string;
}

/** Real input for one step. The engine aims, focuses, reads back and settles; this only sends. */
export interface TrustedInput {
  click(at: Spot, how: Pick<Step, 'button' | 'count' | 'modifiers'>): Promise<void>;
  hover(at: Spot): Promise<void>;
  drag(from: Spot, to: Point): Promise<void>;
  wheel(at: Spot, dx: number, dy: number): Promise<void>;
  /** Goes to the focused element of `page`. */
  insertText(page: Page, text: string): Promise<void>;
  press(page: Page, chord: Chord): Promise<void>;
  /** Answers a dialog that is open already, and returns its text. Undefined when there is none. */
  answerDialog(accept: boolean, text?: string): Promise<string | undefined>;
}

export async function realInput(_tab: TabHandle, _permit: Permit, asked?: boolean): Promise<TrustedInput | undefined> {
  if (!asked) return undefined;
  throw new ToolError(
    'DEVTOOLS_UNAVAILABLE',
    'This build cannot send real input.',
    'Leave trusted out.',
    'not_started',
  );
}
