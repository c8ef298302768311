import type { ToolError } from '../../../../protocol/errors.ts';
import { frameElements } from '../dom/frames.ts';
import { matches } from '../dom/native.ts';
import { isPerceivable, sightAt } from '../dom/sight.ts';
import { containsDeep, elementAt as topmostAt } from '../dom/tree.ts';
import { refOf } from '../refs.ts';
import { activatedBy, closest, drawnEditorOf, isDisabled, isEditable, isToggle, lineage } from './controls.ts';
import { label, refusal } from './errors.ts';
import { pointsOnStroke } from './shapes.ts';
import type { Point } from './types.ts';

/** Places to try in a box, as fractions of its size. The middle comes first. */
const FRACTIONS = [0.5, 0.15, 0.85];
/** A sticky header or footer may lie over the target at one scroll position and not at another. */
const ALIGNMENTS = ['center', 'start', 'end'] as const;

export interface Aim {
  point: Point;
  /** The innermost element at the point. */
  hit: Element;
}

export function elementAt({ x, y }: Point): Element | undefined {
  return topmostAt(x, y) ?? undefined;
}

export function requireEnabled(control: Element): void {
  if (isDisabled(control)) {
    throw refusal('DISABLED', `${label(control)} is disabled.`, 'Do what enables it first, or wait for that.');
  }
}

/**
 * Finds a point at which the pointer reaches the element, scrolling if need be. With `control`, a press there must
 * activate that control and no other one inside the element.
 */
export function aim(element: Element, control?: Element): Aim {
  const surfaces = surfacesOf(element).filter(isShown);
  if (surfaces.length === 0) throw notVisible(element);
  let obstacle: Element | undefined;
  for (const block of [undefined, ...ALIGNMENTS]) {
    for (const surface of surfaces) {
      if (block) scrollTo(surface, block);
      for (const point of pointsIn(surface, block ? FRACTIONS : [0.5])) {
        const hit = elementAt(point);
        if (hit && reaches(hit, surface, control)) return { point, hit };
        if (block && hit && (!obstacle || containsDeep(obstacle, element))) obstacle = hit;
      }
    }
  }
  throw obstructed(element, obstacle);
}

export function scrollTo(element: Element, block: ScrollLogicalPosition): void {
  const boxed = element.getClientRects().length > 0 ? element : (element.firstElementChild ?? element.parentElement);
  boxed?.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
}

/** What a person sees of a control, and presses to use it. */
export function surfacesOf(element: Element): Element[] {
  const drawn = isEditable(element) && drawnEditorOf(element);
  if (drawn) return [drawn];
  if (element instanceof HTMLSelectElement && isTuckedAway(element)) return [element, ...drawingsOf(element)];
  // A slider's thumb or a list's box is drawn by the wrapper of a field that is out of sight.
  if (matches(element, '[type=range], [role=combobox]') && isTuckedAway(element) && element.checkVisibility()) {
    return [element, ...lineage(element).drop(1).take(1)];
  }
  const labels = isToggle(element) ? (element.labels ?? []) : [];
  return [element, ...labels];
}

/** Whether a field is kept out of sight, behind something that the page draws in its place. */
export function isTuckedAway(field: Element): boolean {
  const { width, height } = field.getBoundingClientRect();
  return width <= 1 || height <= 1 || sightAt(field) !== 'shown';
}

function drawingsOf(list: HTMLSelectElement): Element[] {
  const wrappers = [...lineage(list).take(3)].filter((each) => each !== document.body);
  const beside = wrappers.flatMap((each) => [each.nextElementSibling, each.previousElementSibling]);
  // A list that is not displayed at all may merely be switched off, so its neighbour has to look like one.
  const looks = list.checkVisibility() ? '*' : ':is([class*=select], [class*=chosen], [class*=dropdown]):not(select)';
  const near = list.checkVisibility() ? beside : beside.slice(0, 2);
  // What is fixed to the viewport is an overlay, and no drawing of the list.
  return near.filter(
    (each): each is Element => each !== null && matches(each, looks) && getComputedStyle(each).position !== 'fixed',
  );
}

function reaches(hit: Element, surface: Element, control?: Element): boolean {
  const activated = activatedBy(hit);
  // A floating label lies over its field, and a button's icon often lets the pointer through to the button.
  if (activated && activated === (control ?? surface)) return true;
  if (!containsDeep(surface, hit)) return false;
  return !control || !activated || !containsDeep(surface, activated);
}

function boxesOf(element: Element): DOMRect[] {
  const boxes = (source: Element | Range): DOMRect[] =>
    [...source.getClientRects()].filter(({ width, height }) => width > 0 && height > 0).slice(0, 4);
  const own = element instanceof HTMLAreaElement ? areaBoxes(element) : boxes(element);
  if (own.length > 0) return own;
  // An element with `display: contents`, or with only floating children, shows through its content.
  const range = new Range();
  range.selectNodeContents(element);
  return getComputedStyle(element).overflow === 'visible' ? boxes(range) : [];
}

/** An image map's area has no box of its own. */
function areaBoxes({ coords, shape, parentElement }: HTMLAreaElement): DOMRect[] {
  const name = parentElement?.closest('map')?.name;
  const image = [...document.images].find(({ useMap }) => useMap === `#${name}`)?.getBoundingClientRect();
  if (!image?.width) return [];
  const numbers = coords.split(/[\s,]+/).map(Number);
  const [cx = 0, cy = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(shape) ? [cx - radius, cy - radius, cx + radius, cy + radius] : numbers;
  const [xs, ys] = [corners.filter((_, at) => at % 2 === 0), corners.filter((_, at) => at % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [
    shape === 'default'
      ? image
      : new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top),
  ];
}

export function isShown(element: Element): boolean {
  return (element instanceof HTMLAreaElement || isPerceivable(element)) && boxesOf(element).length > 0;
}

function* pointsIn(element: Element, fractions: number[]): Generator<Point> {
  for (const box of boxesOf(element)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) continue;
    for (const down of fractions) {
      for (const across of fractions) yield { x: left + width * across, y: top + height * down };
    }
  }
  yield* pointsOnStroke(element, fractions);
}

function notVisible(element: Element): ToolError {
  const cause = !element.checkVisibility()
    ? 'it or an element round it is not displayed'
    : !element.checkVisibility({ visibilityProperty: true })
      ? 'its visibility is hidden'
      : boxesOf(element).length === 0
        ? 'it has no size'
        : sightAt(element) === 'transparent'
          ? 'it is transparent'
          : 'it is clipped or off the screen';
  const next = 'Reveal it first: open its menu or section, or hover over its row.';
  return refusal('NOT_VISIBLE', `${label(element)} cannot be seen: ${cause}.`, next);
}

function obstructed(element: Element, obstacle?: Element): ToolError {
  const name = label(element);
  const inner = obstacle && containsDeep(element, obstacle) && activatedBy(obstacle);
  if (inner)
    return refusal('WRONG_TARGET', `A click on ${name} would land on ${label(inner)}.`, 'Target that control.');
  const modal = document.querySelector('dialog:modal');
  if (modal && !containsDeep(modal, element)) return covered(element, modal);
  if (obstacle && !containsDeep(obstacle, element)) return covered(element, obstacle);
  if (closest(element, '[inert]') || getComputedStyle(element).pointerEvents === 'none') {
    return refusal('DISABLED', `${name} takes no input now.`, 'Close any open dialog or menu, or do what enables it.');
  }
  return refusal(
    'NOT_VISIBLE',
    `${name} is off the screen or clipped, and scrolling does not show it.`,
    'Reveal it first.',
  );
}

export function covered(element: Element, obstacle: Element): ToolError {
  // The layer that floats says more than the word in it that happens to be at the point.
  const layer = lineage(obstacle)
    .filter((each) => !containsDeep(each, element))
    .find((each) => /fixed|absolute|sticky/.test(getComputedStyle(each).position));
  const message = `${label(element)} is covered by ${label(layer ?? obstacle)}.`;
  return refusal('COVERED', message, 'Close or answer what covers it, or wait for that to go.');
}

/** Maps between a frame's viewport and its parent's. */
export function frameGeometry(frame: Element): { origin: Point; scale: Point } {
  const [place] = frameElements({ greet: false, refs: [refOf(frame)] });
  return { origin: place?.box ?? { x: 0, y: 0 }, scale: place?.scale ?? { x: 1, y: 1 } };
}

/** Checks that a point inside a frame can be reached in this document too, and returns where it lies here. */
export function aimThrough(frame: Element, inner: Point): Point {
  if (!isShown(frame)) throw notVisible(frame);
  const locate = (): Point => {
    const { origin, scale } = frameGeometry(frame);
    return { x: origin.x + inner.x * scale.x, y: origin.y + inner.y * scale.y };
  };
  let obstacle: Element | undefined;
  for (const block of [undefined, ...ALIGNMENTS]) {
    if (block) scrollTo(frame, block);
    // A frame can be larger than the window.
    if (block && !elementAt(locate())) {
      const { x, y } = locate();
      scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: 'instant' });
    }
    const hit = elementAt(locate());
    if (hit === frame) return locate();
    if (block) obstacle ??= hit;
  }
  throw obstructed(frame, obstacle);
}
