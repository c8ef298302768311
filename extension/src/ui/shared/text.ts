import type messages from '../../../_locales/en/messages.json';

export type MessageName = keyof typeof messages;

export function t(name: MessageName, ...values: (string | number)[]): string {
  return chrome.i18n.getMessage(name, values.map(String));
}

type Counted<Name = MessageName> = Name extends `${infer Stem}_one` ? Stem : never;

/** The message `<name>_one` or `<name>_other`, as the language has it for `count`, which is its `$1`. */
export function plural(name: Counted, count: number, ...values: (string | number)[]): string {
  const form = new Intl.PluralRules(t('language')).select(count) === 'one' ? 'one' : 'other';
  return t(`${name}_${form}`, count.toLocaleString(t('language')), ...values);
}

const LINE_MAX = 300;

/**
 * Controls, and characters that reorder text or take up no room. A joiner or U+FE0F stays where emoji and Persian need
 * one. In a run, or in English, they could spell out words.
 */
const UNSEEN =
  /(?![\n\t]|(?<=[^\p{ASCII}\p{DI}])(?:\u200c|\u200d|\ufe0f)|(?<=\ufe0f)\u200d|\ufe0f\u20e3)[\p{Cc}\p{DI}\p{Zl}\p{Zp}]/gu;

/** A name or title from a page or an agent, on one line and unable to reorder or hide what stands near it. */
export function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ').replace(UNSEEN, '').trim();
  return line.length > LINE_MAX ? `${line.slice(0, LINE_MAX).toWellFormed()}…` : line;
}

/** Text that the user is to approve: nothing is dropped, and what could not be seen is spelled out. */
export function spelledOut(text: string): string {
  const codeOf = (character: string): string => (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return text.replaceAll('\r\n', '\n').replace(UNSEEN, (character) => `⟨U+${codeOf(character).padStart(4, '0')}⟩`);
}
