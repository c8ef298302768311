import { WORD_RISKS } from './kinds.ts';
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
  return sources.length > 0 ? ` (?:${sources.join('|')})(?= )` : '(?!)';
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

const NO_ASPECT = `^(?!.*${gists((language) => language.aspects)})`;
const CONFIRM = gists((language) => language.confirm);
const proceed = words((language) => language.proceed);
const pricedFirst = gists(({ verb, priced }) => (verb === 'last' ? '' : priced));
const pricedLast = gists(({ verb, priced }) => (verb === 'first' ? '' : priced));

/** The built-in words of all languages as patterns over phrases. A page's declared language is too often wrong to use. */
export const LEXICON = {
  /** Tested on the name with its fillers and numbers: "Your purchase" and "Post 12" are no commands. */
  alone: WORD_RISKS.map((kind) => ({ kind, pattern: new RegExp(`^${words(({ alone }) => alone?.[kind])} $`) })),
  harmless: new RegExp(
    gists((language) => language.harmless),
    'g',
  ),
  confirms: new RegExp(`^${CONFIRM}`),
  namesPayment: new RegExp(`${NO_ASPECT}.*${gists(({ acts }) => acts.pay)}`),
  warnings: new RegExp(words((language) => language.warnings)),
  requests: new RegExp(gists((language) => language.requests)),
  priced: new RegExp(`^${pricedFirst}|${pricedLast} $`),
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
