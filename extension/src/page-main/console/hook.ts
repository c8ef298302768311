import { append, attempt, bare, each, native, tell } from '../natives.ts';
import type { Patches } from '../patches.ts';
import { type ConsoleLine, type Level, LINE, LISTEN } from './events.ts';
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

const MAX_BACKLOG = 500;
/** Describing values costs time that the native console does not spend, so a flood is counted and not described. */
const MAX_LINES_A_SECOND = 1000;

export function hookConsole(patches: Patches): void {
  const { now } = native;
  /** Holds lines until the relay listens. */
  let backlog: ConsoleLine[] | undefined = [];
  let describing = false;
  let second = { start: 0, lines: 0 };
  let skipped = 0;

  function send(line: ConsoleLine): void {
    if (!backlog) tell(LINE, native.stringify(bare(line)));
    else if (backlog.length < MAX_BACKLOG) append(backlog, line);
  }

  function reportSkipped(): void {
    send({ level: 'warn', text: `(${skipped} messages came too fast to record)`, at: now() });
    skipped = 0;
  }

  function report(level: Level, text: () => string): void {
    if (describing) return;
    const at = now();
    if (at - second.start >= 1000) second = { start: at, lines: 0 };
    // Errors have an allowance of their own, so that chatter does not crowd them out.
    if (second.lines >= MAX_LINES_A_SECOND * (level === 'error' ? 2 : 1)) {
      if (skipped++ === 0) native.setTimeout(window, reportSkipped);
      return;
    }
    second.lines++;
    describing = true;
    attempt(() => send({ level, text: text(), at }));
    describing = false;
  }

  each(native.ownKeys(METHODS) as (keyof typeof METHODS)[], (name) => {
    const wrapper = (proceed: () => unknown, values: unknown[]): unknown => {
      if (name !== 'assert') report(METHODS[name], () => format(values));
      else if (!values[0]) report('error', () => `Assertion failed: ${format(values.slice(1))}`);
      return proceed();
    };
    patches.wrap(() => console, name, wrapper);
  });

  function onError(event: ErrorEvent): void {
    if (!event.isTrusted) return;
    report('error', () => {
      const place = event.filename ? `\n    at ${event.filename}:${event.lineno}:${event.colno}` : '';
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
    each(lines, send);
  }

  patches.listen('error', onError);
  patches.listen('unhandledrejection', onRejection);
  patches.listen(LISTEN, onListen);
}
