import { report } from './channel.ts';
import { onRestore, patch } from './patches.ts';

/** A chain of timers longer than this is a poll or an animation loop, and is not waited for. */
const MAX_CHAIN = 4;
const FRAME_MS = 16;

interface Timer {
  due: number;
  /** Its place in the chain that the step began, or Infinity when the step did not cause it. */
  link: number;
  /** Cancels the browser's own timer and runs the callback. */
  runNow(): void;
}

const timeouts = new Map<number, Timer>();
const frames = new Map<number, Timer>();
/** The link of a timer that is set now. */
let link = Number.POSITIVE_INFINITY;
let lastRun: unknown;

export function beginChain(): void {
  link = 0;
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
  for (const name of ['clearTimeout', 'clearInterval', 'cancelAnimationFrame'] as const) {
    patch(window, name, (original) => (id?: number) => {
      (name === 'cancelAnimationFrame' ? frames : timeouts).delete(Number(id));
      original(id as number);
    });
  }
  // Once the hooks are off, a cancellation goes unseen, so no timer may be run from here any more.
  onRestore(() => {
    timeouts.clear();
    frames.clear();
  });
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
  report({ timers: [...justRan, ...waiting.map((timer) => timer.due - now)] });
}

function guarded(run: () => void): void {
  try {
    run();
  } catch (error) {
    reportError(error);
  }
}
