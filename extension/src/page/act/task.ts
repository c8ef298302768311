import type { StepFacts } from '../../consent/step.ts';
import { FRAME_SELECTOR } from '../dom/frames.ts';
import { attribute, matches, rectOf, tagOf } from '../dom/native.ts';
import { containsDeep, parentOf } from '../dom/tree.ts';
import { elementOf, liveElementOf } from '../refs.ts';
import { type Aim, aim, covered, elementAt, requireEnabled } from './aim.ts';
import { activatedBy, isEditable, lineage } from './controls.ts';
import { label, refusal } from './errors.ts';
import { controlFor, factsOf } from './facts.ts';
import { focusableAt, focusedElement, moveFocus } from './focus.ts';
import { isWholePage } from './scroll.ts';
import { requireSecretsWhole } from './secret-entry.ts';
import { showsThrough } from './shapes.ts';
import type { Performance, Point } from './types.ts';

/** A step with its elements. */
export interface Task extends Performance {
  element: Element;
  control: Element;
}

function identityOf({ control, triggers, destination }: StepFacts): string {
  return JSON.stringify([control?.ref, control?.name, control?.secret, triggers?.ref, triggers?.name, destination]);
}

/** Whether the control is still what the gate was told of. */
export function isAsDescribed({ step, control, facts }: Task): boolean {
  return control.isConnected && identityOf(factsOf(step, control)) === identityOf(facts);
}

export function taskOf(performance: Performance): Task {
  const { step, ref, point, to } = performance;
  const element = liveElementOf(ref);
  const task = element && { ...performance, element, control: controlFor(step.action, element, point !== undefined) };
  if (task && isAsDescribed(task) && (!to || liveElementOf(to.ref))) {
    requireSecretsWhole(task);
    return task;
  }
  const now = task ? `is now ${label(task.control)}` : 'is gone';
  throw refusal('STALE_REF', `The target changed just before the step, and ${now}.`, 'Read the page again.');
}

/** Where the pointer goes for a step. One that presses needs its control enabled, and no other in the way. */
export function aimAt({ step, element, control, point }: Task): Aim {
  const presses = step.action === 'click' || step.action === 'check';
  if (presses) requireEnabled(control);
  if (presses && matches(control, FRAME_SELECTOR)) {
    throw refusal('WRONG_TARGET', `${label(control)} is a frame.`, 'Target a control in it.');
  }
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

export function dragEnd(from: Point, { step: { dx = 0, dy = 0 }, element: source, to, beyond }: Task): Point {
  const base = to ? (to.point ?? dropPoint(elementOf(to.ref), source, from)) : (beyond ?? from);
  return { x: base.x + dx, y: base.y + dy };
}

function dropPoint(zone: Element, source: Element, start: Point): Point {
  const middle = (): Point => {
    const { x, y, width, height } = zone.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const hit = elementAt(middle());
  if (hit && showsThrough(zone, hit)) return middle();
  return hit && containsDeep(zone, hit) ? (pastMiddle(zone, source, start) ?? middle()) : aim(zone).point;
}

/** A sortable list gives an item its neighbour's place only once the pointer has passed that neighbour's middle. */
function pastMiddle(zone: Element, source: Element, start: Point): Point | undefined {
  const [own, other] = [
    lineage(source).find((each) => containsDeep(parentOf(each) ?? each, zone)),
    lineage(zone).find((each) => containsDeep(parentOf(each) ?? each, source)),
  ];
  if (!own || !other || own === other || tagOf(own) !== tagOf(other)) return undefined;
  const [from, to] = [rectOf(own), rectOf(other)];
  const areAlike = Math.abs(from.width - to.width) < 2 || Math.abs(from.height - to.height) < 2;
  // Two columns of a board are alike too, and there the card that was named is the place.
  if (!areAlike || to.height > 3 * rectOf(zone).height) return undefined;
  // Some lists take the least sideways motion for the direction of the drag.
  const along = (axis: 'x' | 'y', size: number): number =>
    Math.abs(to[axis] - from[axis]) < 2 ? start[axis] : to[axis] + size * (to[axis] > from[axis] ? 0.75 : 0.25);
  const point = { x: along('x', to.width), y: along('y', to.height) };
  const hit = elementAt(point);
  if (!hit || !containsDeep(other, hit)) return undefined;
  // In a calendar or a sheet, the row's other cells are other places.
  return lineage(hit).some((each) => areTwins(each, zone)) ? undefined : point;
}

function areTwins(one: Element, other: Element): boolean {
  const isAlike = attribute(one, 'class') === attribute(other, 'class');
  return one !== other && parentOf(one) === parentOf(other) && tagOf(one) === tagOf(other) && isAlike;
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
  if (focusedElement() !== control) {
    throw refusal(
      'WRONG_TARGET',
      `${label(control)} cannot take the focus.`,
      'Click it, then press the key without a target.',
    );
  }
}
