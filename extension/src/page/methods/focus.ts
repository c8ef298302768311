import { awaitFrames, readyForInput } from '../focus/frames.ts';
import { focusForClick, guardInput, liftGuard } from '../focus/guard.ts';

export const focusReads = { awaitFrames, readyForInput };
export const focusWrites = { guardInput, liftGuard, focusForClick };
