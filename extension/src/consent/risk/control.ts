import type { ControlFacts, FormFacts } from '../step.ts';
import { deletesWhenOpened, postRisks } from './address.ts';
import type { WordRisk } from './kinds.ts';
import { BLANK, gistOf, LEXICON } from './lexicon.ts';
import { bareCommandsIn, commandsIn, formCommandsIn, mentionsIn, onlyProceeds, type Reader } from './reader.ts';
import { lettersOf, type Phrase, phraseOf, spellOut, wordCount } from './text.ts';

/** Pressing these fills a form or changes the view, whatever they are called. */
const PASSIVE_ROLES = new Set(
  'checkbox radio switch menuitemcheckbox menuitemradio textbox searchbox combobox listbox slider spinbutton tab treeitem columnheader rowheader heading'.split(
    ' ',
  ),
);
const ICONS: [WordRisk, RegExp][] = [
  ['delete', / (?:trash|trashcan|🗑) /u],
  ['send', / paper (?:- )?(?:plane|airplane) /],
  ['publish', / tweet button /],
];
/** An id or class, as opposed to a title or visible text. */
const IDENTIFIER = /[a-z][-_][a-z]|[a-z][A-Z]/;
/** A ticked "Allow comments" is no comment. */
const TOGGLE_STATE = /^(?:on|off|true|false|(?:un|not )?checked)$/;
const SIGN_IN_FIELD = /passw|e-?mail|user ?name|phone/i;

function actsAsButton({ role, href, submits }: ControlFacts): boolean {
  if (role === 'link') return !href || href.endsWith('#') || href.startsWith('javascript:');
  return role === 'button' || role === 'menuitem' || submits === true;
}

/** The name of a link or a row is mostly content, so it must be a bare command, or as short as "Delete comment". */
function itemRisks(name: Phrase): WordRisk[] {
  const deletes = wordCount(lettersOf(name)) <= 2.5 && commandsIn(name).includes('delete');
  return deletes ? ['delete'] : bareCommandsIn(name);
}

/** An icon has no name, or a sign or single letter such as X. */
function isIcon(name: Phrase): boolean {
  return lettersOf(name).trim().length < 2 && !onlyProceeds(name);
}

function iconRisks(clues: Phrase[]): WordRisk[] {
  return clues.flatMap((clue) => [
    ...mentionsIn(clue),
    ...ICONS.filter(([, icon]) => icon.test(clue)).map(([kind]) => kind),
  ]);
}

function filledFields(form: FormFacts): FormFacts['fields'] {
  return form.fields.filter(({ value, secret }) => (secret ? value === '(filled)' : value.trim() !== ''));
}

function holdsCard(form: FormFacts): boolean {
  return filledFields(form).some(({ label, secret }) => secret && LEXICON.card.test(lettersOf(phraseOf(label))));
}

/** What sending a form does, when its button does not say. */
export function formRisks(form: FormFacts, reader: Reader): WordRisk[] {
  if (form.search) return [];
  if (holdsCard(form)) return ['pay'];
  const kinds = form.method === 'post' ? postRisks(form.action, reader) : [];
  for (const { label, value } of filledFields(form)) {
    if (!TOGGLE_STATE.test(value) && LEXICON.message.test(lettersOf(reader.read(label)))) kinds.push('send');
    // A bulk action chosen in a list, or DELETE typed to confirm.
    if (bareCommandsIn(reader.read(value)).includes('delete')) kinds.push('delete');
  }
  // Sign-in forms post to /authorize too.
  const signsIn = form.fields.some(({ label }) => SIGN_IN_FIELD.test(label));
  return kinds.filter((kind) => !(kind === 'authorize' && signsIn));
}

/** What OK or Confirm agrees to in a dialog. */
function dialogRisks(name: Phrase, dialog: Phrase, reader: Reader): WordRisk[] {
  // The question is read by itself too, since any word in the text after it may be an aspect.
  const question = dialog.replace(/(?<= [?؟] ).*/, '');
  const builtIn = [...mentionsIn(dialog), ...mentionsIn(question), ...commandsIn(question)];
  if (LEXICON.requests.test(gistOf(dialog))) builtIn.push('authorize');
  const isAllowed = (kind: WordRisk): boolean => kind === 'authorize' && LEXICON.cookies.test(dialog);
  const named = [...builtIn.filter((kind) => !isAllowed(kind)), ...reader.addedIn(dialog)];
  if (named.length > 0) return named;
  if (LEXICON.warnings.test(lettersOf(dialog))) return ['delete'];
  // Under "Review your transfer", Confirm pays and Next does not.
  return LEXICON.confirms.test(gistOf(name)) && LEXICON.namesPayment.test(gistOf(dialog)) ? ['pay'] : [];
}

/** Whether a button repeats the verb of its dialog's question, as Leave does under "Leave this team?". */
function echoes(name: Phrase, dialog: Phrase): boolean {
  const gist = gistOf(name);
  return gist !== ' ' && gistOf(/.* [?؟] /.exec(dialog)?.[0] ?? ' ').includes(gist);
}

/** What a button does whose name leaves it open: an icon, OK, Continue or Reply. */
function contextRisks(control: ControlFacts, name: Phrase, reader: Reader): WordRisk[] {
  const { form, submits, hints = [] } = control;
  const clues = (): Phrase[] => hints.map((hint) => reader.read(spellOut(hint)));
  const sentForm = (): WordRisk[] => (form && submits ? formRisks(form, reader) : []);
  if (isIcon(name)) return [...iconRisks([name, ...clues()]), ...sentForm()];
  if (LEXICON.reply.test(gistOf(name))) {
    const sendsText = submits && form && filledFields(form).length > 0;
    return sendsText ? ['send'] : iconRisks(clues()).filter((kind) => kind === 'send' || kind === 'publish');
  }
  if (form && holdsCard(form) && LEXICON.startsWithProceed.test(name)) return ['pay'];
  const dialog = reader.read(control.dialog);
  if (onlyProceeds(name)) return [...dialogRisks(name, dialog, reader), ...sentForm()];
  const agreed = echoes(name, dialog) ? dialogRisks(name, dialog, reader) : [];
  return submits && form && !form.search ? [...agreed, ...formCommandsIn(name)] : agreed;
}

function buttonRisks(control: ControlFacts, name: Phrase, captions: Phrase[], reader: Reader): WordRisk[] {
  const named = [name, ...captions].flatMap(commandsIn);
  if (named.length === 0) return contextRisks(control, name, reader);
  const inCookieNotice = LEXICON.cookies.test(phraseOf(control.dialog ?? ''));
  return (
    named
      .filter((kind) => !(kind === 'authorize' && inCookieNotice))
      // In many languages the default name of a submit button is "Send".
      .filter((kind) => !(kind === 'send' && control.form?.search && control.submits))
      .concat(control.submits && control.form && holdsCard(control.form) && named.includes('send') ? ['pay'] : [])
  );
}

/** The risks of clicking a control, or of a key that does the same. */
export function activationRisks(control: ControlFacts, reader: Reader): WordRisk[] {
  if (control.editable) return [];
  const name = reader.read(control.name);
  const hints = control.hints ?? [];
  const added = [name, ...hints.map((hint) => reader.read(hint))].flatMap((text) => reader.addedIn(text));
  if (PASSIVE_ROLES.has(control.role)) return added;
  // The user's exception for a name holds against the control's other signs too.
  if (name.includes(BLANK)) return [...added, ...(actsAsButton(control) ? commandsIn(name) : [])];

  const captions = hints.filter((hint) => !IDENTIFIER.test(hint)).map((hint) => reader.read(hint));
  if (actsAsButton(control)) return [...added, ...buttonRisks(control, name, captions, reader)];
  if (deletesWhenOpened(control.href, reader)) return [...added, 'delete'];
  if (!control.href && (isIcon(name) || onlyProceeds(name))) return [...added, ...contextRisks(control, name, reader)];
  return [...added, ...[name, ...captions].flatMap(itemRisks)];
}

/** Whether dropping something on the control deletes it. */
export function isTrash({ name, hints = [] }: ControlFacts, reader: Reader): boolean {
  const phrase = reader.read(name);
  if (isIcon(phrase)) {
    return iconRisks([phrase, ...hints.map((hint) => reader.read(spellOut(hint)))]).includes('delete');
  }
  // A folder's name often ends in a count: "Trash, 3 unread".
  const [folder = phrase] = phrase.split(/(?<= )[,(\d]/);
  return LEXICON.trash.test(gistOf(folder)) || bareCommandsIn(phrase).includes('delete');
}
