import { actReads, actWrites } from './methods/act.ts';
import { devReads, devWrites } from './methods/dev.ts';
import { focusReads, focusWrites } from './methods/focus.ts';
import { menuReads } from './methods/menu.ts';
import { observeReads } from './methods/observe.ts';
import { readMethods } from './methods/read.ts';
import type { ShowMethods } from './show/methods.ts';

const reads = { ...readMethods, ...observeReads, ...actReads, ...focusReads, ...devReads, ...menuReads };
const writes = { ...actWrites, ...focusWrites, ...devWrites };

export const methods = { ...reads, ...writes };
/** Those of `show/` join when the worker has injected their bundle. */
export type PageReads = typeof reads & ShowMethods;
/** The worker reaches these only through a permit. */
export type PageWrites = typeof writes;
