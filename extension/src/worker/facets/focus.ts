import type { TabGuard, TabWatcher, WatchPolicy } from '../gate/guard.ts';

export function focusFacet(_guard: TabGuard): object {
  return {};
}

export function focusPermitFacet(_guard: TabGuard): object {
  return {};
}

export function focusWatchers(_policy: WatchPolicy): TabWatcher[] {
  return [];
}

/** Runs before a call first reaches a page: thaws or wakes the tab, or refuses at once. */
export async function prepareTab(_guard: TabGuard, _tab: chrome.tabs.Tab): Promise<void> {}

/** Runs when a page has been silent for a while, and throws if it knows why (an open dialog, a frozen tab). */
export async function explainSilence(_guard: TabGuard): Promise<void> {}
