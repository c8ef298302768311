import type { TabGuard } from '../../gate/guard.ts';

/** Whether what a call left running on its tab may go on: its agent still has the share, and that allows DevTools. */
export function stillStands(guard: TabGuard, needs: 'read' | 'act', url?: string): boolean {
  const access = guard.access(url);
  const isShared = access.state === 'open' || access.state === 'held';
  return isShared && (needs === 'read' || access.level !== 'read') && guard.allowances().devtools;
}
