import { ToolError } from '../../../../protocol/errors.ts';
import { recallTab } from '../../browser/tab-memory.ts';
import { getTab, watchTab } from '../../browser/tabs.ts';
import {
  expandGroup,
  isInUse,
  lockWindow,
  type Place,
  placeOf,
  restoreWindow,
  switchTo,
  type Undo,
} from '../../browser/wake/windows.ts';
import type { TabGuard } from '../gate/guard.ts';
import { tabNotFound, WAKE_REFUSALS } from '../gate/refusals.ts';
import { tryDebugger } from './devtools.ts';

/** How long one way of thawing gets before the next is tried. */
const THAW_MS = 2000;
const IN_USE = 'the user is working in its window';
const ASK_FOR_DEVTOOLS = 'ask the user to switch on Allow DevTools';

/** What each call that holds its tab's window has changed there. */
const changes = new WeakMap<TabGuard, Promise<Undo | undefined>[]>();

export function tabDiscarded(): ToolError {
  const next = 'Load it again with navigate and history "reload". What was typed into it is gone.';
  return new ToolError('TAB_DISCARDED', 'Chrome unloaded this tab to save memory.', next, 'not_started');
}

/** Why this call may not change what the user sees, if it may not. */
export function userRefusal(guard: TabGuard): string | undefined {
  const { wakeRefusal } = guard.allowances();
  return wakeRefusal && WAKE_REFUSALS[wakeRefusal];
}

/** Why the window's active tab may not be switched. Nobody sees that in a minimized window. */
export async function switchRefusal(guard: TabGuard, place: Place): Promise<string | undefined> {
  if (place.minimized) return undefined;
  return userRefusal(guard) ?? ((await isInUse(place)) ? IN_USE : undefined);
}

/** Runs `work` while no other call rearranges the tab's window. */
export async function withWindow<T>(guard: TabGuard, work: (place: Place) => Promise<T>): Promise<T> {
  const unlock = changes.has(guard) ? undefined : await lock(guard);
  try {
    return await work(await placeOf(guard.chromeId));
  } finally {
    unlock?.();
  }
}

/** Wakes the tab until the call ends: it is then the active tab of a window that is not minimized, and has drawn. */
export async function showTab(guard: TabGuard): Promise<void> {
  const isShown = ({ tab, minimized }: Place): boolean => tab.active && !minimized;
  if (isShown(await placeOf(guard.chromeId))) return;
  const refusal = userRefusal(guard) ?? (await show(guard));
  if (refusal) {
    const cause = `The tab is hidden. Without DevTools this needs it in front, and ${refusal}.`;
    throw new ToolError(
      'WAKE_NOT_ALLOWED',
      cause,
      `Read it with get_dom_snapshot, or ${ASK_FOR_DEVTOOLS}.`,
      'not_started',
    );
  }
  await (await guard.tab.page()).ask('awaitFrames', null);
}

/** Tries the ways to thaw a frozen tab, from the one that the user cannot notice to the one that takes the focus. */
export async function thaw(guard: TabGuard): Promise<void> {
  const hasThawed = (): Promise<true | undefined> =>
    watchTab(guard.chromeId, THAW_MS, guard.call.signal, async () =>
      (await getTab(guard.chromeId))?.frozen ? undefined : true,
    );
  const session = await tryDebugger(guard);
  await session?.send('Page.setWebLifecycleState', { state: 'active' });
  if (session && (await hasThawed())) return;
  let refusal = userRefusal(guard);
  if (!refusal) {
    await holdWindow(guard);
    const { tab } = await placeOf(guard.chromeId);
    if (!tab.frozen) return;
    if ((await change(guard, () => expandGroup(tab))) && (await hasThawed())) return;
    refusal = await show(guard);
    if (!refusal && (await hasThawed())) return;
  }
  throw new ToolError(
    'TAB_FROZEN',
    `Chrome froze this tab. ${refusal ? `Thawing it needs waking, and ${refusal}` : 'Waking did not thaw it'}.`,
    `Ask the user to look at the tab${session ? '' : `, or ${ASK_FOR_DEVTOOLS}`}.`,
    'not_started',
  );
}

/** Resolves with the reason if it must not. */
async function show(guard: TabGuard): Promise<string | undefined> {
  await holdWindow(guard);
  const place = await placeOf(guard.chromeId);
  const { tab } = place;
  if (tab.discarded) throw tabDiscarded();
  if (!tab.active) {
    const refusal = await switchRefusal(guard, place);
    if (refusal) return refusal;
    await change(guard, () => expandGroup(tab));
    await change(guard, () => switchTo(tab));
  }
  if (place.minimized) await change(guard, () => restoreWindow(tab));
  return undefined;
}

/** Keeps the window for this call, and undoes the call's changes to it at the end, last first. */
async function holdWindow(guard: TabGuard): Promise<void> {
  if (changes.has(guard)) return;
  const unlock = await lock(guard);
  if (guard.call.signal.aborted) return unlock();
  const made: Promise<Undo | undefined>[] = [];
  changes.set(guard, made);
  guard.defer(async () => {
    // The user may have closed the tab or the window.
    for (const undoing of made.reverse()) await undoing.then((undo) => undo?.()).catch(() => {});
    unlock();
  });
}

/** The change is noted before it is made, so that a call which ends meanwhile still undoes it. */
function change(guard: TabGuard, make: () => Promise<Undo | undefined>): Promise<Undo | undefined> {
  guard.call.signal.throwIfAborted();
  const undoing = make();
  changes.get(guard)?.push(undoing);
  return undoing;
}

async function lock(guard: TabGuard): Promise<() => void> {
  const tab = await recallTab(guard.chromeId);
  if (!tab) throw tabNotFound();
  return lockWindow(tab.windowId, guard.call.signal);
}
