import { innerText } from '../dom/native.ts';
import { isSecretField } from '../dom/secrets.ts';
import { aim, requireEnabled } from './aim.ts';
import { chordOf, parseChord } from './chords.ts';
import { drawnEditorOf, editContextOf, isEditable, isTextControl, type TextControl } from './controls.ts';
import { edit, moveCaret, selectAll } from './editing.ts';
import { label, notApplied, refusal } from './errors.ts';
import { fire, fireChange, microtasks, nextTask, soon, USER_EVENT } from './events.ts';
import { textOf } from './facts.ts';
import { commit, focusedElement, moveFocus } from './focus.ts';
import { strike } from './keys.ts';
import { quote } from './quote.ts';

/** Of a longer text only the last character is typed as a key, and the rest goes in at once. */
const MAX_KEYED = 40;
/** How long a field may take to show a text that the page renders later. */
const READ_BACK_FRAMES = 8;
/** Inputs that a person sets through a picker or in parts, with the format of their value. */
const PICKERS: Record<string, string> = {
  date: '2025-12-31',
  time: '23:59',
  'datetime-local': '2025-12-31T23:59',
  month: '2025-12',
  week: '2025-W52',
  color: '#ff8800',
  range: '50',
};

/** One entry of text, from the focus to the reading back. */
export interface Entry {
  /** The target first, then each field that the page moved the focus to, as a code in several boxes does. */
  fields: [HTMLElement, ...HTMLElement[]];
  text: string;
  /** What was there and is meant to stay. */
  kept: string;
}

export function isPicker(field: Element): field is HTMLInputElement {
  return field instanceof HTMLInputElement && Object.hasOwn(PICKERS, field.type);
}

/** Checks the field, focuses it, and selects its text or puts the caret at its end. */
export async function beginEntry(control: Element, given: string, clear: boolean): Promise<Entry> {
  if (!isEditable(control)) {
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
  const entry: Entry = { fields: [control], text, kept: clear || isPicker(control) ? '' : shownText(control) };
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
  const { text, kept, fields } = entry;
  const [field] = fields;
  if (isPicker(field)) {
    field.value = text;
    return fireChange(field);
  }
  if (isTerminal(field)) return typeIntoTerminal(text);
  if (text === '') return kept === '' && shownText(field) !== '' ? strike(chordOf('Backspace')) : undefined;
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
  const start = text.length > MAX_KEYED ? text.length - ([...text.slice(-2)].at(-1)?.length ?? 0) : 0;
  if (start > 0) await edit(first, 'insertText', text.slice(0, start));
  for (const character of text.slice(start)) {
    const field = focusedElement();
    // The gate was told of one field, so the text may not run on into a secret one.
    if (!field || !isTextControl(field) || (isSecretField(field) && !isSecretField(first))) return;
    if (!fields.includes(field)) fields.push(field);
    // Enter may send a message, and Tab would leave the field.
    if (character === '\n' || character === '\t') await edit(field, 'insertText', character);
    else await strike(chordOf(character));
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

function isTerminal(field: Element): boolean {
  return drawnEditorOf(field)?.matches('.xterm') === true;
}

function shownText(field: HTMLElement): string {
  const drawn = drawnEditorOf(field)?.querySelector('.view-lines, .CodeMirror-code, .ace_text-layer');
  return drawn instanceof HTMLElement ? innerText(drawn) : textOf(field);
}

/** Throws unless the page kept the text. Resolves to a note when there is more to say than that. */
export async function readBack({ fields, text, kept }: Entry): Promise<string | undefined> {
  const [field] = fields;
  if (isTerminal(field)) return 'sent, unverified';
  const held = (): string => fields.map(shownText).join('');
  const plain = isTextControl(field) && !drawnEditorOf(field);
  // An editor's lines, spaces and empty paragraphs do not read back as they were typed.
  const essence = (value: string): string => (plain ? value : value.replace(/[\s\u200b\ufeff]+/g, ''));
  const wanted = essence(kept + text);
  await nextTask();
  const exact = await soon(
    () => essence(held()) === wanted,
    plain && isFormatted(held(), wanted) ? 0 : READ_BACK_FRAMES,
  );
  const shown = isSecretField(field) ? `${held().length} characters` : quote(held(), 120);
  if (!exact && !plain) return judgeEditor(field, essence(held()), wanted, shown);
  if (!exact && !isAccepted(field, held(), wanted)) {
    const limit = isTextControl(field) && field.maxLength >= 0 ? ` Its limit is ${field.maxLength} characters.` : '';
    throw notApplied(`${label(field)} did not keep the text: it holds ${shown}.${limit}`);
  }
  for (const each of fields) commit(each);
  return exact ? undefined : `the page made it ${shown}`;
}

function isAccepted(field: HTMLElement, held: string, wanted: string): boolean {
  if (isPicker(field) || (field instanceof HTMLInputElement && field.type === 'number')) {
    const same =
      field.type === 'range' || field.type === 'number' ? Number(held) === Number(wanted) : isFormatted(held, wanted);
    return same && held !== '';
  }
  // A combo box completes the text, and selects what it added.
  const completed = isTextControl(field) && completesTo(field, wanted);
  return completed || isFormatted(held, wanted);
}

function completesTo(field: TextControl, wanted: string): boolean {
  return field.selectionStart === wanted.length && field.value.toLowerCase().startsWith(wanted.toLowerCase());
}

/** A mask adds punctuation or changes the case, and keeps every letter and digit. */
function isFormatted(held: string, wanted: string): boolean {
  const core = (value: string): string => value.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  return core(wanted) !== '' && core(held) === core(wanted);
}

function judgeEditor(field: HTMLElement, held: string, wanted: string, shown: string): string {
  if (isFormatted(held, wanted)) return `the editor made it ${shown}`;
  // A code editor draws only the lines in view, and in a hidden tab perhaps none.
  const windowed = drawnEditorOf(field) ?? field.closest('.cm-editor');
  const drawsPart = held !== '' && wanted.includes(held.slice(-40));
  if (editContextOf(field) && !windowed) return 'sent, unverified';
  if (windowed && (drawsPart || document.hidden)) return 'sent, unverified: the editor does not draw all of its text';
  throw notApplied(`${label(field)} did not keep the text: it holds ${shown}.`);
}
