import { own } from '../show/own.ts';
import { confirmToggled, needsToggling } from './choose.ts';
import { chordOf } from './chords.ts';
import { isCanvas, isPicker } from './controls.ts';
import { focusedElement } from './focus.ts';
import { readBack } from './read-back.ts';
import { isWholePage } from './scroll.ts';
import { aimAt, aimForDrag, dragEnd, focusForKeys, isAsDescribed, taskOf } from './task.ts';
import type { Chord, Performance, Performed, Point } from './types.ts';
import { beginEntry } from './typing.ts';
import { beginStep, endStep, takeHappenings } from './watch.ts';

export interface Prepared {
  point?: Point;
  /** Where a drag ends. */
  end?: Point;
  /** What to press in place of inserting a text. */
  keys?: Chord[];
  /** Real input has nothing to add: there is nothing to do, or it would open one of the browser's own pickers. */
  usePageEvents?: boolean;
}

/** If the call ends in mid-drag, the user's own clicks must not be withheld for long. */
const DRAG_LEASE_MS = 10_000;

let verify: (() => Promise<Pick<Performed, 'note' | 'unsent'>>) | undefined;

/** The part of a step that comes before the worker sends real input. */
export async function prepareInput(performance: Performance): Promise<Prepared> {
  if (own.cleared) await own.cleared;
  const task = taskOf(performance);
  const { step, control } = task;
  const checked = step.checked ?? true;
  verify = undefined;
  if (isPicker(control) && step.action === 'type') return { usePageEvents: true };
  if (step.action === 'click' && control.matches('select, option, input[type=file]')) return { usePageEvents: true };
  if (step.action === 'check' && !needsToggling(control, checked)) return { usePageEvents: true };
  beginStep(task.watch, control, task.step);
  if (step.action === 'type') {
    const entry = await beginEntry(control, step.text ?? '', step.clear ?? true);
    verify = async () => ({
      note: await readBack(entry),
      unsent: step.submit && (focusedElement() !== control || !isAsDescribed(task)),
    });
    if (entry.text === '') return { keys: (step.clear ?? true) && !isCanvas(control) ? [chordOf('Delete')] : [] };
    return isCanvas(control) ? { keys: [...entry.text].map((key) => chordOf(key === '\n' ? 'Enter' : key)) } : {};
  }
  if (step.action === 'press') {
    focusForKeys(task);
    return {};
  }
  if (step.action === 'drag') {
    const { point } = aimForDrag(task);
    const end = dragEnd(point, task);
    const release = withholdClicks();
    verify = async () => {
      release();
      return {};
    };
    return { point, end };
  }
  if (step.action === 'check') verify = async () => ({ note: await confirmToggled(control, checked) });
  const wheelsPage = step.action === 'scroll' && isWholePage(control);
  return { point: wheelsPage ? { x: innerWidth / 2, y: innerHeight / 2 } : aimAt(task).point };
}

/** Chrome ends a short drag with a click, which the gate has not judged. Returns what lets clicks through again. */
function withholdClicks(): () => void {
  const over = new AbortController();
  const withhold = (event: Event): void => {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('click', withhold, { capture: true, signal: over.signal });
  setTimeout(() => over.abort(), DRAG_LEASE_MS);
  return () => over.abort();
}

/** The part that comes after it. */
export async function verifyInput(_params: null): Promise<Performed> {
  try {
    const result = await verify?.();
    return { ...takeHappenings(), ...result };
  } finally {
    verify = undefined;
    endStep();
  }
}
