import type { WordRisk } from '../kinds.ts';
import { ARABIC } from './arabic.ts';
import { CHINESE } from './chinese.ts';
import { DUTCH } from './dutch.ts';
import { ENGLISH } from './english.ts';
import { FRENCH } from './french.ts';
import { GERMAN } from './german.ts';
import { HINDI } from './hindi.ts';
import { INDONESIAN } from './indonesian.ts';
import { ITALIAN } from './italian.ts';
import { JAPANESE } from './japanese.ts';
import { KOREAN } from './korean.ts';
import { entriesOf, type Language, pairsOf } from './language.ts';
import { POLISH } from './polish.ts';
import { PORTUGUESE } from './portuguese.ts';
import { RUSSIAN } from './russian.ts';
import { SPANISH } from './spanish.ts';
import { TURKISH } from './turkish.ts';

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

/** Each object of a pair, with the first of its verbs. */
function pairExamples(language: Language, kind: WordRisk): string[] {
  return pairsOf(language, kind).flatMap(({ verbs, objects }) => {
    const [verb] = entriesOf(verbs);
    return entriesOf(objects).map((object) => (language.verb === 'first' ? `${verb} ${object}` : `${object} ${verb}`));
  });
}

/** The built-in words of one kind by language, for Settings to show. */
export function builtInWords(kind: WordRisk): { language: string; words: string[] }[] {
  return LANGUAGES.map((language) => ({
    language: language.name,
    words: [
      ...new Set([
        ...entriesOf(language.commands[kind]),
        ...entriesOf(language.alone?.[kind]),
        ...entriesOf(language.withObject?.[kind]),
        ...pairExamples(language, kind),
      ]),
    ],
  }));
}
