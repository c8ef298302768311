import { DownloadTracker } from '../../../browser/downloads/tracker.ts';
import { RequestActivity } from '../../../browser/network/activity.ts';
import { RequestEvents } from '../../../browser/network/events.ts';
import type { TabWatcher, WatchPolicy } from '../../gate/guard.ts';

export const activity = new RequestActivity();
export const downloads = new DownloadTracker();

/** Feeds what is kept about the tabs that agents can read. */
export function startRecording(_policy: WatchPolicy): TabWatcher {
  const requests = new RequestEvents([activity, downloads]);
  downloads.listen();
  return {
    start(chromeId: number): void {
      requests.follow(chromeId);
      downloads.follow(chromeId);
    },
    document(chromeId: number, { documentId, frameId }: { documentId: string; frameId: number }): void {
      if (frameId === 0) activity.replacedBy(chromeId, documentId);
    },
    suspend(chromeId: number): void {
      downloads.suspend(chromeId);
    },
    drop(chromeId: number): void {
      requests.leave(chromeId);
      activity.drop(chromeId);
      downloads.drop(chromeId);
    },
  };
}
