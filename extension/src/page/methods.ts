import { actReads, actWrites } from './methods/act.ts';
import { focusReads, focusWrites } from './methods/focus.ts';
import { observeReads } from './methods/observe.ts';
import { readMethods } from './methods/read.ts';

const reads = { ...readMethods, ...observeReads, ...actReads, ...focusReads };
const writes = { ...actWrites, ...focusWrites };

export const methods = { ...reads, ...writes };
export type PageReads = typeof reads;
/** The worker reaches these only through a permit. */
export type PageWrites = typeof writes;
