import { append, attempt, each, native, newTable } from '../natives.ts';
import type { Patches } from '../patches.ts';
import type { Pending } from './channel.ts';

/** A chain of timers longer than this is a poll or an animation loop, and is not waited for. */
const MAX_CHAIN = 4;
const UNCAUSED = MAX_CHAIN + 1;
const FRAME_MS = 16;
/** An interval of this length or more is a clock, a poll or an editor's blinking caret. */
const SLOW_INTERVAL_MS = 500;
const XHR_DONE = 4;

interface Timer {
  id: number;
  due: number;
  /** Its place in the chain that the step began. */
  link: number;
  /** Runs the callback, which the browser's own timer then does not. */
  runNow(): void;
}

type Timers = Record<PropertyKey, Timer>;
type Callback = (...args: unknown[]) => unknown;

let timeouts: Timers = newTable();
let frames: Timers = newTable();
/** Short intervals that the step started, with when their first run is due, until it has been. */
let intervals = newTable<number | undefined>();
let requests = { open: 0 };
/** The link of a timer that is set now. */
let link = UNCAUSED;
let lastRun: unknown;

const page = (): Window => window;
const isCallback = (value: unknown): value is Callback => typeof value === 'function';
const delayOf = (args: unknown[]): number => +(args[1] as number) || 0;

export function beginChain(): void {
  link = 0;
  intervals = newTable();
  requests = { open: 0 };
  lastRun = undefined;
}

export function hookTimers(patches: Patches): void {
  patches.wrap(page, 'setTimeout', (proceed, args) => {
    const given: unknown[] = [];
    for (let index = 2; index < args.length; index++) append(given, args[index]);
    return track(timeouts, proceed, args, delayOf(args), () => given);
  });
  patches.wrap(page, 'requestAnimationFrame', (proceed, args) =>
    track(frames, proceed, args, FRAME_MS, () => [attempt(() => performance.now())]),
  );
  patches.wrap(page, 'setInterval', (proceed, args) => {
    const handler = args[0];
    if (!isCallback(handler) || link >= MAX_CHAIN || delayOf(args) >= SLOW_INTERVAL_MS) return proceed();
    args[0] = (...given: unknown[]): void => {
      if (id in intervals) intervals[id] = undefined;
      native.apply(handler, window, given);
    };
    const id = proceed() as number;
    intervals[id] = native.now() + delayOf(args);
    return id;
  });
  each(['clearTimeout', 'clearInterval', 'cancelAnimationFrame'] as const, (name) => {
    patches.wrap(page, name, (proceed, args) => {
      const id = +(args[0] as number);
      delete (name === 'cancelAnimationFrame' ? frames : timeouts)[id];
      if (name !== 'cancelAnimationFrame') delete intervals[id];
      return proceed();
    });
  });
  // Once the hooks are off, a cancellation goes unseen, so no timer may be run from here any more.
  patches.onRestore(() => {
    timeouts = newTable();
    frames = newTable();
  });
}

/** Counts a request that the step caused. Returns the way to end it. */
function beginRequest(links: number): () => void {
  let counted = link < MAX_CHAIN ? requests : undefined;
  const next = link + links;
  if (counted) counted.open++;
  return () => {
    if (counted === requests) link = next;
    if (counted) counted.open--;
    counted = undefined;
  };
}

async function endingWith(result: unknown, end: () => void): Promise<unknown> {
  try {
    return await result;
  } finally {
    end();
  }
}

function followed(result: unknown, links: number): unknown {
  const end = beginRequest(links);
  const isPlain = attempt(() => native.prototypeOf(result as object) === native.prototypeOf((async () => {})()));
  if (isPlain) return endingWith(result, end);
  // A library's own kind of promise, such as Angular's, must stay of that kind.
  const ending = attempt(() => (result as Promise<unknown>).finally(end));
  if (!ending) end();
  return ending ?? result;
}

/** The browser reports requests late, and not at all when a service worker answers them. */
export function hookRequests(patches: Patches): void {
  patches.wrap(page, 'fetch', (proceed) => followed(proceed(), 1));
  const responses = (): Response => Response.prototype;
  // `fetch` resolves with the headers, and the body may come much later.
  each(['arrayBuffer', 'blob', 'json', 'text'] as const, (name) => {
    patches.wrap(responses, name, (proceed) => followed(proceed(), 0));
  });
  const xhrs = (): XMLHttpRequest => XMLHttpRequest.prototype;
  patches.wrap(xhrs, 'send', (proceed, _args, request) => {
    proceed();
    const isDone = (): boolean => attempt(() => request.readyState !== XHR_DONE) !== true;
    if (isDone()) return;
    const end = beginRequest(1);
    attempt(() => native.listen(request, 'readystatechange', () => isDone() && end()));
  });
}

/** `argsNow` gives the callback's arguments for a run that comes before the browser's. */
function track(
  timers: Timers,
  schedule: () => unknown,
  args: unknown[],
  delay: number,
  argsNow: () => unknown[],
): unknown {
  const callback = args[0];
  if (!isCallback(callback)) return schedule();
  const own = callback === lastRun ? UNCAUSED : link;
  let id = 0;
  let hasRun = false;
  const run = (...given: unknown[]): void => {
    if (hasRun) return;
    hasRun = true;
    delete timers[id];
    lastRun = callback;
    // The chain stays open until the next tick, for the promises that the callback resolves.
    if (own < MAX_CHAIN) link = own + 1;
    native.apply(callback, window, given);
  };
  args[0] = run;
  id = schedule() as number;
  const runInZone = inCurrentZone(run);
  if (!hasRun)
    timers[id] = { id, due: native.now() + delay, link: own, runNow: () => native.apply(runInZone, window, argsNow()) };
  return id;
}

/** Angular renders after a callback only if that ran in its zone. */
function inCurrentZone(run: Callback): Callback {
  const { Zone } = window as { Zone?: { current?: { wrap?(run: Callback, source: string): Callback } } };
  return attempt(() => Zone?.current?.wrap?.(run, 'timer')) ?? run;
}

function listOf(timers: Timers): Timer[] {
  const list: Timer[] = [];
  for (const id in timers) append(list, timers[id] as Timer);
  return list;
}

function runDue(timers: Timers, now: number): void {
  const inOrder = native.sort(listOf(timers), (one, other) => one.due - other.due);
  each(inOrder, ({ id, due, runNow }) => {
    try {
      if (due <= now && id in timers) runNow();
    } catch (error) {
      attempt(() => reportError(error));
    }
  });
}

/** What the step caused and is still to come. */
export function tick(caused: boolean): Pending {
  if (!caused) link = UNCAUSED;
  else if (link > 1) link = 1;
  const now = native.now();
  // A hidden tab gets no frames, and its timers run once a second.
  if (native.isHidden(document)) each([timeouts, frames], (timers) => runDue(timers, now));
  const waits: number[] = !caused && link <= MAX_CHAIN ? [0] : [];
  each([timeouts, frames], (timers) => {
    each(listOf(timers), (timer) => timer.link < MAX_CHAIN && append(waits, timer.due - now));
  });
  let repeats = false;
  for (const id in intervals) {
    const due = intervals[id];
    if (due !== undefined) append(waits, due - now);
    repeats = true;
  }
  return { timers: waits, requests: requests.open, repeats };
}
