import { matches } from '../dom/native.ts';
import type { PageCall } from '../messages.ts';
import { boxOf, overlaps } from '../observe/boxes.ts';
import { kit } from './borrowed.ts';
import { standing } from './layer.ts';

export type Doing = 'click' | 'type' | 'select' | 'check';

/** Hears the user's own events of one type on the target. */
type Hear = <Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => void) => void;

function watchClick(target: Element, hear: Hear, done: () => void, signal: AbortSignal): void {
  hear('click', done);
  // A menu that opens on the press covers its button, which then gets no click.
  hear('pointerdown', ({ button }) => {
    const pressed = boxOf(target);
    const onRelease = ({ isTrusted, x, y }: PointerEvent): unknown =>
      isTrusted && overlaps(pressed, { x, y, width: 1, height: 1 }) && done();
    if (button === 0) addEventListener('pointerup', onRelease, { capture: true, once: true, signal });
  });
}

/** A script's `execCommand` makes trusted `input` and `change` events too, but none of those that come before them. */
function watchTyping(target: Element, hear: Hear, done: () => void): void {
  let [touched, typed] = [false, false];
  for (const type of ['pointerdown', 'keydown', 'beforeinput'] as const) hear(type, () => (touched = true));
  // Editors cancel `beforeinput` and write the text themselves.
  for (const type of ['beforeinput', 'input'] as const) hear(type, () => (typed = touched));
  hear('change', () => typed && done());
  // Leaving the window, to copy something, does not end the step.
  hear('focusout', () => typed && document.hasFocus() && done());
  hear(
    'keydown',
    ({ key, isComposing }) => typed && key === 'Enter' && !isComposing && matches(target, 'input') && done(),
  );
}

/** A list that the page draws itself keeps its options elsewhere in the document. */
function watchChoice(hear: Hear, done: () => void, signal: AbortSignal): void {
  let opened = false;
  hear('change', done);
  for (const type of ['pointerdown', 'keyup'] as const) hear(type, () => (opened = true));
  const onOption = (hit: Element | null): boolean =>
    opened && !!hit && !!kit.closestDeep(hit, (each) => matches(each, '[role=option]'));
  const options = { capture: true, signal };
  addEventListener('pointerup', ({ isTrusted, x, y }) => isTrusted && onOption(kit.elementAt(x, y)) && done(), options);
  const onKey = ({ isTrusted, key }: KeyboardEvent): void => {
    const focused = kit.focusedElement();
    const isInList = onOption(focused) || (opened && focused?.ariaExpanded === 'true');
    if (isTrusted && key === 'Enter' && isInList) done();
  };
  addEventListener('keydown', onKey, options);
}

/** Answers when the user has done that to the element. It stops none of their input. */
export function untilDone({ ref, doing }: { ref: string; doing: Doing }, call: PageCall): Promise<null> {
  const target = kit.elementOf(ref);
  return standing(call.signal, (answer, signal) => {
    const done = (): void => answer(null);
    const hear: Hear = (type, listener) => {
      const onEvent = (event: Event): unknown =>
        event.isTrusted && event.composedPath().includes(target) && listener(event as WindowEventMap[typeof type]);
      // The window hears what the page stops on its way down, and the element what a shadow root hides.
      for (const source of [window, target])
        EventTarget.prototype.addEventListener.call(source, type, onEvent, { capture: true, signal });
    };
    if (doing === 'type') watchTyping(target, hear, done);
    else if (doing === 'select') watchChoice(hear, done, signal);
    else watchClick(target, hear, done, signal);
  });
}
