import type { Core } from '../state/tab-events.ts';
import { sendErrandsThrough } from './errand.ts';
import { followRecordedTabs } from './recordings.ts';

export function startShow({ gate, state }: Core): void {
  sendErrandsThrough(gate);
  followRecordedTabs(state);
}
