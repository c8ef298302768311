import type { WordRisk } from '../kinds.ts';
import { ARABIC, HINDI, INDONESIAN, TURKISH } from './asian.ts';
import { CHINESE, JAPANESE, KOREAN } from './east-asian.ts';
import { DUTCH, ENGLISH, GERMAN } from './germanic.ts';
import { entriesOf, type Language } from './language.ts';
import { FRENCH, ITALIAN, PORTUGUESE, SPANISH } from './romance.ts';
import { POLISH, RUSSIAN } from './slavic.ts';

export const LANGUAGES: Language[] = [
  ENGLISH,
  SPANISH,
  PORTUGUESE,
  FRENCH,
  GERMAN,
  ITALIAN,
  DUTCH,
  POLISH,
  RUSSIAN,
  TURKISH,
  JAPANESE,
  CHINESE,
  KOREAN,
  ARABIC,
  HINDI,
  INDONESIAN,
];

/** The built-in words of one kind by language, for Settings to show. */
export function builtInWords(kind: WordRisk): { language: string; words: string[] }[] {
  return LANGUAGES.map(({ name, commands, alone }) => ({
    language: name,
    words: [...entriesOf(commands[kind]), ...entriesOf(alone?.[kind])],
  }));
}
