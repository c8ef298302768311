import type { TabGuard, TabWatcher, WatchPolicy } from '../gate/guard.ts';

export function actFacet(_guard: TabGuard): object {
  return {};
}

export function actPermitFacet(_guard: TabGuard): object {
  return {};
}

export function actWatchers(_policy: WatchPolicy): TabWatcher[] {
  return [];
}
