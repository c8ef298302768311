import { isSecretField } from '../dom/secrets.ts';
import { chordOf } from './chords.ts';
import { isTextControl, type TextControl } from './controls.ts';
import { edit } from './editing.ts';
import { soon } from './events.ts';
import { focusedElement } from './focus.ts';
import { strike } from './keys.ts';
import type { Entry } from './read-back.ts';

/** A code or a card number may be spread over fields of up to this length. */
const MAX_BOX_LENGTH = 4;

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
