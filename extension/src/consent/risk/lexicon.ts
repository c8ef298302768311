import { WORD_RISKS, type WordRisk } from './kinds.ts';
import { lettersOf, type Phrase, phraseOf } from './text.ts';
import { LANGUAGES } from './words/index.ts';
import { actsOf, entriesOf, type Language, type Pair, pairsOf } from './words/language.ts';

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
  /** The gist has a verb that needs a form or a price to count. */
  inForm: RegExp;
}

const NOT_NEGATED = `(?<!${words((language) => language.negations)})`;

const NO_ASPECT = `^(?!.*${gists((language) => language.aspects)})`;
const CONFIRM = gists((language) => language.confirm);
/** Room for the words between a verb and its object: "Cancel Premium Family plan". */
const GAP = '(?: [^ ]+){0,2}';
/** Japanese marks an object with this. */
const PARTICLE = '(?: を)?';

/** Patterns for the lists of the languages whose verb can stand first, and of those where it can stand last. */
function byPlace(listOf: ListOf): [string, string] {
  return [
    gists((language) => (language.verb === 'last' ? '' : listOf(language))),
    gists((language) => (language.verb === 'first' ? '' : listOf(language))),
  ];
}

/** Patterns for the pairs with the verb first, and with the verb last. A pair's words are of one language. */
function pairPatterns(pairsIn: (language: Language) => Pair[], gap: string): [string, string] {
  const first: string[] = [];
  const last: string[] = [];
  for (const language of LANGUAGES) {
    for (const pair of pairsIn(language)) {
      const [verb, object] = [pair.verbs, pair.objects].map((list) => anyOf(entriesOf(list).map(phraseOf).map(gistOf)));
      if (language.verb !== 'last') first.push(`${verb}${gap}${object}`);
      if (language.verb !== 'first') last.push(`${object}${gap}${NOT_NEGATED}${verb}`);
    }
  }
  return [`(?:${first.join('|')})`, `(?:${last.join('|')})`];
}

function commandsOf(kind: WordRisk): Commands {
  const all = gists(({ commands }) => commands[kind]);
  const [first, last] = byPlace(({ commands }) => commands[kind]);
  const [formFirst, formLast] = byPlace(({ inForm }) => inForm[kind]);
  const [pairFirst, pairLast] = pairPatterns((language) => pairsOf(language, kind), GAP);
  // As a link, "Book a flight" leads to a form, while "Confirm order" and "Cancel order" may act at once.
  const acts = (language: Language): Pair[] => (kind === 'delete' ? pairsOf(language, kind) : actsOf(language, kind));
  const barePair = pairPatterns(acts, PARTICLE).join('|');
  return {
    kind,
    asVerb: new RegExp(
      `^${first}|${NOT_NEGATED}${last}(?:${CONFIRM})? $|${NO_ASPECT}(?:${CONFIRM}${first}|${pairFirst}|.*${pairLast} $)`,
    ),
    whole: new RegExp(`^(?:${all}|${barePair}) $`),
    anywhere: new RegExp(`${NOT_NEGATED}${all}|${NO_ASPECT}.*(?:${pairFirst}|${pairLast})`),
    alone: new RegExp(`^${words(({ alone }) => alone?.[kind])} $`),
    inForm: new RegExp(`${NO_ASPECT}(?:${formFirst}|.*${NOT_NEGATED}${formLast} $)`),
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
  confirms: new RegExp(`^${CONFIRM}`),
  namesPayment: new RegExp(`${NO_ASPECT}.*${gists(({ acts }) => acts.pay)}`),
  warnings: new RegExp(words((language) => language.warnings)),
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
