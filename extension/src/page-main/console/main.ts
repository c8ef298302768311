import { hookListeners } from '../listeners/hook.ts';
import { type ConsoleLine, LEAVE, type Level, LINE, LISTEN, PROBE } from './events.ts';
import { format, preview } from './format.ts';

const METHODS = {
  debug: 'debug',
  log: 'info',
  info: 'info',
  dir: 'info',
  table: 'info',
  trace: 'info',
  group: 'info',
  groupCollapsed: 'info',
  warn: 'warn',
  error: 'error',
  assert: 'error',
} satisfies Partial<Record<keyof Console, Level>>;

/** Chrome can start a script before the page's own only by site, so this also runs in tabs that are not shared. */
const UNCLAIMED_MS = 3000;
const MAX_BACKLOG = 500;
/** Describing values costs time that the native console does not spend, so a flood is counted and not described. */
const MAX_LINES_A_SECOND = 1000;

function install(): void {
  const { now } = Date;
  const { stringify } = JSON;
  const { apply } = Reflect;
  const later = setTimeout.bind(window);
  const dispatch = dispatchEvent.bind(window);
  const LineEvent = CustomEvent;
  const installed = new AbortController();
  const { signal } = installed;
  /** Holds lines until the relay listens. */
  let backlog: ConsoleLine[] | undefined = [];
  let describing = false;
  let second = { start: 0, lines: 0 };
  let skipped = 0;

  function send(line: ConsoleLine): void {
    if (!backlog) dispatch(new LineEvent(LINE, { detail: stringify(line) }));
    else if (backlog.length < MAX_BACKLOG) backlog.push(line);
  }

  function reportSkipped(): void {
    send({ level: 'warn', text: `(${skipped} messages came too fast to record)`, at: now() });
    skipped = 0;
  }

  function report(level: Level, text: () => string): void {
    if (describing || signal.aborted) return;
    const at = now();
    if (at - second.start >= 1000) second = { start: at, lines: 0 };
    // Errors have an allowance of their own, so that chatter does not crowd them out.
    if (second.lines >= MAX_LINES_A_SECOND * (level === 'error' ? 2 : 1)) {
      if (skipped++ === 0) later(reportSkipped);
      return;
    }
    second.lines++;
    describing = true;
    try {
      send({ level, text: text(), at });
    } catch {
      // The page broke a built-in. Its call must go on as if nobody listened.
    } finally {
      describing = false;
    }
  }

  for (const [name, level] of Object.entries(METHODS)) {
    const native = Reflect.get(console, name);
    if (typeof native !== 'function') continue;
    const hooked = new Proxy(native, {
      apply(target: () => unknown, self: unknown, values: unknown[]): unknown {
        if (name !== 'assert') report(level, () => format(values));
        else if (!values[0]) report(level, () => `Assertion failed: ${format(values.slice(1))}`);
        return apply(target, self, values);
      },
    });
    // A page that was shared late may have replaced `Proxy`.
    if (typeof hooked !== 'function') continue;
    Reflect.set(console, name, hooked);
    signal.addEventListener('abort', () => Reflect.get(console, name) === hooked && Reflect.set(console, name, native));
  }

  function onError(event: ErrorEvent): void {
    if (!event.isTrusted) return;
    const place = event.filename ? `\n    at ${event.filename}:${event.lineno}:${event.colno}` : '';
    report('error', () => {
      const text = event.error == null ? event.message : `Uncaught ${preview(event.error)}`;
      return text.includes('\n    at ') ? text : text + place;
    });
  }

  function onRejection(event: PromiseRejectionEvent): void {
    if (event.isTrusted) report('error', () => `Uncaught (in promise) ${preview(event.reason)}`);
  }

  function onListen(): void {
    const lines = backlog ?? [];
    backlog = undefined;
    for (const line of lines) send(line);
  }

  addEventListener('error', onError, { signal });
  addEventListener('unhandledrejection', onRejection, { signal });
  addEventListener(LISTEN, onListen, { signal });
  addEventListener(LEAVE, () => installed.abort(), { signal });
  addEventListener(PROBE, (event) => event.preventDefault(), { signal });
  // Counted from the load event, since a busy page delays the relay too.
  const leaveIfUnclaimed = (): number => later(() => backlog && installed.abort(), UNCLAIMED_MS);
  if (document.readyState === 'complete') leaveIfUnclaimed();
  else addEventListener('load', leaveIfUnclaimed, { signal });
  hookListeners(signal);
}

if (dispatchEvent(new Event(PROBE, { cancelable: true }))) install();
