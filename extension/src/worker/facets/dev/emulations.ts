import { ToolError } from '../../../../../protocol/errors.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { onDebuggerAttach } from '../../../browser/debugger/events.ts';
import { attachedSession, type Lease, leaseDebugger } from '../../../browser/debugger/owner.ts';
import type { DebugSession } from '../../../browser/debugger/session.ts';
import { applyEmulation, type Emulation } from '../../../browser/dev/emulation.ts';
import { requireDebugger } from '../../focus/devtools.ts';
import type { TabGuard, TabWatcher, WatchPolicy } from '../../gate/guard.ts';
import { stillStands } from './standing.ts';

interface Emulated {
  emulation: Emulation;
  /** By agent, the last call that changed it. It ends with the share of any of them. */
  guards: Map<string, TabGuard>;
  /** Where the tab has gone since, if some agent may read it there. */
  url?: string;
  /** Chrome forgets an emulation when the debugger leaves. */
  lease?: Lease;
}

const tabs = new Map<number, Emulated>();

export const emulationOf = ({ chromeId }: TabGuard): Emulation => tabs.get(chromeId)?.emulation ?? {};

async function applyToTab(session: DebugSession, emulation: Emulation): Promise<void> {
  await applyEmulation(session, emulation);
  await Promise.allSettled([...session.children.keys()].map((frame) => applyEmulation(session, emulation, frame)));
}

function keepDebugger(chromeId: number): void {
  const emulated = tabs.get(chromeId);
  if (!emulated) return;
  emulated.lease?.release();
  emulated.lease = leaseDebugger(chromeId);
}

async function undo(chromeId: number): Promise<void> {
  const emulated = tabs.get(chromeId);
  if (!emulated) return;
  tabs.delete(chromeId);
  const session = attachedSession(chromeId);
  // Should this fail, the debugger's leaving undoes it.
  if (session) await applyToTab(session, {}).catch(() => undefined);
  emulated.lease?.release();
}

/** Replaces the tab's emulation. */
export async function emulate(guard: TabGuard, emulation: Emulation): Promise<void> {
  const { chromeId } = guard;
  if (Object.keys(emulation).length === 0) return guard.abortable(undo(chromeId));
  const session = await requireDebugger(guard, 'To emulate another device, place or network.');
  const before = tabs.get(chromeId);
  const guards = new Map(before?.guards).set(guard.call.agent.id, guard);
  tabs.set(chromeId, { emulation, guards, lease: before?.lease });
  keepDebugger(chromeId);
  try {
    await guard.abortable(applyToTab(session, emulation));
  } catch (error) {
    const now = tabs.get(chromeId);
    if (before && now) await applyToTab(session, Object.assign(now, before, { lease: now.lease }).emulation);
    else await undo(chromeId);
    if (error instanceof ToolError) throw error;
    const next = 'Another tab of this site may be emulating a locale or time zone: reset that one.';
    throw new ToolError('NOT_APPLIED', `Chrome refused: ${messageOf(error)}`, next, 'not_started');
  }
}

export function watchEmulations(policy: WatchPolicy): TabWatcher {
  onDebuggerAttach(async (session, sessionId) => {
    const emulated = tabs.get(session.chromeId);
    if (!emulated) return;
    if (sessionId === undefined) keepDebugger(session.chromeId);
    await applyEmulation(session, emulated.emulation, sessionId);
  });
  const review = (): void => {
    for (const [chromeId, { guards, url }] of tabs) {
      if ([...guards.values()].some((guard) => !stillStands(guard, 'act', url))) void undo(chromeId);
    }
  };
  policy.onChange(review);
  return {
    // The debugger leaves a tab that is paused or held, and the emulation with it, until the tab is back.
    start(chromeId: number): void {
      review();
      keepDebugger(chromeId);
    },
    // On a site that only another agent may work on, the debugger stays, and so would the emulation.
    document(chromeId: number, { frameId, url }: { frameId: number; url: string }): void {
      const emulated = tabs.get(chromeId);
      if (!emulated || frameId !== 0) return;
      emulated.url = url;
      review();
    },
    drop: (chromeId) => void undo(chromeId),
  };
}
