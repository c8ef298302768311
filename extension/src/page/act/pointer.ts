import type { Step } from '../../../../protocol/generated/types.ts';
import { contentOf } from '../dom/name.ts';
import { matches } from '../dom/native.ts';
import { containsDeep } from '../dom/tree.ts';
import { type Aim, covered, elementAt } from './aim.ts';
import { modifiersOf } from './chords.ts';
import { activatedBy, isEditable, isTextControl, lineage, linkOf } from './controls.ts';
import { followHoverStyles } from './css-hover.ts';
import { label, refusal, wordsOf } from './errors.ts';
import { fire, USER_EVENT } from './events.ts';
import { focusableAt, moveFocus } from './focus.ts';
import type { Point } from './types.ts';

const BUTTONS = {
  left: { button: 0, buttons: 1 },
  middle: { button: 1, buttons: 4 },
  right: { button: 2, buttons: 2 },
};

/** Each event passes all of its target's ancestors, so telling thousands of them that the pointer came takes seconds. */
const MAX_ENTERED = 150;

/** Where the pointer was last. */
let hovered: Element[] = [];
let last: Point = { x: 0, y: 0 };

export function positionOf({ x, y }: Point): MouseEventInit {
  return { ...USER_EVENT, clientX: x, clientY: y, screenX: screenX + x, screenY: screenY + y };
}

export function pointerEvent(type: string, point: Point, init: PointerEventInit = {}): PointerEvent {
  const mouse = { pointerId: 1, pointerType: 'mouse', isPrimary: true, pressure: init.buttons ? 0.5 : 0 };
  return new PointerEvent(type, { ...positionOf(point), ...mouse, ...init });
}

function mouseEvent(type: string, point: Point, init: MouseEventInit = {}): MouseEvent {
  return new MouseEvent(type, { ...positionOf(point), ...init });
}

export async function movePointer({ hit, point }: Aim, init: MouseEventInit = {}): Promise<void> {
  const [before, after] = [hovered.filter((each) => each.isConnected), [...lineage(hit).take(MAX_ENTERED)]];
  const kinds = [
    ['pointer', pointerEvent, { ...init, button: -1 }],
    ['mouse', mouseEvent, init],
  ] as const;
  hovered = after;
  if (before[0] !== hit) {
    followHoverStyles(hit);
    const alone = { bubbles: false, cancelable: false, composed: false };
    for (const [kind, create, base] of kinds) {
      const [leaving, entering] = [
        { ...base, relatedTarget: hit },
        { ...base, relatedTarget: before[0] },
      ];
      if (before[0]) await fire(before[0], create(`${kind}out`, point, leaving));
      for (const each of before.filter((each) => !after.includes(each))) {
        await fire(each, create(`${kind}leave`, point, { ...leaving, ...alone }));
      }
      await fire(hit, create(`${kind}over`, point, entering));
      for (const each of after.filter((each) => !before.includes(each)).reverse()) {
        await fire(each, create(`${kind}enter`, point, { ...entering, ...alone }));
      }
    }
  }
  const movement = { movementX: point.x - last.x, movementY: point.y - last.y };
  last = point;
  for (const [kind, create, base] of kinds) await fire(hit, create(`${kind}move`, point, { ...base, ...movement }));
}

/** A page that cancels `pointerdown` gets no mouse events for that press. */
export interface Press {
  mouseEvents: boolean;
  /** Whether the browser would go on to focus, select or drag. */
  byDefault: boolean;
}

export async function pressButton({ hit, point }: Aim, init: MouseEventInit): Promise<Press> {
  const mouseEvents = await fire(hit, pointerEvent('pointerdown', point, { ...init, detail: 0 }));
  const byDefault = !mouseEvents || (await fire(hit, mouseEvent('mousedown', point, init)));
  if (byDefault && mouseEvents && hit.isConnected) moveFocus(focusableAt(hit));
  return { mouseEvents, byDefault };
}

export async function releaseButton({ hit, point }: Aim, init: MouseEventInit, press: Press): Promise<void> {
  await fire(hit, pointerEvent('pointerup', point, { ...init, buttons: 0, detail: 0 }));
  if (press.mouseEvents) await fire(hit, mouseEvent('mouseup', point, { ...init, buttons: 0 }));
}

export async function click(
  aimed: Aim,
  control: Element,
  { button = 'left', count = 1, modifiers }: Pick<Step, 'button' | 'count' | 'modifiers'> = {},
): Promise<void> {
  const { point } = aimed;
  const keys = modifiersOf(modifiers);
  const follow = follower(aimed, control);
  await movePointer(aimed, keys);
  for (let detail = 1; detail <= count; detail++) {
    const hit = follow(detail - 1);
    const init = { ...keys, ...BUTTONS[button], detail };
    const press = await pressButton({ hit, point }, init);
    if (press.byDefault && button === 'left') selectText(hit, point, detail);
    if (button === 'right') await fire(hit, pointerEvent('contextmenu', point, { ...init, detail: 0 }));
    // A press may replace the element, as a re-render does. The release then goes to what took its place.
    const released = hit.isConnected ? hit : elementAt(point);
    if (released) await releaseButton({ hit: released, point }, init, press);
    const clicked = hit.isConnected ? hit : control;
    if (!clicked.isConnected || matches(control, ':disabled')) continue;
    await fire(clicked, pointerEvent(button === 'left' ? 'click' : 'auxclick', point, { ...init, buttons: 0 }));
    if (detail === 2 && button === 'left') {
      await fire(
        hit.isConnected ? hit : (elementAt(point) ?? hit),
        mouseEvent('dblclick', point, { ...init, buttons: 0 }),
      );
    }
  }
}

/**
 * Hovering or an earlier click can change what lies under the pointer. The returned function gives the element to
 * press now, and refuses if that is no longer the control, or its twin after a re-render.
 */
function follower({ hit, point }: Aim, control: Element): (clicksDone: number) => Element {
  const identity = (element: Element): string =>
    `${element.localName} ${contentOf(element) || wordsOf(element)} ${linkOf(element)?.url}`;
  const [wanted, activated] = [identity(control), activatedBy(hit)];
  return (clicksDone) => {
    const now = elementAt(point) ?? document.documentElement;
    if (now === hit) return hit;
    if (control.isConnected) {
      if (activatedBy(now) === activated && (activated === control || containsDeep(control, now))) return now;
    } else if (
      lineage(now)
        .take(4)
        .some((each) => identity(each) === wanted && activatedBy(each) === activatedBy(now))
    ) {
      return now;
    }
    const error = control.isConnected
      ? covered(control, now)
      : refusal('STALE_REF', `${label(control)} was replaced under the pointer.`, 'Take a new outline.');
    throw clicksDone === 0
      ? error
      : Object.assign(error, { message: `After click ${clicksDone}, ${error.message}`, outcome: 'partial' });
  };
}

/** Puts the caret where the pointer is; a second click selects the word, and a third the paragraph. */
function selectText(hit: Element, { x, y }: Point, clicks: number): void {
  if (isTextControl(hit)) {
    if (clicks > 1) hit.select();
    else if (hit.selectionStart !== null) hit.setSelectionRange(hit.value.length, hit.value.length);
    return;
  }
  if (!hit.isConnected || (!isEditable(hit) && (clicks === 1 || activatedBy(hit)))) return;
  const [caret, selection] = [document.caretPositionFromPoint(x, y), getSelection()];
  if (!caret || !selection || !hit.contains(caret.offsetNode) || caret.offsetNode instanceof HTMLInputElement) return;
  selection.collapse(caret.offsetNode, caret.offset);
  if (clicks === 1) return;
  const unit = clicks === 2 ? 'word' : 'paragraphboundary';
  selection.modify('move', 'backward', unit);
  selection.modify('extend', 'forward', unit);
}
