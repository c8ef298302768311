import { innerText } from '../dom/native.ts';
import { isSecretField } from '../dom/secrets.ts';
import { isTuckedAway } from './aim.ts';
import { drawnEditorOf, editContextOf, isPicker, isTerminal, isTextControl, type TextControl } from './controls.ts';
import { label, notApplied } from './errors.ts';
import { nextTask, soon } from './events.ts';
import { textOf } from './facts.ts';
import { commit } from './focus.ts';
import { quote } from './quote.ts';

/** How long a field may take to show a text that the page renders later. */
const READ_BACK_FRAMES = 8;

/** One entry of text, from the focus to the reading back. */
export interface Entry {
  /** The target first, then each field that the page moved the focus to, as a code in several boxes does. */
  fields: [HTMLElement, ...HTMLElement[]];
  text: string;
  clears: boolean;
  /** What was there and is meant to stay. */
  kept: string;
  /** What a plain field held before. */
  former?: string;
}

/** The fields that took their text, each with what it held before. */
const filled = new Map<HTMLElement, string>();

export const forgetFills = (): void => filled.clear();

/** Says which field the page has emptied or set back since it was read back, if any. */
export function lostFill(): string | undefined {
  const lost = [...filled].find(([field, former]) => field.isConnected && ['', former].includes(shownText(field)));
  return lost && label(lost[0]);
}

export function shownText(field: HTMLElement): string {
  const drawn = drawnEditorOf(field)?.querySelector('.view-lines, .CodeMirror-code, .ace_text-layer');
  return drawn instanceof HTMLElement ? innerText(drawn) : textOf(field);
}

/** Throws unless the page kept the text. Resolves to a note when there is more to say than that. */
export async function readBack({ fields, text, kept, former }: Entry): Promise<string | undefined> {
  const [field] = fields;
  // In a hidden tab, what such an editor has drawn may be older than what it holds.
  if (isTerminal(field) || (document.hidden && drawnEditorOf(field))) return 'sent, unverified';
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
  const shown = (): string => (isSecretField(field) ? `${held().length} characters` : quote(held(), 120));
  if (!exact && !plain) return judgeEditor(field, essence(held()), wanted, shown());
  if (!exact && !isAccepted(field, held(), wanted)) {
    // Such a field only catches keys, for a terminal or editor that the page draws itself.
    if (field.isConnected && field.checkVisibility() && isTuckedAway(field)) return 'sent, unverified';
    const limit = isTextControl(field) && field.maxLength >= 0 ? ` Its limit is ${field.maxLength} characters.` : '';
    throw notApplied(`${label(field)} did not keep the text: it holds ${shown()}.${limit}`);
  }
  for (const each of fields) commit(each);
  // A page clears a wrong code or password once it has checked it.
  if (plain && former !== undefined && !['', former].includes(held()) && fields.length === 1 && !isSecretField(field))
    filled.set(field, former);
  else filled.delete(field);
  // A handler of `change` may have rewritten the field.
  return essence(held()) === wanted ? undefined : `the page made it ${shown()}`;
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

function lettersOf(value: string): string {
  return value.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
}

/** A mask changes the case and the separators, pads an amount or adds a country's code. It may drop no sign, point or other symbol. */
function isFormatted(held: string, wanted: string): boolean {
  const amount = held.replace(/[\p{Sc}\s,%]/gu, '');
  // A comma before the last one or two digits is no separator of thousands.
  const withComma = /,\d{1,2}\D*$/.test(held) && held.replace(/[\p{Sc}\s.%]/gu, '').replace(',', '.');
  const isAmount = /^-?[1-9]\d{0,11}(\.\d+)?$/.test(wanted);
  if (isAmount && withComma) return Number(withComma) === Number(wanted);
  if (isAmount && amount !== '' && Number(amount) === Number(wanted)) return true;
  const national = /^\+\d{1,3}[\s(-](.+)/.exec(held)?.[1];
  if (national && /^[\d\s()-]+$/.test(wanted) && lettersOf(national) === lettersOf(wanted)) return true;
  if (lettersOf(wanted) === '' || lettersOf(held) !== lettersOf(wanted)) return false;
  const symbols = wanted.match(/^-|[^\p{L}\p{N}\s()/-]/gu) ?? [];
  const movesPoint = /^\d+$/.test(wanted) && /^\d*\.\d{1,2}$/.test(amount);
  return !movesPoint && [...new Set(symbols)].every((symbol) => held.includes(symbol));
}

function judgeEditor(field: HTMLElement, held: string, wanted: string, shown: string): string {
  // Markdown shortcuts turn symbols into formatting.
  if (lettersOf(wanted) !== '' && lettersOf(held) === lettersOf(wanted)) return `the editor made it ${shown}`;
  // A code editor draws only the lines in view, and in a hidden tab perhaps none.
  const windowed = drawnEditorOf(field) ?? field.closest('.cm-editor');
  const drawsPart = held !== '' && wanted.includes(held.slice(-40));
  if (editContextOf(field) && !windowed) return 'sent, unverified';
  if (windowed && (drawsPart || document.hidden)) return 'sent, unverified: the editor does not draw all of its text';
  throw notApplied(`${label(field)} did not keep the text: it holds ${shown}.`);
}
