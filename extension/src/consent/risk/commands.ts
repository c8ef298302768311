import { WORD_RISKS, type WordRisk } from './kinds.ts';
import { gistOf } from './lexicon.ts';
import { type Phrase, phraseOf, wordCount } from './text.ts';
import { LANGUAGES } from './words/index.ts';
import { actsOf, entriesOf, type Language, type Pair } from './words/language.ts';

/**
 * How a gist holds a command. `asVerb`: where its language puts the verb. `whole`: it is nothing else. `inForm`: by a
 * verb that needs a form or a price to count.
 */
export type Place = 'asVerb' | 'whole' | 'anywhere' | 'inForm';

interface Entry {
  role: 'command' | 'withObject' | 'inForm' | 'verb' | 'object' | 'confirm' | 'aspect' | 'negation';
  language: Language;
  kind?: WordRisk;
  /** `acts` is set where the pair counts as a link's whole name too. */
  pair?: Pair & { acts: boolean };
}

/** Words `start` up to `end` of a gist are this entry. */
type Hit = Entry & { start: number; end: number };

/** Room for the words between a verb and its object: "Cancel Premium Family plan". */
const MAX_GAP = 2;
/** Japanese marks an object with this. */
const PARTICLE = 'を';

function indexWords(): Map<string, Entry[]> {
  const index = new Map<string, Entry[]>();
  for (const language of LANGUAGES) {
    const add = (list: string | undefined, entry: Omit<Entry, 'language'>): void => {
      for (const key of entriesOf(list).map((each) => gistOf(phraseOf(each)).trim())) {
        index.set(key, [...(index.get(key) ?? []), { ...entry, language }]);
      }
    };
    add(language.confirm, { role: 'confirm' });
    add(language.aspects, { role: 'aspect' });
    add(language.negations, { role: 'negation' });
    for (const kind of WORD_RISKS) {
      add(language.commands[kind], { role: 'command', kind });
      add(language.withObject?.[kind], { role: 'withObject', kind });
      add(language.inForm[kind], { role: 'inForm', kind });
    }
    // As a link, "Book a flight" leads to a form, while "Confirm order" and "Cancel order" may act at once.
    const pairs = [
      ...WORD_RISKS.flatMap((kind) => actsOf(language, kind)).map((pair) => ({ ...pair, acts: true })),
      ...language.pairs.map((pair) => ({ ...pair, acts: pair.kind === 'delete' })),
    ];
    for (const pair of pairs) {
      add(pair.verbs, { role: 'verb', kind: pair.kind, pair });
      add(pair.objects, { role: 'object', pair });
    }
  }
  return index;
}

let built: { index: Map<string, Entry[]>; longest: number } | undefined;

function hitsIn(words: string[]): Hit[] {
  if (!built) {
    const index = indexWords();
    built = { index, longest: Math.max(...[...index.keys()].map((key) => key.split(' ').length)) };
  }
  const hits: Hit[] = [];
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 1; end <= Math.min(words.length, start + built.longest); end++) {
      for (const entry of built.index.get(words.slice(start, end).join(' ')) ?? []) hits.push({ ...entry, start, end });
    }
  }
  return hits;
}

/** The kinds of the commands that a gist holds in that place. */
export function kindsAt(gist: Phrase, place: Place): WordRisk[] {
  const words = gist.trim().split(' ');
  const hits = hitsIn(words);
  const aspects = hits.filter(({ role }) => role === 'aspect');
  const hasAspect = aspects.length > 0;
  const confirms = (start: number, end: number): boolean =>
    hits.some((hit) => hit.role === 'confirm' && hit.start === start && hit.end === end);
  const isNegated = ({ start, language }: Hit): boolean =>
    hits.some((hit) => hit.role === 'negation' && hit.end === start && hit.language === language);
  const mayLead = (verb: Hit): boolean => verb.language.verb !== 'last';
  const mayEnd = (verb: Hit): boolean => verb.language.verb !== 'first' && !isNegated(verb);
  const leads = (verb: Hit): boolean => mayLead(verb) && verb.start === 0;
  const ends = (verb: Hit): boolean => mayEnd(verb) && verb.end === words.length;

  const commandCounts = (verb: Hit): boolean => {
    if (place === 'whole') return verb.start === 0 && verb.end === words.length;
    if (place === 'anywhere') return !isNegated(verb);
    const isConfirmed =
      (mayEnd(verb) && confirms(verb.end, words.length)) || (mayLead(verb) && !hasAspect && confirms(0, verb.start));
    return place === 'asVerb' && (leads(verb) || ends(verb) || isConfirmed);
  };

  const pairCounts = (verb: Hit, object: Hit): boolean => {
    const isVerbFirst = verb.start < object.start;
    const [first, second] = isVerbFirst ? [verb, object] : [object, verb];
    if (second.start < first.end || !(isVerbFirst ? mayLead(verb) : mayEnd(verb))) return false;
    const gap = words.slice(first.end, second.start);
    if (place === 'whole') {
      const fills = first.start === 0 && second.end === words.length && ['', PARTICLE].includes(gap.join(' '));
      return fills && verb.pair?.acts === true;
    }
    // "Data" is an aspect of a payment, and the very object of "clear".
    const isAside = aspects.some(({ start, end }) => start < object.start || end > object.end);
    if (isAside || wordCount(['', ...gap, ''].join(' ')) > MAX_GAP) return false;
    return place === 'anywhere' || (place === 'asVerb' && (isVerbFirst ? leads(verb) : ends(verb)));
  };

  const counts = (hit: Hit): boolean => {
    if (hit.role === 'command') return commandCounts(hit);
    if (hit.role === 'verb')
      return hits.some((other) => other.role === 'object' && other.pair === hit.pair && pairCounts(hit, other));
    return place === (hit.role === 'inForm' ? 'inForm' : 'asVerb') && !hasAspect && (leads(hit) || ends(hit));
  };
  return WORD_RISKS.filter((kind) => hits.some((hit) => hit.kind === kind && counts(hit)));
}
