import type { Download } from '../../../browser/downloads/tracker.ts';
import type { Activity } from '../../../browser/network/activity.ts';
import type { TabGuard } from '../../gate/guard.ts';
import { activity, downloadLimit, downloads, reviewDownloadLimit } from './recorders.ts';

/** The tab's requests, but for sockets, media, beacons and event streams. Their events lag the page by a few ms. */
export interface Requests {
  mark(): number;
  /** With no mark: all of them. `dataOnly` leaves out images and fonts. */
  since(mark?: number, dataOnly?: boolean): Activity;
  /** Resolves when a request starts or ends, or when the time is up. */
  changed(timeoutMs: number): Promise<void>;
}

export interface Downloads {
  /** A time, in milliseconds since the epoch. */
  mark(): number;
  since(mark?: number): Promise<Download[]>;
  /** The page asked for a download that Chrome has not listed yet. */
  expected(mark: number): boolean;
  /** Resolves when a download is asked for, begins, gets its path or ends, or when the time is up. */
  changed(timeoutMs: number): Promise<void>;
}

export function requestsOf(guard: TabGuard): Requests {
  return {
    mark: () => activity.mark(),
    since: (mark = 0, dataOnly) => activity.since(guard.chromeId, mark, dataOnly),
    changed: (timeoutMs) => guard.abortable(activity.changes.next(guard.chromeId, timeoutMs)),
  };
}

/** Call when a step has been authorized. */
export function admitDownloads(guard: TabGuard): void {
  guard.defer(downloadLimit.lift(guard.chromeId));
}

export function downloadsOf(guard: TabGuard): Downloads {
  reviewDownloadLimit(guard.chromeId);
  return {
    mark: () => Date.now(),
    async since(mark = 0): Promise<Download[]> {
      const { url: topUrl } = await guard.tab.info();
      return downloads.since(guard.chromeId, mark, (url) => guard.mayRead(topUrl, url));
    },
    expected: (mark) => downloads.isExpecting(guard.chromeId, mark),
    changed: (timeoutMs) => guard.abortable(downloads.changes.next(guard.chromeId, timeoutMs)),
  };
}
