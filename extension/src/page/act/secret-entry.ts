import { hideEchoes, seeksEchoes } from '../dom/echoes.ts';
import { isSecretField } from '../dom/secrets.ts';
import { chordOf, parseChord } from './chords.ts';
import { isEditable, isTextControl, type TextControl } from './controls.ts';
import { edit } from './editing.ts';
import { label, refusal } from './errors.ts';
import { soon } from './events.ts';
import { focusedElement } from './focus.ts';
import { strike } from './keys.ts';
import { type Entry, shownText } from './read-back.ts';
import type { Task } from './task.ts';

/** A code or a card number may be spread over fields of up to this length. */
const MAX_BOX_LENGTH = 4;

function editsInPart({ step: { action, clear, key = '' }, control }: Task): boolean {
  if (action !== 'press') return action === 'drag' || (action === 'type' && clear === false);
  const { key: pressed } = parseChord(key);
  return pressed !== 'Tab' && pressed !== 'Escape' && !(pressed === 'Enter' && control instanceof HTMLInputElement);
}

/** What is left of a stored secret that was cut or edited is not known for one, and so would not be masked. */
export function requireSecretsWhole(task: Task): void {
  const { control, secret } = task;
  const limit = isTextControl(control) ? control.maxLength : -1;
  if (secret && limit > MAX_BOX_LENGTH && secret.length > limit) {
    const cause = `${label(control)} takes ${limit} characters, and that secret has more.`;
    throw refusal('INVALID_ARGUMENT', cause, 'Check the field and the name of the secret.');
  }
  if (!(secret || seeksEchoes()) || !isEditable(control) || !editsInPart(task)) return;
  const held = shownText(control);
  if (secret ? held === '' : hideEchoes(held) === held) return;
  const cause = `A stored secret in ${label(control)} cannot be edited, or joined to other text.`;
  throw refusal('NOT_ALLOWED', cause, 'Replace all of its text with type.');
}

/**
 * Puts a stored secret in at once, as a password manager does. Typed by keys, a page could log it letter by letter,
 * where nothing would know it again.
 */
export async function enterSecret({ fields, text }: Entry): Promise<void> {
  let field: Element | null | undefined = fields[0];
  let rest = text;
  while (rest && field && isTextControl(field) && isSecretField(field)) {
    const box: TextControl = field;
    const isBox = box.maxLength > 0 && box.maxLength <= MAX_BOX_LENGTH;
    const piece = isBox ? rest.slice(0, box.maxLength) : rest;
    rest = rest.slice(piece.length);
    if (!fields.includes(box)) fields.push(box);
    // A handler of the key may have moved the focus. With a selection, the text goes to the field and not to the focus.
    await strike({ ...chordOf('a'), text: undefined, key: 'Unidentified', code: '', keyCode: 229 }, async () => {
      if (focusedElement() === box) await edit(box, 'insertText', piece, box.selectionStart !== null);
    });
    const movedOn: boolean = rest !== '' && (await soon(() => focusedElement() !== box, 2));
    field = movedOn ? focusedElement() : null;
  }
}
