import { ToolError } from '../../../../protocol/errors.ts';
import type { Agent } from '../../../../protocol/generated/types.ts';
import type { Gate } from '../gate/gate.ts';
import type { TabGuard } from '../gate/guard.ts';
import { Job } from '../gate/job.ts';
import type { Call, TabHandle } from '../handles.ts';

/** An agent, and a tab that it may be able to read. */
export interface Viewer {
  agent: Agent;
  tabId: string;
  chromeId: number;
}

export const viewerOf = ({ call, tab, chromeId }: TabGuard): Viewer => ({ agent: call.agent, tabId: tab.id, chromeId });

export type ErrandWork<T> = (tab: TabHandle, call: Call) => Promise<T>;

/** A job with no caller. It ends by its signal, and does not make its tab look busy. */
class Errand extends Job {
  override isWaitingForUser = true;

  override timeLeft(): number {
    return Number.POSITIVE_INFINITY;
  }
}

/** The conversation of every errand. */
export const ERRAND = 'errand';

let gate: Gate | undefined;

export function sendErrandsThrough(theGate: Gate): void {
  gate = theGate;
}

/**
 * A guide stays up between two calls, and a recording goes on after its call. Each piece of that work passes the gate
 * as a quiet read of the agent's own, so it ends at a revoke or a handoff, and sees nothing that the agent may not.
 */
export async function errand<T>(
  { agent, tabId }: Pick<Viewer, 'agent' | 'tabId'>,
  signal: AbortSignal,
  work: ErrandWork<T>,
): Promise<T> {
  if (!gate) throw new Error('The gate has not started.');
  // In a conversation of its own, a frame of a video does not become the screenshot that the agent's points refer to.
  const job = new Errand({ ...agent, conversation: ERRAND });
  const stop = (): void => job.abort(new ToolError('CANCELLED', 'It was ended.', 'Make a new call.'));
  signal.addEventListener('abort', stop, { signal: job.signal });
  if (signal.aborted) stop();
  // Of the tools that only read, `wait_for` is the one that may wait on a paused tab.
  return gate.errand(job, 'wait_for', tabId, (tab) => work(tab, job));
}

/** Resolves when the time is up or the signal aborts. */
export function pause(signal: AbortSignal, ms?: number): Promise<void> {
  const over = ms === undefined ? signal : AbortSignal.any([signal, timeout(ms)]);
  return new Promise((resolve) => (over.aborted ? resolve() : over.addEventListener('abort', () => resolve())));
}

/** Unlike `AbortSignal.timeout`, it is held by its timer, and cannot be collected while only `any` refers to it. */
export function timeout(ms: number): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}
