import { confirmToggled, needsToggling } from './choose.ts';
import { aimAt, aimForDrag, dragEnd, focusForKeys, taskOf } from './perform.ts';
import { isWholePage } from './scroll.ts';
import type { Performance, Performed, Point } from './types.ts';
import { beginEntry, isPicker, readBack } from './typing.ts';
import { beginStep, endStep, takeHappenings } from './watch.ts';

export interface Prepared {
  point?: Point;
  /** Where a drag ends. */
  end?: Point;
  /** Real input has nothing to add: there is nothing to do, or it would open one of the browser's own pickers. */
  usePageEvents?: boolean;
}

let verify: (() => Promise<string | undefined>) | undefined;

/** The part of a step that comes before the worker sends real input. */
export async function prepareInput(performance: Performance): Promise<Prepared> {
  const task = taskOf(performance);
  const { step, control } = task;
  const checked = step.checked ?? true;
  verify = undefined;
  if (isPicker(control) && step.action === 'type') return { usePageEvents: true };
  if (step.action === 'click' && control.matches('select, option, input[type=file]')) return { usePageEvents: true };
  if (step.action === 'check' && !needsToggling(control, checked)) return { usePageEvents: true };
  beginStep(task.watch, control);
  if (step.action === 'type') {
    const entry = await beginEntry(control, step.text ?? '', step.clear ?? true);
    verify = () => readBack(entry);
    return {};
  }
  if (step.action === 'press') {
    focusForKeys(task);
    return {};
  }
  if (step.action === 'drag') {
    const { point } = aimForDrag(task);
    return { point, end: dragEnd(point, step, task.to) };
  }
  if (step.action === 'check') verify = () => confirmToggled(control, checked);
  const wheelsPage = step.action === 'scroll' && isWholePage(control);
  return { point: wheelsPage ? { x: innerWidth / 2, y: innerHeight / 2 } : aimAt(task).point };
}

/** The part that comes after it. */
export async function verifyInput(_params: null): Promise<Performed> {
  try {
    const note = await verify?.();
    return { ...takeHappenings(), note };
  } finally {
    verify = undefined;
    endStep();
  }
}
