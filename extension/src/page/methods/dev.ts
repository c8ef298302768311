import { callPageTool, pageTools } from '../dev/page-tools.ts';
import { markForPrint, unmarkAfterPrint } from '../dev/print.ts';
import { readStorage, removeStorage, writeStorage } from '../dev/storage.ts';
import { readVitals } from '../dev/vitals.ts';
import { noteEchoes } from '../dom/echoes.ts';
import { writtenText } from '../observe/written.ts';

export const devReads = {
  pageTools,
  readVitals,
  markForPrint,
  unmarkAfterPrint,
  writtenText,
  noteEchoes,
  ownOrigin: (_params: null): string => origin,
};

/** Reading storage changes nothing, but takes a permit too. */
export const devWrites = { callPageTool, readStorage, writeStorage, removeStorage };
