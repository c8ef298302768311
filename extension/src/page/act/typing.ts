import { isSecretField } from '../dom/secrets.ts';
import { aim, isTuckedAway, requireEnabled } from './aim.ts';
import { chordOf, parseChord } from './chords.ts';
import {
  drawnEditorOf,
  editContextOf,
  isCanvas,
  isEditable,
  isPicker,
  isTerminal,
  isTextControl,
  PICKERS,
  type TextControl,
} from './controls.ts';
import { edit, moveCaret, selectAll } from './editing.ts';
import { label, refusal } from './errors.ts';
import { fire, fireChange, microtasks, soon, USER_EVENT } from './events.ts';
import { focusedElement, moveFocus } from './focus.ts';
import { strike } from './keys.ts';
import { type Entry, shownText } from './read-back.ts';

/** Of a longer text only the last character is typed as a key, and the rest goes in at once. */
const MAX_KEYED = 40;
const MAX_TERMINAL_TEXT = 10_000;

/** Checks the field, focuses it, and selects its text or puts the caret at its end. */
export async function beginEntry(control: Element, given: string, clear: boolean): Promise<Entry> {
  if (!isEditable(control) && !isCanvas(control)) {
    const next =
      control instanceof HTMLSelectElement ? 'Use a select step.' : 'Target a text field, or click this first.';
    throw refusal('WRONG_TARGET', `${label(control)} does not take text.`, next);
  }
  const text = given.replace(/\r\n?/g, '\n');
  requireEnabled(control);
  requireFormat(control, text);
  aim(control);
  moveFocus(control);
  await microtasks();
  // Some fields stay read-only until they have the focus, to keep autofill out.
  if (control.matches('[readonly], [aria-readonly=true]')) {
    throw refusal('DISABLED', `${label(control)} is read-only.`, 'Click it: it may open a picker.');
  }
  if (focusedElement() !== control) {
    throw refusal(
      'WRONG_TARGET',
      `${label(control)} does not keep the focus.`,
      'Close any open dialog, or take a new outline.',
    );
  }
  const entry: Entry = {
    fields: [control],
    text,
    clears: clear,
    former: isTextControl(control) ? control.value : undefined,
    kept: clear || isPicker(control) ? '' : shownText(control),
  };
  if (isPicker(control) || isTerminal(control)) return entry;
  if (isTextControl(control) && !drawnEditorOf(control)) {
    control.select();
    if (!clear) getSelection()?.modify('move', 'forward', 'documentboundary');
  } else if (clear) {
    // An editor may hold more than it shows, and then only its own command selects everything.
    await strike(parseChord('Mod+A'), async () => selectAll(control));
  } else {
    await strike(parseChord('Mod+End'), async () => moveCaret('forward', 'documentboundary', false));
  }
  return entry;
}

function requireFormat(field: HTMLElement, text: string): void {
  if (isTerminal(field) && text.length > MAX_TERMINAL_TEXT) {
    throw refusal('TOO_LARGE', `${label(field)} takes at most 10,000 characters a step.`, 'Send the text in parts.');
  }
  if (!(field instanceof HTMLInputElement)) return;
  if (text.includes('\n')) {
    throw refusal(
      'INVALID_ARGUMENT',
      `${label(field)} takes one line.`,
      'Leave the line break out; submit: true presses Enter.',
    );
  }
  const example = field.type === 'number' ? '12.5' : PICKERS[field.type];
  if (!example || (text === '' && field.type !== 'range' && field.type !== 'color')) return;
  const probe = Object.assign(document.createElement('input'), {
    type: field.type === 'range' ? 'number' : field.type,
  });
  probe.value = text;
  if (field.type === 'color' ? !/^#[\da-f]{6}$/i.test(text) : probe.value === '') {
    throw refusal('INVALID_ARGUMENT', `${label(field)} takes a ${field.type} value.`, `Write it like ${example}.`);
  }
}

export async function enter(entry: Entry): Promise<void> {
  const { text, clears, fields } = entry;
  const [field] = fields;
  if (isPicker(field)) {
    field.value = text;
    return fireChange(field);
  }
  if (isTerminal(field)) return typeIntoTerminal(text);
  if (text === '') {
    // In an empty field Backspace may remove something else, such as a tag. What an editor has drawn may be stale.
    const holdsText = drawnEditorOf(field) || shownText(field) !== '';
    return clears && holdsText ? strike(chordOf('Backspace')) : undefined;
  }
  if (isTextControl(field) && !drawnEditorOf(field)) return typeKeys(entry);
  // Pasted lines reach an editor as they are: typed ones would be indented, and their brackets closed twice.
  const pastes = text.includes('\n') || editContextOf(field) || drawnEditorOf(field);
  if (pastes && !(await offerPaste(field, text))) return;
  await strike({ ...chordOf([...text].at(-1) ?? ''), text: undefined, key: 'Unidentified', keyCode: 229 }, () =>
    edit(field, 'insertText', text),
  );
}

async function typeKeys({ fields, text }: Entry): Promise<void> {
  const [first] = fields;
  // The gate was told of one field, so the text may not run on into a secret one.
  const mayTake = (field: TextControl): boolean =>
    !field.readOnly && (field === first || !isSecretField(field) || isSecretField(first));
  const isLong = text.length > MAX_KEYED && (text.length > MAX_TERMINAL_TEXT || !isTuckedAway(first));
  const start = isLong ? text.length - ([...text.slice(-2)].at(-1)?.length ?? 0) : 0;
  if (start > 0) await edit(first, 'insertText', text.slice(0, start));
  const characters = [...text.slice(start)];
  for (const [index, character] of characters.entries()) {
    const field = focusedElement();
    if (!field || !isTextControl(field) || !mayTake(field)) return;
    if (!fields.includes(field)) fields.push(field);
    const insert = async (target: Element): Promise<void> => {
      // Number and email inputs have no selection to insert at.
      if (isTextControl(target) && mayTake(target)) {
        await edit(target, 'insertText', character, index < characters.length - 1 && target.selectionStart !== null);
      }
    };
    // Enter may send a message, and Tab would leave the field.
    await (character === '\n' || character === '\t' ? insert(field) : strike(chordOf(character), insert));
    // A page moves on from a full box of a code, often in a timer.
    if (
      field.maxLength > 0 &&
      field.value.length >= field.maxLength &&
      text.length > field.maxLength &&
      field.maxLength <= 4
    ) {
      await soon(() => focusedElement() !== field, 2);
    }
  }
}

async function typeIntoTerminal(text: string): Promise<void> {
  for (const character of text) await strike(chordOf(character === '\n' ? 'Enter' : character), async () => {});
}

/** Resolves to whether the page left the paste to the browser. The user's clipboard plays no part. */
function offerPaste(field: HTMLElement, text: string): Promise<boolean> {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return fire(field, new ClipboardEvent('paste', { ...USER_EVENT, clipboardData }));
}
