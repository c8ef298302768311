import { elementsIn } from './area.ts';
import { moveCursor } from './cursor.ts';
import { untilDone } from './doing.ts';
import { guidePanel } from './guide-panel.ts';
import { findSurface, flash, mark } from './marks.ts';
import { pick } from './picker.ts';

/** None of them changes the page, but for scrolling. Those that wait draw for as long as their request stands. */
export const showMethods = { elementsIn, findSurface, flash, guidePanel, mark, moveCursor, pick, untilDone };
export type ShowMethods = typeof showMethods;
