import { ToolError } from '../../../../../protocol/errors.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { type Lease, leaseDebugger } from '../../../browser/debugger/owner.ts';
import { eventsInScope, type TraceScope, traceText } from '../../../browser/dev/trace-filter.ts';
import { Tracing } from '../../../browser/dev/tracing.ts';
import { requireDebugger } from '../../focus/devtools.ts';
import type { TabGuard, TabWatcher, WatchPolicy } from '../../gate/guard.ts';
import { cleanerOf } from '../observe/logs.ts';
import { stillStands } from './standing.ts';

export interface Trace {
  data: Blob;
  eventCount: number;
  /** The lengths of the page's tasks, in milliseconds. */
  tasks: number[];
  /** False when Chrome's buffer filled up. */
  whole: boolean;
}

const MAX_TRACE_MS = 5 * 60_000;

/** Chrome runs one trace at a time. */
let current: { tracing: Tracing; guard: TabGuard; lease: Lease; timer: number; ending?: Promise<unknown> } | undefined;

function end(): Promise<unknown> {
  const trace = current;
  if (!trace) return Promise.resolve();
  trace.ending ??= trace.tracing
    .stop()
    .catch(() => undefined)
    .finally(() => {
      clearTimeout(trace.timer);
      trace.lease.release();
      current = undefined;
    });
  return trace.ending;
}

const isOwn = ({ chromeId, call }: TabGuard): boolean =>
  current?.guard.chromeId === chromeId && current.guard.call.agent.id === call.agent.id;

/** Drops the caller's earlier trace of the tab, if one runs. */
export async function startTrace(guard: TabGuard): Promise<void> {
  const session = await requireDebugger(guard, 'To record a performance trace.');
  if (isOwn(guard) || current?.ending || current?.tracing.session.ended) await guard.guarded(end);
  const busy = (cause: string): ToolError => new ToolError('BUSY', cause, 'Stop that trace, or try again later.');
  if (current) throw busy('Another trace is running, and Chrome records one at a time.');
  const tracing = new Tracing(session);
  current = { tracing, guard, lease: leaseDebugger(guard.chromeId), timer: setTimeout(end, MAX_TRACE_MS) };
  await guard
    .guarded(() => tracing.start())
    .catch((error: unknown) => {
      void end();
      throw error instanceof ToolError ? error : busy(`Chrome refused: ${messageOf(error)}`);
    });
}

/** A frame counts only if every document that it held may be read, under every page that the tab showed. */
function scopeOf(guard: TabGuard, { documents }: Tracing): TraceScope {
  const tops = documents.filter(({ parentId }) => !parentId).map(({ url }) => url);
  const mayRead = (url: string): boolean => tops.every((top) => guard.mayRead(top, url));
  const closed = new Set(documents.filter(({ url }) => !mayRead(url)).map(({ id }): string | undefined => id));
  const ids = new Set<string>();
  for (const { id, parentId, loaderId } of documents) {
    if (!closed.has(id) && (!parentId || ids.has(parentId))) ids.add(id).add(loaderId);
  }
  const [top = { id: '', url: '' }] = documents;
  return { ids, top, mayRead, clean: cleanerOf(guard, tops.at(-1) ?? '') };
}

export async function stopTrace(guard: TabGuard): Promise<Trace> {
  const tracing = isOwn(guard) && !current?.ending ? current?.tracing : undefined;
  const whole = tracing && (await guard.guarded(end));
  if (!tracing || whole === undefined) {
    const cause = 'No trace of yours runs in this tab. One is dropped after 5 minutes, and when the tab is paused.';
    throw new ToolError('INVALID_ARGUMENT', cause, 'Start one with trace: "start".');
  }
  const scope = scopeOf(guard, tracing);
  const events = eventsInScope(tracing.events, scope);
  const tasks = events.filter(({ name }) => name === 'RunTask').map(({ dur = 0 }) => dur / 1000);
  return { data: new Blob([traceText(events, scope)]), eventCount: events.length, tasks, whole: whole === true };
}

export function watchTraces(policy: WatchPolicy): TabWatcher {
  policy.onChange(() => current && !stillStands(current.guard, 'read') && end());
  const drop = (chromeId: number): void => void (current?.guard.chromeId === chromeId && end());
  return { suspend: drop, drop };
}
