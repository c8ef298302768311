import { awaitFrames, readyForInput } from '../focus/frames.ts';

export const focusReads = { awaitFrames, readyForInput };
export const focusWrites = {};
