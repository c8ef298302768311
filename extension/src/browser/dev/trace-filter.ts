/** One event of the Trace Event format. Times are in microseconds. */
export interface TraceEvent {
  name: string;
  ph: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  args?: Subject & { data?: Subject; beginData?: Subject };
}

interface Subject {
  frame?: unknown;
  navigationId?: string;
  requestId?: string;
  url?: string;
}

export interface TraceScope {
  /** The ids of the frames, and of their documents' loads, that the agent may read. */
  ids: ReadonlySet<unknown>;
  mayRead(url: string): boolean;
  /** Masks what an agent may not see in a text. */
  clean(text: string): string;
}

const threadOf = ({ pid, tid }: TraceEvent): string => `${pid}:${tid}`;

function isInScope({ args }: TraceEvent, ids: TraceScope['ids']): boolean {
  const frame = args?.frame ?? args?.data?.frame ?? args?.beginData?.frame;
  return ids.has(frame ?? args?.data?.navigationId);
}

/** The tasks in which one of `own` ran. Both lists are in the order of time. */
function tasksAround(tasks: TraceEvent[], own: TraceEvent[]): TraceEvent[] {
  let next = 0;
  return tasks.filter(({ ts, dur = 0 }) => {
    while ((own[next]?.ts ?? ts) < ts) next++;
    return (own[next]?.ts ?? Number.POSITIVE_INFINITY) <= ts + dur;
  });
}

/**
 * Chrome traces whole processes, and one may also hold other tabs and blocked frames. So an event is kept only if it
 * names a frame in scope, belongs to such a frame's request, or is the task or thread that ran one which does.
 */
export function eventsInScope(all: TraceEvent[], { ids, mayRead }: TraceScope): TraceEvent[] {
  const events = all.toSorted((a, b) => a.ts - b.ts);
  const requests = new Map<string | undefined, boolean>();
  for (const event of events.filter(({ name }) => name === 'ResourceSendRequest')) {
    const { requestId, url = '' } = event.args?.data ?? {};
    requests.set(requestId, requests.get(requestId) !== false && isInScope(event, ids) && mayRead(url));
  }
  const own = events.filter((event) => {
    const requestId = event.args?.data?.requestId;
    return requestId === undefined ? isInScope(event, ids) : requests.get(requestId);
  });
  const byThread = Map.groupBy(own, threadOf);
  const tasks = Map.groupBy(
    events.filter(({ name, ph }) => name === 'RunTask' && ph === 'X'),
    threadOf,
  );
  return [
    ...events.filter((event) => event.ph === 'M' && event.name === 'thread_name' && byThread.has(threadOf(event))),
    ...[...byThread].flatMap(([thread, ofThread]) => tasksAround(tasks.get(thread) ?? [], ofThread)),
    ...own,
  ];
}

/** The file's text. Headers are left out: a HAR has them, masked by name. */
export function traceText(traceEvents: TraceEvent[], { clean }: TraceScope): string {
  const cleaned = new Map<string, string>();
  return JSON.stringify({ traceEvents }, (key, value: unknown) => {
    if (typeof value !== 'string') return key === 'headers' ? [] : value;
    if (!cleaned.has(value)) cleaned.set(value, clean(value));
    return cleaned.get(value);
  });
}
