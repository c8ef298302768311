import type { TabGuard, TabWatcher, WatchPolicy } from '../gate/guard.ts';
import { forgetShots, type Point, screenshotPoint } from './observe/points.ts';
import { startRecording } from './observe/recorders.ts';
import { type Downloads, downloadsOf, type Requests, requestsOf } from './observe/traffic.ts';

interface ObserveFacet {
  requests: Requests;
  downloads: Downloads;
  /** From the pixels of the last screenshot to CSS pixels in the top viewport. It may scroll the point into view. */
  screenshotPoint(x: number, y: number): Promise<Point>;
}

export function observeFacet(guard: TabGuard): ObserveFacet {
  return {
    requests: requestsOf(guard),
    downloads: downloadsOf(guard),
    screenshotPoint: (x, y) => screenshotPoint(guard, x, y),
  };
}

export function observePermitFacet(_guard: TabGuard): object {
  return {};
}

export function observeWatchers(policy: WatchPolicy): TabWatcher[] {
  return [startRecording(policy), { drop: forgetShots }];
}
