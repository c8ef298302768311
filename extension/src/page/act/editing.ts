import { type EditContext, editContextOf, isTextControl } from './controls.ts';
import { fire, microtasks, USER_EVENT } from './events.ts';
import { beginEdit, trackingFocus } from './focus.ts';

declare const TextUpdateEvent: new (type: 'textupdate', init: object) => Event;

const MANY_LINES = 50;

/** The editing command behind each kind of input. */
const COMMANDS = {
  insertText: 'insertText',
  insertLineBreak: 'insertLineBreak',
  insertParagraph: 'insertParagraph',
  deleteContentBackward: 'delete',
  deleteContentForward: 'forwardDelete',
  historyUndo: 'undo',
  historyRedo: 'redo',
  formatBold: 'bold',
  formatItalic: 'italic',
  formatUnderline: 'underline',
} as const;

export type InputType = keyof typeof COMMANDS;

/**
 * Edits at the caret of the focused field. `execCommand` keeps `maxlength` and the undo history and fires a real
 * `input`, but no `beforeinput`, where many editors do their own editing. `hurried` is for a character that more will follow.
 */
export async function edit(field: HTMLElement, inputType: InputType, data?: string, hurried?: boolean): Promise<void> {
  const range = isTextControl(field) ? undefined : selectedRange(field);
  const targetRanges = range ? [new StaticRange(range)] : [];
  beginEdit(field);
  if (!(await fire(field, new InputEvent('beforeinput', { ...USER_EVENT, inputType, data, targetRanges })))) return;
  const context = editContextOf(field);
  trackingFocus(() => {
    if (context) editThrough(context, inputType, data);
    else if (data && (hurried || data.split('\n', MANY_LINES).length === MANY_LINES)) insertDirectly(field, data);
    else document.execCommand(COMMANDS[inputType], false, data);
  });
  await microtasks();
}

/** Chrome's `insertText` lays the page out again for each call and each line, and this does not. */
function insertDirectly(field: HTMLElement, text: string): void {
  if (isTextControl(field)) {
    const { maxLength, value } = field;
    const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
    const room = maxLength < 0 ? text.length : maxLength - value.length + end - start;
    if (room <= 0) return;
    field.setRangeText(text.slice(0, room), start, end, 'end');
  } else {
    const lines = document.createElement('span');
    lines.style.whiteSpace = 'pre-wrap';
    lines.textContent = text;
    const range = selectedRange(field);
    range?.deleteContents();
    range?.insertNode(lines);
    range?.collapse(false);
  }
  field.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true, inputType: 'insertText', data: text }));
}

/** An editor with an EditContext keeps its text outside the DOM, and hears of typing and deleting through that. */
function editThrough(context: EditContext, inputType: InputType, text: string = ''): void {
  if (inputType !== 'insertText' && !inputType.startsWith('delete')) return;
  let [start = 0, end = 0] = [context.selectionStart, context.selectionEnd].sort((a, b) => a - b);
  if (start === end && inputType === 'deleteContentBackward') start = Math.max(0, start - 1);
  else if (start === end && inputType === 'deleteContentForward') end++;
  const caret = start + text.length;
  context.updateText(start, end, text);
  context.updateSelection(caret, caret);
  const update = { updateRangeStart: start, updateRangeEnd: end, text, selectionStart: caret, selectionEnd: caret };
  context.dispatchEvent(new TextUpdateEvent('textupdate', update));
}

function selectedRange(field: Element): Range | undefined {
  const root = field.getRootNode();
  // Chrome keeps a selection inside a shadow root on that root.
  const own = root instanceof ShadowRoot ? Reflect.get(root, 'getSelection')?.call(root) : null;
  const selection = own instanceof Selection ? own : getSelection();
  return selection?.rangeCount ? selection.getRangeAt(0) : undefined;
}

export function selectAll(field: HTMLElement): void {
  if (isTextControl(field)) field.select();
  else document.execCommand('selectAll');
  announceSelection();
}

export function moveCaret(direction: 'forward' | 'backward' | 'left' | 'right', unit: string, extend: boolean): void {
  getSelection()?.modify(extend ? 'extend' : 'move', direction, unit);
  announceSelection();
}

/** Editors mirror the selection when they hear of it, which by itself happens only in a later task. */
function announceSelection(): void {
  document.dispatchEvent(new Event('selectionchange'));
}
