/** One event of the Trace Event format. Times are in microseconds. */
export interface TraceEvent {
  name: string;
  cat?: string;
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
  frames?: object[];
}

export interface TraceScope {
  /** The ids of the frames, and of their documents' loads, that the agent may read. */
  ids: ReadonlySet<unknown>;
  /** The tab's top frame, as it was when the trace began. */
  top: { id: string; url: string };
  mayRead(url: string): boolean;
  /** Masks what an agent may not see in a text. */
  clean(text: string): string;
}

const threadOf = ({ pid, tid }: TraceEvent): string => `${pid}:${tid}`;

const frameOf = ({ args }: TraceEvent): unknown => args?.frame ?? args?.data?.frame ?? args?.beginData?.frame;

const isInScope = (event: TraceEvent, ids: TraceScope['ids']): boolean =>
  ids.has(frameOf(event) ?? event.args?.data?.navigationId);

/** Chrome gives an extension no events of its browser process. Without this one, DevTools shows no vitals or insights. */
function opening({ pid, tid, ts }: TraceEvent, { id, url }: TraceScope['top']): TraceEvent {
  const frames = [{ frame: id, url, name: '', processId: pid, isOutermostMainFrame: true, isInPrimaryMainFrame: true }];
  const cat = 'disabled-by-default-devtools.timeline';
  return { name: 'TracingStartedInBrowser', cat, ph: 'I', pid, tid, ts, args: { data: { frames } } };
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
export function eventsInScope(all: TraceEvent[], { ids, top, mayRead }: TraceScope): TraceEvent[] {
  // A frame keeps its id when it goes to another site's process, where its documents are not known.
  const processes = new Set(all.filter((event) => frameOf(event) === top.id).map(({ pid }) => pid));
  const events = all.filter(({ pid }) => processes.has(pid)).sort((a, b) => a.ts - b.ts);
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
    ...own.slice(0, 1).map((first) => opening(first, top)),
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
