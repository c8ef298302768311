import { ToolError } from '../../../../protocol/errors.ts';
import { attachedSession, leaseDebugger } from '../../browser/debugger/owner.ts';
import { type DebugSession, dialogOpen } from '../../browser/debugger/session.ts';
import { noticedDialog } from '../../browser/wake/dialog-notices.ts';
import type { TabGuard } from '../gate/guard.ts';

/** The debugger for the rest of the call. If DevTools is not allowed yet, a card that shows `reason` asks for it. */
export async function requireDebugger(guard: TabGuard, reason: string): Promise<DebugSession> {
  await guard.requireDevtools(reason);
  return guard.guarded(async () => {
    // Attaching to a page that a dialog holds would hang.
    if (!attachedSession(guard.chromeId) && (await noticedDialog(guard.chromeId))) throw dialogOpen();
    guard.call.signal.throwIfAborted();
    const { session, release } = leaseDebugger(guard.chromeId);
    guard.defer(release);
    return session;
  });
}

/** The debugger for the rest of the call, if DevTools is allowed and Chrome lets it attach. Never asks. */
export async function tryDebugger(guard: TabGuard): Promise<DebugSession | undefined> {
  if (!guard.allowances().devtools) return undefined;
  try {
    return await requireDebugger(guard, '');
  } catch (error) {
    if (error instanceof ToolError && error.code === 'DEVTOOLS_UNAVAILABLE') return undefined;
    throw error;
  }
}
