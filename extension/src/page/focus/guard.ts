import { elementAt } from '../act/aim.ts';
import { activatedBy, drawnEditorOf, isToggle } from '../act/controls.ts';
import { afterHandlers } from '../act/new-tabs.ts';
import { arm } from '../act/watch.ts';
import { containsDeep, focusedElement } from '../dom/tree.ts';
import type { PageCall } from '../messages.ts';
import { elementOf } from '../refs.ts';
import { readyForInput } from './frames.ts';

/** If the call ends before it lifts the guard, the user's own input must not meet it for long. */
const LEASE_MS = 5000;
const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
] as const;
const BUTTONS = 'button, summary, a[href], input:is([type=button], [type=submit], [type=reset], [type=image])';

export interface GuardReport {
  /** `stopped`: the press came down on something else, and the page did not get it. */
  press?: 'landed' | 'stopped';
  /** The input would have used the user's clipboard. */
  clipboard?: boolean;
}

let guard: AbortController | undefined;
let report: GuardReport = {};

/**
 * Real input goes wherever the pointer is when it arrives, and can reach what is the user's: the clipboard (a middle
 * click pastes on Linux) and Chrome's context menu. Once the document can take input, this stands in its way until
 * `liftGuard`.
 */
export async function guardInput({ ref, pointer }: { ref?: string; pointer: boolean }, call: PageCall): Promise<void> {
  await readyForInput({ pointer });
  call.signal.throwIfAborted();
  const target = ref === undefined ? undefined : elementOf(ref);
  liftGuard(null);
  guard = new AbortController();
  const own = guard;
  setTimeout(() => own.abort(), LEASE_MS);
  const options = { capture: true, signal: guard.signal };
  const onClipboard = (event: Event): void => {
    report.clipboard = true;
    stop(event);
  };
  // A page's own Copy button is clicked on purpose.
  for (const type of target ? ['paste'] : ['paste', 'copy', 'cut']) addEventListener(type, onClipboard, options);
  // The input may be slow to come, and the hooks that catch dialogs and pop-ups lapse after a second.
  for (const type of ['pointerdown', 'pointerup', 'keydown', 'beforeinput']) addEventListener(type, arm, options);
  if (!target) return;
  const onPress = (event: MouseEvent): void => {
    if (!event.isTrusted) return;
    report.press ??= isOn(target, event) ? 'landed' : 'stopped';
    if (report.press === 'stopped') stop(event);
    else if (event.type === 'contextmenu') afterHandlers(event, () => event.preventDefault());
  };
  for (const type of PRESS_EVENTS) addEventListener(type, onPress, options);
}

export function liftGuard(_params: null): GuardReport {
  guard?.abort();
  const taken = report;
  report = {};
  return taken;
}

/** Focuses a control that the browser itself clicks for a key, and names that key. */
export function focusForClick({ ref }: { ref: string }): 'Enter' | 'Space' | null {
  const control = activatedBy(elementOf(ref));
  if (!(control instanceof HTMLElement) || !(isToggle(control) || control.matches(BUTTONS))) return null;
  // A selected radio button gets no click for a key.
  if (control.matches('[type=radio]:checked')) return null;
  control.focus({ preventScroll: true });
  if (focusedElement() !== control) return null;
  return isToggle(control) ? 'Space' : 'Enter';
}

function isOn(target: Element, event: MouseEvent): boolean {
  // A click that a key caused has no point.
  const byKey = event.type === 'click' && event.detail === 0;
  const hit = byKey ? focusedElement() : elementAt({ x: event.clientX, y: event.clientY });
  if (!hit) return false;
  return containsDeep(drawnEditorOf(target) ?? target, hit) || activatedBy(hit) === (activatedBy(target) ?? target);
}

function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
