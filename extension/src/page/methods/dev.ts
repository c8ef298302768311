import { callPageTool, pageTools } from '../dev/page-tools.ts';
import { markForPrint, unmarkAfterPrint } from '../dev/print.ts';
import { readStorage, removeStorage, writeStorage } from '../dev/storage.ts';
import { readVitals } from '../dev/vitals.ts';

export const devReads = { pageTools, readVitals, markForPrint, unmarkAfterPrint };

/** Reading storage changes nothing, but takes a permit too. */
export const devWrites = { callPageTool, readStorage, writeStorage, removeStorage };
