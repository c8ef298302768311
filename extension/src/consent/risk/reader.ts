import { kindsAt, type Place } from './commands.ts';
import { type RiskWords, WORD_RISKS, type WordRisk } from './kinds.ts';
import { BLANK, gistOf, LEXICON } from './lexicon.ts';
import { lettersOf, type Phrase, phraseOf, wordCount } from './text.ts';

/** Shortcuts and counts in brackets, and the quoted name of the thing acted on. */
const ASIDE = / (?:\([^)]*\)|\[[^\]]*\]|["“„«「][^"“”»」]*["“”»」])(?= )/g;
const PRICE =
  / (?:(?:\p{Sc}|usd|eur|chf|rp|rs) [\d.,]+|[\d.,]+ (?:\p{Sc}|円|元|원|zl|tl|руб|usd|eur|gbp|chf|btc|eth))(?= )/gu;
const SENTENCE_BREAK = / [,.;!?·•|–—、。،](?= )/;
/** A longer name is content, such as a row of a list, and only its verb's place is read. */
const LONGEST_COMMAND = 10;

function withoutAsides(phrase: Phrase): Phrase {
  const rest = phrase.replace(ASIDE, '');
  return lettersOf(rest) === ' ' ? phrase : rest;
}

/** The parts that may each be a command: "I understand, delete it" and "Save and publish" have two. */
function clausesOf(phrase: Phrase): Phrase[] {
  const sentences = phrase.split(SENTENCE_BREAK).filter((sentence) => lettersOf(sentence) !== ' ');
  if (sentences.length > 2 || wordCount(lettersOf(phrase)) > LONGEST_COMMAND) return [phrase];
  return [phrase, ...sentences.flatMap((sentence) => sentence.split(LEXICON.joiners))];
}

function kindsIn(phrase: Phrase, place: Place): WordRisk[] {
  const gist = gistOf(phrase);
  const rest = gist.replace(LEXICON.harmless, ` ${BLANK}`);
  return kindsAt(rest, place)
    .filter((kind) => !(kind === 'delete' && LEXICON.transient.test(gist)))
    .filter((kind) => !(kind === 'authorize' && LEXICON.cookies.test(gist)));
}

/** The risks in a button's name. */
export function commandsIn(name: Phrase): WordRisk[] {
  const phrase = withoutAsides(name);
  const unpriced = phrase.replace(PRICE, '');
  const bare = unpriced.replace(/ [^\p{L}\d ](?= )/gu, '');
  const kinds = [
    ...[...new Set(clausesOf(phrase))].flatMap((clause) => kindsIn(clause, 'asVerb')),
    ...LEXICON.alone.filter(({ pattern }) => pattern.test(bare)).map(({ kind }) => kind),
  ];
  if (name.search(PRICE) >= 0 && agreesToPrice(phrase)) kinds.push('pay');
  return kinds;
}

function agreesToPrice(phrase: Phrase): boolean {
  if (LEXICON.transient.test(phrase)) return false;
  if (LEXICON.priced.test(gistOf(phrase.replace(PRICE, '')))) return true;
  return LEXICON.startsWithProceed.test(phrase) || formCommandsIn(phrase).includes('pay');
}

/** The further risks in the name of a button that submits a form. */
export function formCommandsIn(name: Phrase): WordRisk[] {
  return kindsIn(withoutAsides(name), 'inForm');
}

/** The risks of a text that is a command and nothing else. */
export function bareCommandsIn(name: Phrase): WordRisk[] {
  return kindsIn(withoutAsides(name), 'whole');
}

/** The risks named anywhere in a text, such as a dialog's question or an icon's classes. */
export function mentionsIn(text: Phrase): WordRisk[] {
  return kindsIn(withoutAsides(text), 'anywhere');
}

/** Whether a name is only words like OK, Yes or Continue. */
export function onlyProceeds(name: Phrase): boolean {
  const letters = lettersOf(withoutAsides(name));
  const rest = letters.replace(LEXICON.proceed, '');
  return rest !== letters && gistOf(rest.split(LEXICON.joiners).join('')) === ' ';
}

/** Reads a page's text with the user's edits applied. */
export class Reader {
  readonly #ignored: Phrase[];
  readonly #added: { kind: WordRisk; phrases: Phrase[] }[];

  constructor({ added, ignored }: RiskWords) {
    const phrasesOf = (entries: string[] = []): Phrase[] => entries.map(phraseOf).filter((phrase) => phrase !== ' ');
    this.#ignored = phrasesOf(ignored).sort((a, b) => b.length - a.length);
    this.#added = WORD_RISKS.map((kind) => ({ kind, phrases: phrasesOf(added[kind]) }));
  }

  /** The text as a phrase, with the ignored words blanked. */
  read(text = ''): Phrase {
    return this.#ignored.reduce((phrase, ignored) => phrase.replaceAll(ignored, ` ${BLANK} `), phraseOf(text));
  }

  /** The kinds whose added words stand anywhere in the phrase. */
  addedIn(phrase: Phrase): WordRisk[] {
    return this.#added.filter(({ phrases }) => phrases.some((added) => phrase.includes(added))).map(({ kind }) => kind);
  }
}
