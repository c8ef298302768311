import type { Core } from '../state/tab-events.ts';
import { serveChatPicker } from './chat-picker.ts';
import { sendErrandsThrough } from './errand.ts';
import { judgeOpenedTabsBy } from './opened-tabs.ts';
import { followRecordedTabs } from './recordings.ts';
import { recordTasks } from './task-videos.ts';

export function startShow(ready: Promise<Core>): void {
  serveChatPicker(ready.then(({ state }) => state));
  void ready.then(({ gate, state }) => {
    sendErrandsThrough(gate);
    followRecordedTabs(state);
    recordTasks(state);
    judgeOpenedTabsBy(state);
  });
}
