import { ToolError } from '../../../../protocol/errors.ts';
import { isHidden } from '../../browser/wake/windows.ts';
import type { TabGuard } from '../gate/guard.ts';
import { approvalVoid } from '../gate/refusals.ts';
import { type ErrandWork, errand, pause, timeout, viewerOf } from './errand.ts';
import { ongoing } from './ongoing.ts';

/** What may pass while the user goes from page to page. */
const PASSING = new Set([
  'NAVIGATED',
  'NAVIGATION_FAILED',
  'STALE_REF',
  'FRAME_NOT_FOUND',
  'TAB_PAUSED',
  'TAB_FROZEN',
  'TAB_DISCARDED',
  'DIALOG_OPEN',
  'TIMEOUT',
]);
const RETRY_MS = 100;

interface Holder {
  guard: TabGuard;
  isShowing: boolean;
  replaced: AbortController;
  /** Aborts when another call begins or ends its acting on the tab. */
  interruption: AbortController;
}

/** By tab: the one call that is waiting for the user in its page. */
const holders = new Map<number, Holder>();
const holderOf = new WeakMap<TabGuard, Holder>();
const actors = new Set<TabGuard>();

/**
 * An agent's real input is as trusted as the user's. So from a call's first step to its end, nothing in that tab
 * listens for the user or lies in the way.
 */
export function standAsideFor(guard: TabGuard): void {
  if (actors.has(guard)) return;
  const interrupt = (): void => holders.get(guard.chromeId)?.interruption.abort();
  actors.add(guard);
  interrupt();
  guard.defer(() => {
    actors.delete(guard);
    interrupt();
  });
}

function hold(guard: TabGuard): Holder {
  const known = holderOf.get(guard);
  if (known) return known;
  const earlier = holders.get(guard.chromeId);
  // One that is answered, and only waits for its `commit`, is in nobody's way.
  if (earlier?.isShowing && earlier.guard.call.agent.id !== guard.call.agent.id) {
    throw new ToolError('BUSY', 'The user is already being asked something in this tab.', 'Try again later.');
  }
  earlier?.replaced.abort(approvalVoid('A later guide or pick took its place.'));
  const holder = { guard, isShowing: false, replaced: new AbortController(), interruption: new AbortController() };
  holders.set(guard.chromeId, holder);
  holderOf.set(guard, holder);
  guard.defer(() => holders.get(guard.chromeId) === holder && holders.delete(guard.chromeId));
  return holder;
}

/** Runs `show` until it gives an answer: again on each new page, and after each action of an agent. */
export async function display<T>(
  guard: TabGuard,
  timeoutMs: number,
  show: ErrandWork<T | undefined>,
): Promise<T | undefined> {
  const holder = hold(guard);
  holder.isShowing = true;
  return keepShowing(holder, timeoutMs, show).finally(() => (holder.isShowing = false));
}

/** Lists the wait in the badge, the popup and the panel for as long as `wait` runs. The user can dismiss it there. */
export async function announced<T>(guard: TabGuard, kind: 'guide' | 'pick', wait: () => Promise<T>): Promise<T> {
  const { chromeId: tab, call } = guard;
  const isUnseen = await isHidden(tab);
  const { replaced } = hold(guard);
  const over = new AbortController();
  const next = 'Do not show it again unasked.';
  const dismiss = (): void => replaced.abort(new ToolError('APPROVAL_DENIED', `The user dismissed the ${kind}.`, next));
  ongoing.add({ kind, agent: call.agent.name, tab, isUnseen }, over.signal, dismiss);
  return wait().finally(() => over.abort());
}

async function keepShowing<T>(
  holder: Holder,
  timeoutMs: number,
  show: ErrandWork<T | undefined>,
): Promise<T | undefined> {
  const { guard } = holder;
  const ended = AbortSignal.any([guard.call.signal, holder.replaced.signal]);
  const late = timeout(timeoutMs);
  const viewer = viewerOf(guard);
  const whenOpen: ErrandWork<T | undefined> = (tab, call) => tab.whenOpen(timeoutMs).then(() => show(tab, call));
  for (;;) {
    ended.throwIfAborted();
    if (late.aborted) return undefined;
    holder.interruption = new AbortController();
    const signal = AbortSignal.any([ended, late, holder.interruption.signal]);
    const isInTheWay = [...actors].some((actor) => actor.chromeId === guard.chromeId && actor !== guard);
    const answer = await (isInTheWay ? pause(signal) : errand(viewer, signal, whenOpen)).catch((error: unknown) => {
      if (!signal.aborted && !(error instanceof ToolError && PASSING.has(error.code))) throw error;
      return pause(signal, RETRY_MS);
    });
    if (answer !== undefined) return answer;
  }
}
