import type { TabGuard, TabWatcher, WatchPolicy } from '../gate/guard.ts';

export function observeFacet(_guard: TabGuard): object {
  return {};
}

export function observePermitFacet(_guard: TabGuard): object {
  return {};
}

export function observeWatchers(_policy: WatchPolicy): TabWatcher[] {
  return [];
}
