import type { PageCall } from '../messages.ts';
import { awaitsPicture } from '../outline/graphics.ts';
import { liveElementOf } from '../refs.ts';
import { aim, scrollTo } from './aim.ts';
import { choose, confirmToggled, needsToggling, select } from './choose.ts';
import { chordOf, parseChord } from './chords.ts';
import { formOf, formProperty, isEditable, isSubmitButton, lineage } from './controls.ts';
import { applyHoverStyles } from './css-hover.ts';
import { describeStep } from './describe.ts';
import { drag } from './drag.ts';
import { label, refusal } from './errors.ts';
import { soon } from './events.ts';
import { focusedElement } from './focus.ts';
import { press } from './keys.ts';
import { click, movePointer } from './pointer.ts';
import { quote } from './quote.ts';
import { readBack } from './read-back.ts';
import { announceScroll, isWholePage, scroll } from './scroll.ts';
import { enterSecret } from './secret-entry.ts';
import { aimAt, aimForDrag, dragEnd, focusForKeys, isAsDescribed, type Task, taskOf } from './task.ts';
import type { Performance, Performed } from './types.ts';
import { beginEntry, enter } from './typing.ts';
import { upload } from './upload.ts';
import { beginStep, endStep, takeHappenings } from './watch.ts';

const PICTURE_FRAMES = 30;

export async function perform(performance: Performance, call: PageCall): Promise<Performed> {
  const target = liveElementOf(performance.ref);
  if (target && awaitsPicture(target)) {
    // A lazy picture loads only near the viewport.
    scrollTo(target, 'center');
    await soon(() => !awaitsPicture(target), PICTURE_FRAMES);
  }
  const task = taskOf(performance);
  beginStep(task.watch, task.control, task.step);
  try {
    if (isLate(call)) throw refusal('TIMEOUT', 'The page was too slow.', 'Read the page, then try again.');
    const result = task.step.action === 'type' ? await runType(task, call) : { note: await run(task) };
    const { next } = task;
    const isThere = next?.target.ref !== undefined && liveElementOf(next.target.ref) !== undefined;
    return { ...takeHappenings(), ...result, next: isThere ? describeStep(next) : undefined };
  } finally {
    endStep();
  }
}

function isLate({ signal, deadline }: PageCall): boolean {
  return signal.aborted || Date.now() >= deadline;
}

async function runType(task: Task, call: PageCall): Promise<Pick<Performed, 'note' | 'unsent'>> {
  const { step, control } = task;
  const entry = await beginEntry(control, task.secret ?? step.text ?? '', step.clear ?? true);
  await (task.secret ? enterSecret(entry) : enter(entry));
  const note = await readBack(entry);
  if (!step.submit) return { note };
  if (focusedElement() !== control || !isAsDescribed(task) || isLate(call)) return { note, unsent: true };
  const invalid = invalidField(control);
  await press(chordOf('Enter'));
  return { note: invalid ?? note };
}

async function run(task: Task): Promise<string | undefined> {
  const { step, element, control } = task;
  switch (step.action) {
    case 'click':
      return runClick(task);
    case 'check':
      if (!needsToggling(control, step.checked ?? true)) return 'it was so already';
      await click(aimAt(task), control);
      return confirmToggled(control, step.checked ?? true);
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
      return drag(from, () => dragEnd(from.point, task), task.beyond !== undefined);
    }
    case 'upload':
      return upload(element);
    default:
      throw new Error(`A ${step.action} step does not run in the page.`);
  }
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
  if (control instanceof HTMLSelectElement) return 'choose with a select step';
  if (/^(mailto|tel|sms):/.test(task.facts.destination ?? '')) return 'such a link is for another program';
  return invalid ?? (isEditable(control) && focusedElement() === control ? 'focused' : undefined);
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
  if (copies) return "the page got the keys; the user's clipboard is untouched";
  const focused = focusedElement();
  return invalid ?? (focused && focused !== control ? `the focus is on ${label(focused)}` : undefined);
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
