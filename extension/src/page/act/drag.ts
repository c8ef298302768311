import { CAPTURE_EVENT } from '../../page-main/action/channel.ts';
import { aimAcrossFrames } from './across-frames.ts';
import { type Aim, elementAt } from './aim.ts';
import { lineage } from './controls.ts';
import { label, notApplied } from './errors.ts';
import { fire, fireChange, nextFrame } from './events.ts';
import { movePointer, pointerEvent, positionOf, pressButton, releaseButton } from './pointer.ts';
import type { Point } from './types.ts';

const HELD = { button: 0, buttons: 1 };
/** Libraries begin a drag only after a few pixels, and reorder only as the pointer passes. */
const STOPS = [0.1, 0.3, 0.6, 0.9, 1, 1];

const aimHere = (point: Point): Aim => ({ point, hit: elementAt(point) ?? document.documentElement });

/** `destination` is asked once the button is down, since it may scroll. With `across`, it lies in another frame. */
export async function drag(from: Aim, destination: () => Point, across: boolean): Promise<undefined> {
  let captor: Element | undefined;
  const onCapture = (event: Event): void => {
    captor = event.composedPath().find((stop) => stop instanceof Element);
  };
  addEventListener(CAPTURE_EVENT, onCapture, true);
  try {
    await dragWith(from, destination, () => (captor?.isConnected ? captor : undefined), across);
  } finally {
    removeEventListener(CAPTURE_EVENT, onCapture, true);
  }
}

async function dragWith(
  from: Aim,
  destination: () => Point,
  captor: () => Element | undefined,
  across: boolean,
): Promise<void> {
  await movePointer(from);
  const press = await pressButton(from, { ...HELD, detail: 1 });
  await nextFrame();
  const end = destination();
  const path = STOPS.map((part) => ({
    x: from.point.x + (end.x - from.point.x) * part,
    y: from.point.y + (end.y - from.point.y) * part,
  }));
  const source = lineage(from.hit).find((each) => each instanceof HTMLElement && each.draggable);
  const dataTransfer = new DataTransfer();
  if (source && press.byDefault && (await fireDrag(source, 'dragstart', from.point, dataTransfer))) {
    await fire(from.hit, pointerEvent('pointercancel', from.point, { cancelable: false }));
    await nextFrame();
    const dropped = await dropAlong(path, dataTransfer, source, across ? aimAcrossFrames : aimHere);
    await fireDrag(source, 'dragend', end, dataTransfer);
    if (!dropped)
      throw notApplied(
        `${label(source)} was dragged, and nothing there accepts the drop.`,
        'Name the drop zone itself.',
      );
    return;
  }
  // While a button is down, Chrome too sends the pointer's events to the document in which it went down.
  const at = (point: Point): Aim => ({ point, hit: captor() ?? aimHere(point).hit });
  for (const point of path) {
    await movePointer(at(point), HELD);
    await nextFrame();
  }
  if (from.hit instanceof HTMLInputElement && from.hit.type === 'range' && press.byDefault) await slide(from.hit, end);
  await releaseButton(at(end), { ...HELD, detail: 1 }, press);
}

async function slide(range: HTMLInputElement, to: Point): Promise<void> {
  const { left, width } = range.getBoundingClientRect();
  const [min, max] = [Number(range.min || 0), Number(range.max || 100)];
  range.valueAsNumber = min + ((to.x - left) / width) * (max - min);
  await fireChange(range);
}

function fireDrag(target: Element, type: string, point: Point, dataTransfer: DataTransfer): Promise<boolean> {
  return fire(target, new DragEvent(type, { ...positionOf(point), dataTransfer }));
}

/** HTML 6.11.5: an element accepts a drop by cancelling `dragover`. Resolves to whether one did. */
export async function dropAlong(
  path: Point[],
  dataTransfer: DataTransfer,
  source?: Element,
  aimAt: (point: Point) => Aim = aimHere,
): Promise<boolean> {
  let over: Aim | undefined;
  let accepted = false;
  for (const stop of path) {
    const { hit, point } = aimAt(stop);
    if (source) await fireDrag(source, 'drag', stop, dataTransfer);
    if (hit !== over?.hit) {
      await fireDrag(hit, 'dragenter', point, dataTransfer);
      if (over) await fireDrag(over.hit, 'dragleave', point, dataTransfer);
    }
    over = { hit, point };
    accepted = !(await fireDrag(hit, 'dragover', point, dataTransfer));
    await nextFrame();
  }
  if (over) await fireDrag(over.hit, accepted ? 'drop' : 'dragleave', over.point, dataTransfer);
  return accepted;
}
