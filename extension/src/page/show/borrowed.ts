import type { Kit } from './kit.ts';

if (!globalThis.tabductKit) throw new Error('The page script is not in this document.');

export const kit: Kit = globalThis.tabductKit;
