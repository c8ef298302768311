import { hasMod, IS_MAC } from './chords.ts';
import { defaultButtonOf, formOf, formProperty, isEditable, isTextControl, isToggle, lineage } from './controls.ts';
import { edit, type InputType, moveCaret, selectAll } from './editing.ts';
import { fire, fireChange, USER_EVENT } from './events.ts';
import { commit, moveFocus, nextInTabOrder, radioGroupOf } from './focus.ts';
import { scrollByKey } from './scroll.ts';
import type { Chord } from './types.ts';

const BUTTON = 'button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])';
const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };
const SHORTCUTS: Record<string, InputType> = {
  KeyZ: 'historyUndo',
  KeyY: 'historyRedo',
  KeyB: 'formatBold',
  KeyI: 'formatItalic',
  KeyU: 'formatUnderline',
};

/** What the browser does after a real key that the page did not cancel, and never after a synthetic one. */
export async function keyDefault(target: Element, chord: Chord): Promise<void> {
  const { key } = chord;
  if (key === 'Tab') return chord.ctrlKey || chord.altKey || chord.metaKey ? undefined : tab(target, chord.shiftKey);
  if (key === 'Escape') return closeTopLayer(target);
  if (hasMod(chord) && chord.code === 'KeyA') return selectAll(isEditable(target) ? target : document.body);
  if (target instanceof HTMLInputElement && (await inputDefault(target, chord))) return;
  if (target instanceof HTMLSelectElement) return selectDefault(target, chord);
  if (isEditable(target)) return editorDefault(target, chord);
  if ((key === 'Enter' && target.matches(`${BUTTON}, :any-link`)) || (key === ' ' && target.matches(BUTTON))) {
    return activate(target, chord);
  }
  scrollByKey(target, chord);
}

async function activate(control: Element, { altKey, ctrlKey, metaKey, shiftKey }: Chord): Promise<void> {
  const init = { ...USER_EVENT, altKey, ctrlKey, metaKey, shiftKey, pointerId: -1 };
  await fire(control, new PointerEvent('click', init));
}

function tab(from: Element, backwards: boolean): void {
  const next = nextInTabOrder(from === document.body ? undefined : from, backwards);
  moveFocus(next);
  next?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  if (next instanceof HTMLInputElement && isTextControl(next)) next.select();
}

async function closeTopLayer(target: Element): Promise<void> {
  const popover = [...document.querySelectorAll(':popover-open:not([popover=manual])')].at(-1);
  if (popover instanceof HTMLElement) return popover.hidePopover();
  const modals = [...lineage(target), ...document.querySelectorAll('dialog')].filter(
    (each) => each instanceof HTMLDialogElement,
  );
  const dialog = modals.find((each) => each.matches(':modal:not([closedby=none])'));
  if (dialog && (await fire(dialog, new Event('cancel', { cancelable: true })))) dialog.close();
}

/** Resolves to whether the key has a meaning of its own in this kind of input. */
async function inputDefault(input: HTMLInputElement, chord: Chord): Promise<boolean> {
  const { key } = chord;
  const arrow = ARROWS[key];
  const vertical = key === 'ArrowUp' || key === 'ArrowDown';
  if (key === 'Enter' && !input.matches(BUTTON)) {
    commit(input);
    await submitImplicitly(input, chord);
  } else if (key === ' ' && isToggle(input)) {
    await activate(input, chord);
  } else if (arrow && input.type === 'radio') {
    const group = radioGroupOf(input).filter((radio) => !radio.matches(':disabled'));
    const next = group.at((group.indexOf(input) + arrow) % group.length);
    moveFocus(next ?? input);
    if (next) await activate(next, chord);
  } else if (input.type === 'range' || (input.type === 'number' && vertical)) {
    await stepValue(input, key, vertical ? -(arrow ?? 0) : (arrow ?? 0));
  } else {
    return false;
  }
  return true;
}

/** HTML 4.10.22.2, implicit submission. */
async function submitImplicitly(input: HTMLInputElement, chord: Chord): Promise<void> {
  const form = formOf(input);
  if (!form) return;
  const button = defaultButtonOf(form);
  if (button) return button.matches(':disabled') ? undefined : activate(button, chord);
  const blocking = [...formProperty(form, 'elements')].filter(
    (each) => each instanceof HTMLInputElement && isTextControl(each),
  );
  if (blocking.length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
}

async function stepValue(input: HTMLInputElement, key: string, steps: number): Promise<void> {
  const before = input.value;
  if (input.readOnly) return;
  if (key === 'Home') input.value = input.min || '0';
  else if (key === 'End') input.value = input.max || '100';
  else if (input.step === 'any') input.value = String(Number(before) + steps);
  else input.stepUp(steps + (key === 'PageUp' ? 10 : key === 'PageDown' ? -10 : 0));
  if (input.value !== before) await fireChange(input);
}

async function selectDefault(select: HTMLSelectElement, { key, text }: Chord): Promise<void> {
  const options = [...select.options].filter((option) => !option.matches(':disabled') && !option.hidden);
  const at = options.findIndex((option) => option.selected);
  const initial = text?.trim().toLowerCase();
  const next = initial
    ? [...options.slice(at + 1), ...options].find(({ label }) => label.toLowerCase().startsWith(initial))
    : options[key === 'Home' ? 0 : key === 'End' ? options.length - 1 : at + (ARROWS[key] ?? 0)];
  if (!next || next.selected) return;
  select.selectedIndex = next.index;
  await fireChange(select);
}

async function editorDefault(field: HTMLElement, chord: Chord): Promise<void> {
  const { key, shiftKey } = chord;
  const byWord = IS_MAC ? chord.altKey : chord.ctrlKey;
  if (chord.text !== undefined) return edit(field, 'insertText', chord.text);
  if (key === 'Enter') {
    if (chord.ctrlKey || chord.metaKey) return;
    return edit(field, shiftKey || isTextControl(field) ? 'insertLineBreak' : 'insertParagraph');
  }
  if (key === 'Backspace' || key === 'Delete') {
    if (byWord) moveCaret(key === 'Delete' ? 'forward' : 'backward', 'word', true);
    return edit(field, key === 'Delete' ? 'deleteContentForward' : 'deleteContentBackward');
  }
  const shortcut = hasMod(chord) ? SHORTCUTS[chord.code] : undefined;
  if (shortcut) return edit(field, shortcut === 'historyUndo' && shiftKey ? 'historyRedo' : shortcut);
  if (key === 'ArrowLeft' || key === 'ArrowRight') {
    const unit = byWord ? 'word' : chord.metaKey ? 'lineboundary' : 'character';
    moveCaret(key === 'ArrowLeft' ? 'left' : 'right', unit, shiftKey);
  } else if (key === 'ArrowUp' || key === 'ArrowDown') {
    moveCaret(key === 'ArrowUp' ? 'backward' : 'forward', chord.metaKey ? 'documentboundary' : 'line', shiftKey);
  } else if (key === 'Home' || key === 'End') {
    moveCaret(key === 'Home' ? 'backward' : 'forward', hasMod(chord) ? 'documentboundary' : 'lineboundary', shiftKey);
  }
}
