import { WORD_RISKS, type WordRisk } from './kinds.ts';
import { lettersOf, type Phrase, phraseOf } from './text.ts';
import { LANGUAGES } from './words/index.ts';
import { entriesOf, type Language } from './words/language.ts';

/** Stands where words were taken out, so that their neighbours do not become the first or last word. */
export const BLANK = 'ʬ';

type ListOf = (language: Language) => string | undefined;

function phrases(listOf: ListOf): Phrase[] {
  return LANGUAGES.flatMap((language) => entriesOf(listOf(language))).map(phraseOf);
}

/** A pattern for any of the phrases, longest first. It leaves the last space, which the next match starts with. */
function anyOf(list: Phrase[]): string {
  const sources = [...new Set(list)]
    .filter((phrase) => phrase !== ' ')
    .sort((a, b) => b.length - a.length)
    .map((phrase) => phrase.trim().replace('+', '\\+'));
  return ` (?:${sources.join('|')})(?= )`;
}

const FILLERS = new RegExp(anyOf(phrases((language) => language.fillers)), 'g');

/** What is left of a phrase without numbers, signs and fillers. Names and built-in words are compared in this form. */
export function gistOf(phrase: Phrase): Phrase {
  return lettersOf(phrase).replace(FILLERS, '');
}

function gists(listOf: ListOf): string {
  return anyOf(phrases(listOf).map(gistOf));
}

function words(listOf: ListOf): string {
  return anyOf(phrases(listOf).map(lettersOf));
}

export interface Commands {
  kind: WordRisk;
  /** The gist has a command where its language puts the verb. */
  asVerb: RegExp;
  /** The gist is a command and nothing else. */
  whole: RegExp;
  anywhere: RegExp;
  /** Tested on the name with its fillers and numbers: "Your purchase" and "Post 12" are no commands. */
  alone: RegExp;
}

const NOT_NEGATED = `(?<!${words((language) => language.negations)})`;

function commandsOf(kind: WordRisk): Commands {
  const all = gists(({ commands }) => commands[kind]);
  const first = gists(({ verb, commands }) => (verb === 'last' ? '' : commands[kind]));
  const last = gists(({ verb, commands }) => (verb === 'first' ? '' : commands[kind]));
  return {
    kind,
    asVerb: new RegExp(`^${first}|${NOT_NEGATED}${last} $`),
    whole: new RegExp(`^${all} $`),
    anywhere: new RegExp(`${NOT_NEGATED}${all}`),
    alone: new RegExp(`^${words(({ alone }) => alone?.[kind])} $`),
  };
}

const proceed = words((language) => language.proceed);

/** The built-in words of all languages as patterns over phrases. A page's declared language is too often wrong to use. */
export const LEXICON = {
  commands: WORD_RISKS.map(commandsOf),
  harmless: new RegExp(
    gists((language) => language.harmless),
    'g',
  ),
  joiners: new RegExp(anyOf(phrases((language) => language.joiners))),
  transient: new RegExp(gists((language) => language.transient)),
  proceed: new RegExp(proceed, 'g'),
  startsWithProceed: new RegExp(`^${proceed}`),
  reply: new RegExp(`^${gists((language) => language.reply)} $`),
  message: new RegExp(words((language) => language.message)),
  body: new RegExp(words((language) => language.body)),
  card: new RegExp(words((language) => language.card)),
  trash: new RegExp(`^${gists((language) => language.trash)} $`),
  cookies: new RegExp(words((language) => language.cookies)),
};
