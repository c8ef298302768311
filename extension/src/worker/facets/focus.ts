import { onDebuggerDetach } from '../../browser/debugger/events.ts';
import { attachedSession, attachedTabs, detachDebugger } from '../../browser/debugger/owner.ts';
import { dialogOpen } from '../../browser/debugger/session.ts';
import { getTab } from '../../browser/tabs.ts';
import { forgetDialog, listenForNotices } from '../../browser/wake/dialog-notices.ts';
import { isHidden } from '../../browser/wake/windows.ts';
import { tryDebugger } from '../focus/devtools.ts';
import { answerDialog, openDialogOf } from '../focus/dialogs.ts';
import { type RealInput, realInput } from '../focus/real-input.ts';
import { tabDiscarded, thaw } from '../focus/waking.ts';
import type { TabGuard, TabWatcher, WatchPolicy } from '../gate/guard.ts';

export interface FocusPermit {
  realInput(asked?: boolean): Promise<RealInput | undefined>;
  /** Answers a dialog that is open already. Resolves with its text, or with nothing when there is none. */
  answerDialog(accept: boolean, text?: string): Promise<string | undefined>;
}

/** The thaw that each call has under way. */
const thawing = new WeakMap<TabGuard, Promise<void>>();

export function focusFacet(_guard: TabGuard): object {
  return {};
}

export function focusPermitFacet(guard: TabGuard): FocusPermit {
  return {
    realInput: (asked) => realInput(guard, asked),
    answerDialog: (accept, text) => answerDialog(guard, accept, text),
  };
}

export function focusWatchers(policy: WatchPolicy): TabWatcher[] {
  const watched = new Set<number>();
  listenForNotices((chromeId) => watched.has(chromeId));
  onDebuggerDetach((chromeId, byUser) => byUser && policy.devtoolsCancelled(chromeId));
  policy.onChange(() => {
    for (const chromeId of attachedTabs()) if (!policy.devtoolsAllowed(chromeId)) detachDebugger(chromeId);
  });
  const leave = (chromeId: number): void => {
    watched.delete(chromeId);
    forgetDialog(chromeId);
    detachDebugger(chromeId);
  };
  return [
    {
      start: (chromeId) => watched.add(chromeId),
      suspend: leave,
      drop: leave,
    },
  ];
}

/** Runs before a call first reaches a page: thaws or wakes the tab, or refuses at once. */
export async function prepareTab(guard: TabGuard, tab: chrome.tabs.Tab): Promise<void> {
  // The gate's last look may be from before a navigation, which loads and thaws a tab.
  if (tab.discarded || tab.frozen) await rouse(guard);
  const session = attachedSession(guard.chromeId);
  if (session?.dialog) throw dialogOpen();
  // Under the debugger a hidden page counts as visible, and so goes on drawing and running its timers.
  if (guard.allowances().devtools && (session || (await isHidden(guard.chromeId)))) await tryDebugger(guard);
}

/** Runs when a page has been silent for a while, and throws if it knows why (an open dialog, a frozen tab). */
export async function explainSilence(guard: TabGuard): Promise<void> {
  await rouse(guard);
  if (await openDialogOf(guard.chromeId)) throw dialogOpen();
}

/** Thaws a frozen tab. A discarded one is never loaded unasked. */
async function rouse(guard: TabGuard): Promise<void> {
  const tab = await getTab(guard.chromeId);
  if (tab?.discarded && tab.status !== 'loading') throw tabDiscarded();
  if (!tab?.frozen) return;
  const underWay = thawing.get(guard) ?? thaw(guard).finally(() => thawing.delete(guard));
  thawing.set(guard, underWay);
  await underWay;
}
