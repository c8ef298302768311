import type { Step } from '../../../../protocol/generated/types.ts';
import type { StepFacts } from '../../consent/step.ts';
import { containsDeep } from '../dom/tree.ts';
import type { PageCall } from '../messages.ts';
import { elementOf } from '../refs.ts';
import { type Aim, aim, covered, elementAt, requireEnabled, scrollTo } from './aim.ts';
import { choose, confirmToggled, needsToggling, select } from './choose.ts';
import { chordOf, parseChord } from './chords.ts';
import { activatedBy, formOf, formProperty, isEditable, isSubmitButton, lineage } from './controls.ts';
import { applyHoverStyles } from './css-hover.ts';
import { drag } from './drag.ts';
import { label, refusal } from './errors.ts';
import { controlFor, factsOf } from './facts.ts';
import { focusableAt, focusedElement, moveFocus } from './focus.ts';
import { press } from './keys.ts';
import { click, movePointer } from './pointer.ts';
import { quote } from './quote.ts';
import { announceScroll, isWholePage, scroll } from './scroll.ts';
import type { Performance, Performed, Point, Resolved } from './types.ts';
import { beginEntry, enter, readBack } from './typing.ts';
import { upload } from './upload.ts';
import { beginStep, endStep, takeHappenings } from './watch.ts';

/** A step with its elements. */
export interface Task extends Performance {
  element: Element;
  control: Element;
}

/** Refuses unless the control is still what the gate was told of. */
export function taskOf(performance: Performance): Task {
  const { step, ref, point, facts } = performance;
  const element = elementOf(ref);
  const control = controlFor(step.action, element, point !== undefined);
  const identity = ({ control, triggers, destination }: StepFacts): string =>
    JSON.stringify([control?.ref, control?.name, control?.secret, triggers?.ref, triggers?.name, destination]);
  if (identity(factsOf(step, control)) !== identity(facts)) {
    throw refusal(
      'STALE_REF',
      `The target changed just before the step, and is now ${label(control)}.`,
      'Read the page again.',
    );
  }
  return { ...performance, element, control };
}

export async function perform(performance: Performance, call: PageCall): Promise<Performed> {
  const task = taskOf(performance);
  beginStep(task.watch, task.control);
  try {
    requireInTime(call);
    const note = await run(task, call);
    return { ...takeHappenings(), note };
  } finally {
    endStep();
  }
}

function requireInTime({ signal, deadline }: PageCall): void {
  signal.throwIfAborted();
  if (Date.now() >= deadline) throw refusal('TIMEOUT', 'The page was too slow.', 'Read the page, then try again.');
}

async function run(task: Task, call: PageCall): Promise<string | undefined> {
  const { step, element, control } = task;
  switch (step.action) {
    case 'click':
      return runClick(task);
    case 'check':
      if (!needsToggling(control, step.checked ?? true)) return 'it was so already';
      await click(aimAt(task), control);
      return confirmToggled(control, step.checked ?? true);
    case 'type': {
      const entry = await beginEntry(control, step.text ?? '', step.clear ?? true);
      await enter(entry);
      const note = await readBack(entry);
      if (!step.submit) return note;
      requireInTime(call);
      const invalid = invalidField(control);
      if (focusedElement() !== control) moveFocus(control);
      await press(chordOf('Enter'));
      return invalid ?? note;
    }
    case 'press':
      return runPress(task);
    case 'select':
      return select(control, step);
    case 'hover': {
      const aimed = aimAt(task);
      applyHoverStyles(aimed.hit);
      await movePointer(aimed);
      return undefined;
    }
    case 'scroll':
      if (isWholePage(element)) return scroll(element, { x: innerWidth / 2, y: innerHeight / 2 }, step.dx, step.dy);
      if (step.dx !== undefined || step.dy !== undefined) return scroll(element, aimAt(task).point, step.dx, step.dy);
      scrollTo(element, 'center');
      aim(element);
      for (const each of lineage(element)) if (each.scrollTop || each.scrollLeft) announceScroll(each);
      return undefined;
    case 'drag': {
      const from = aimForDrag(task);
      return drag(from, () => dragEnd(from.point, step, task.to));
    }
    case 'upload':
      return upload(element);
    default:
      throw new Error(`A ${step.action} step does not run in the page.`);
  }
}

/** Where the pointer goes for a step. One that presses needs its control enabled, and no other in the way. */
export function aimAt({ step, element, control, point }: Task): Aim {
  const presses = step.action === 'click' || step.action === 'check';
  if (presses) requireEnabled(control);
  if (!point) return presses ? aim(pressedPart(element, control), control) : aim(element);
  const hit = elementAt(point);
  if (hit && (hit === element || (activatedBy(hit) === control && containsDeep(control, hit)))) return { hit, point };
  throw covered(element, hit ?? document.documentElement);
}

/** The point at which a step in a frame must be reachable from outside, if it needs one. */
export function reach(performance: Performance): Point | null {
  const task = taskOf(performance);
  const { step, control } = task;
  const hasKeys = step.action === 'press' && (control === focusedElement() || isWholePage(control));
  if (step.action === 'upload' || hasKeys) return null;
  if (isWholePage(control) && !task.point) return { x: innerWidth / 2, y: innerHeight / 2 };
  return (step.action === 'type' || control.matches('option') ? aim(control.closest('select') ?? control) : aimAt(task))
    .point;
}

/** A label, or a part of the control, is pressed where it is. For a wrapper or a stroke of an icon, the control is. */
function pressedPart(element: Element, control: Element): Element {
  return activatedBy(element) === control && !(element instanceof SVGElement && element.ownerSVGElement)
    ? element
    : control;
}

export function aimForDrag(task: Task): Aim {
  requireEnabled(task.control);
  // Found wanting now, the drop target fails the step before the button is down.
  if (task.to && !task.to.point) aim(elementOf(task.to.ref));
  return aimAt(task);
}

export function dragEnd(from: Point, { dx = 0, dy = 0 }: Step, to?: Resolved): Point {
  const base = to ? (to.point ?? dropPoint(elementOf(to.ref))) : from;
  return { x: base.x + dx, y: base.y + dy };
}

function dropPoint(zone: Element): Point {
  const middle = (): Point => {
    const { x, y, width, height } = zone.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const hit = elementAt(middle());
  return hit && containsDeep(zone, hit) ? middle() : aim(zone).point;
}

async function runClick(task: Task): Promise<string | undefined> {
  const { step, control } = task;
  const list = control instanceof HTMLOptionElement ? control.closest('select') : null;
  if (control instanceof HTMLOptionElement && list) {
    const adds = list.multiple && step.modifiers?.some((key) => key === 'Control' || key === 'Meta');
    return choose(list, adds ? [...list.selectedOptions, control] : [control]);
  }
  if (control.matches('input[type=file]')) {
    throw refusal('WRONG_TARGET', `${label(control)} opens the system's file chooser.`, 'Use an upload step in act.');
  }
  const aimed = aimAt(task);
  const invalid = isSubmitButton(control) ? invalidField(control) : undefined;
  await click(aimed, control, step);
  return control instanceof HTMLSelectElement ? 'choose with a select step' : invalid;
}

async function runPress(task: Task): Promise<string | undefined> {
  const { step, control } = task;
  const chord = parseChord(step.key ?? '');
  focusForKeys(task);
  const invalid = chord.key === 'Enter' ? invalidField(control) : undefined;
  for (let done = 0; done < (step.count ?? 1); done++) {
    // The gate judged what this key does to this control, and to no other.
    if (done > 0 && task.facts.triggers && focusedElement() !== control)
      return `stopped after ${done}: the focus moved`;
    await press(chord);
  }
  const copies = /^Key[CX]$/.test(chord.code) && (chord.ctrlKey || chord.metaKey);
  return copies ? "the page got the keys; the user's clipboard is untouched" : invalid;
}

export function focusForKeys({ control }: Task): void {
  if (control === focusedElement()) return;
  if (isWholePage(control)) {
    moveFocus(undefined);
    return;
  }
  requireEnabled(control);
  aim(control);
  if (focusableAt(control) === control || isEditable(control)) moveFocus(control);
  const focused = focusedElement();
  if (!focused || !containsDeep(control, focused)) {
    throw refusal(
      'WRONG_TARGET',
      `${label(control)} cannot take the focus.`,
      'Click it, then press the key without a target.',
    );
  }
}

/** Chrome refuses to send an invalid form, and says why only in a bubble that no outline shows. */
function invalidField(sender: Element): string | undefined {
  const form = formOf(sender);
  const sends = sender instanceof HTMLInputElement || isSubmitButton(sender);
  if (
    !form ||
    !sends ||
    sender.hasAttribute('formnovalidate') ||
    Element.prototype.hasAttribute.call(form, 'novalidate')
  )
    return undefined;
  const field = [...formProperty(form, 'elements')].find((each) => each.matches(':invalid:not(fieldset)'));
  return (
    field &&
    `the form is not sent, since ${label(field)} is invalid: ${quote(String(Reflect.get(field, 'validationMessage')))}`
  );
}
