/**
 * Folded words and signs with one space before and after each, as in " pay $ 5 ". One phrase is part of another
 * exactly when its string is. In scripts without spaces each character is a word.
 */
export type Phrase = string;

/** A verb stands at one end of a name, so the middle of a longer one is left out. */
const END_LENGTH = 160;

const INVISIBLE = /\p{Default_Ignorable_Code_Point}+/gu;
/** Accents, Arabic vowel signs and tatweel, and the Devanagari nukta: writers use or omit them at will. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u064b-\u065f]|\u0640|\u093c/g;
const VARIANTS: Record<string, string> = { ı: 'i', ł: 'l', ß: 'ss', ى: 'ي', '\u0901': '\u0902', '’': "'" };
const VARIANT = new RegExp(Object.keys(VARIANTS).join('|'), 'g');
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, 'gu');
const TOKEN = new RegExp(String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}])+|\d+(?:[.,]\d+)*|\S`, 'gu');

function ends(text: string): string {
  const visible = text.replace(INVISIBLE, '').replace(/\s+/g, ' ');
  return visible.length > 2 * END_LENGTH ? `${visible.slice(0, END_LENGTH)} ${visible.slice(-END_LENGTH)}` : visible;
}

export function phraseOf(text: string): Phrase {
  const folded = ends(text)
    .normalize('NFKD')
    .toLowerCase()
    .replace(OPTIONAL_MARKS, '')
    .replace(VARIANT, (letter) => VARIANTS[letter] ?? letter)
    .normalize('NFC');
  return join(folded.match(TOKEN) ?? []);
}

/** Spells out an id, class or path segment, so that `deleteRow` is two words. */
export function spellOut(identifier: string): string {
  return identifier.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
}

/** Drops numbers and signs. */
export function lettersOf(phrase: Phrase): Phrase {
  return phrase.replace(/ [^\p{L} ]+(?= )/gu, '');
}

/** Two characters of a script without spaces count as one word. */
export function wordCount(phrase: Phrase): number {
  return phrase.split(' ').length - 2 - (phrase.match(UNSPACED_CHARACTER)?.length ?? 0) / 2;
}

function join(tokens: string[]): Phrase {
  return tokens.length > 0 ? ` ${tokens.join(' ')} ` : ' ';
}
