import { ToolError } from '../../../../protocol/errors.ts';
import { leaseDebugger } from '../../browser/debugger/owner.ts';
import type { DebugSession } from '../../browser/debugger/session.ts';
import type { TabGuard } from '../gate/guard.ts';

/** The debugger for the rest of the call. If DevTools is not allowed yet, a card that shows `reason` asks for it. */
export async function requireDebugger(guard: TabGuard, reason: string): Promise<DebugSession> {
  await guard.requireDevtools(reason);
  return guard.guarded(() => {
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
