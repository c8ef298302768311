import { report } from './channel.ts';
import { NativeProxy, onRestore, patch } from './patches.ts';

/** A chain of timers longer than this is a poll or an animation loop, and is not waited for. */
const MAX_CHAIN = 4;
const FRAME_MS = 16;
/** An interval of this length or more is a clock, a poll or an editor's blinking caret. */
const SLOW_INTERVAL_MS = 500;

interface Timer {
  due: number;
  /** Its place in the chain that the step began, or Infinity when the step did not cause it. */
  link: number;
  /** Cancels the browser's own timer and runs the callback. */
  runNow(): void;
}

const timeouts = new Map<number, Timer>();
const frames = new Map<number, Timer>();
/** Short intervals that the step started, with when their first run is due, until it has been. */
const intervals = new Map<number, number | undefined>();
const requests = new Set<object>();
/** The link of a timer that is set now. */
let link = Number.POSITIVE_INFINITY;
let lastRun: unknown;

export function beginChain(): void {
  link = 0;
  intervals.clear();
  requests.clear();
  lastRun = undefined;
}

export function hookTimers(): void {
  const { clearTimeout, cancelAnimationFrame } = window;
  patch(window, 'setTimeout', (original) => (handler: TimerHandler, delay?: number, ...args: unknown[]) => {
    if (typeof handler !== 'function') return original(handler, delay, ...args);
    const schedule = (run: () => void): number => original(run, delay);
    return track(timeouts, handler, () => handler.apply(window, args), Number(delay) || 0, schedule, clearTimeout);
  });
  patch(window, 'requestAnimationFrame', (original) => (callback) => {
    const run = (time: number = performance.now()): void => callback(time);
    return track(frames, callback, run, FRAME_MS, original, cancelAnimationFrame);
  });
  patch(window, 'setInterval', (original) => (handler: TimerHandler, delay: number = 0, ...args: unknown[]) => {
    if (typeof handler !== 'function' || link >= MAX_CHAIN || delay >= SLOW_INTERVAL_MS) {
      return original(handler, delay, ...args);
    }
    const id: number = original(() => {
      if (intervals.has(id)) intervals.set(id, undefined);
      handler.apply(window, args);
    }, delay);
    intervals.set(id, performance.now() + Number(delay));
    return id;
  });
  for (const name of ['clearTimeout', 'clearInterval', 'cancelAnimationFrame'] as const) {
    patch(window, name, (original) => (id?: number) => {
      (name === 'cancelAnimationFrame' ? frames : timeouts).delete(Number(id));
      if (name !== 'cancelAnimationFrame') intervals.delete(Number(id));
      original(id as number);
    });
  }
  // Once the hooks are off, a cancellation goes unseen, so no timer may be run from here any more.
  onRestore(() => {
    for (const each of [timeouts, frames, intervals, requests]) each.clear();
  });
}

/** The browser reports requests late, and not at all when a service worker answers them. */
export function hookRequests(): void {
  const begin = (links: number = 1): (() => void) => {
    const request = { link };
    if (link < MAX_CHAIN) requests.add(request);
    return () => {
      if (requests.delete(request)) link = request.link + links;
    };
  };
  patch(
    window,
    'fetch',
    (original) =>
      (...args) =>
        original(...args).finally(begin()),
  );
  // `fetch` resolves with the headers, and the body may come much later.
  for (const name of ['arrayBuffer', 'blob', 'json', 'text'] as const) {
    patch(Response.prototype, name, (original) => {
      return new NativeProxy(original, {
        apply: (read, response) => Reflect.apply(read, response, []).finally(begin(0)),
      });
    });
  }
  patch(XMLHttpRequest.prototype, 'send', (original) => {
    return function (this: XMLHttpRequest, ...args): void {
      original.apply(this, args);
      if (this.readyState !== this.DONE) this.addEventListener('readystatechange', whenDone(this, begin()));
    };
  });
}

function whenDone(request: XMLHttpRequest, end: () => void): () => void {
  return () => void (request.readyState === request.DONE && end());
}

function track(
  timers: Map<number, Timer>,
  callback: unknown,
  invoke: (time?: number) => void,
  delay: number,
  schedule: (run: (time?: number) => void) => number,
  cancel: (id: number) => void,
): number {
  const own = callback === lastRun ? Number.POSITIVE_INFINITY : link;
  const run = (time?: number): void => {
    timers.delete(id);
    lastRun = callback;
    // The chain stays open until the next tick, for the promises that the callback resolves.
    if (own < MAX_CHAIN) link = own + 1;
    invoke(time);
  };
  const id = schedule(run);
  const runInZone = inCurrentZone(run);
  const runNow = (): void => {
    cancel(id);
    runInZone();
  };
  timers.set(id, { due: performance.now() + delay, link: own, runNow });
  return id;
}

/** Angular renders after a callback only if that ran in its zone. */
function inCurrentZone(run: () => void): () => void {
  return Reflect.get(window, 'Zone')?.current?.wrap?.(run, 'timer') ?? run;
}

/** Reports how long each timer that the step caused has to go. */
export function tick(caused: boolean): void {
  link = caused ? Math.min(link, 1) : Number.POSITIVE_INFINITY;
  const now = performance.now();
  // A hidden tab gets no frames, and its timers run once a second.
  if (document.hidden) {
    for (const timers of [timeouts, frames]) {
      for (const [id, timer] of [...timers].sort(([, a], [, b]) => a.due - b.due)) {
        if (timer.due <= now && timers.has(id)) guarded(timer.runNow);
      }
    }
  }
  const waiting = [...timeouts.values(), ...frames.values()].filter((timer) => timer.link < MAX_CHAIN);
  const justRan = !caused && link <= MAX_CHAIN ? [0] : [];
  const dues = [...waiting.map(({ due }) => due), ...intervals.values()].filter((due) => due !== undefined);
  const timers = [...justRan, ...dues.map((due) => due - now)];
  report({ timers, requests: requests.size, repeats: intervals.size > 0 });
}

function guarded(run: () => void): void {
  try {
    run();
  } catch (error) {
    reportError(error);
  }
}
