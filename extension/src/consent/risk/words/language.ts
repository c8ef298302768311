import type { WordRisk } from '../kinds.ts';

/** Words and phrases, separated by commas. Case and accents do not matter. */
type List = string;

/** Any of the verbs with any of the objects is a command, though neither is one alone: "Cancel Premium plan". */
export interface Pair {
  kind: WordRisk;
  verbs: List;
  objects: List;
}

export interface Language {
  name: string;
  /** Where the verb stands in a command: "Delete file", but "ファイルを削除". */
  verb: 'first' | 'last' | 'either';
  /** Commands. They count where the verb stands, so "How to delete a file" is none. */
  commands: Record<WordRisk, List>;
  /** Words that are nouns as well, and count only as a button's whole name: "Post", but not "Post title". */
  alone?: Partial<Record<WordRisk, List>>;
  /** Verbs that are nouns as well, and count with any object but an aspect: "Merge client", but not "Refund date". */
  withObject?: Partial<Record<WordRisk, List>>;
  /** Verbs that count only on a button that submits a form or names a price: "Email the seller", "Book for $80". */
  inForm: Partial<Record<WordRisk, List>>;
  /** Verbs that count only beside a price: "Get it for $12". */
  priced?: List;
  /** Verbs that carry out an act or a command: "Place order", "Confirm delete". */
  confirm: List;
  /** Nouns for risky acts, which pair with `confirm`. */
  acts: Partial<Record<WordRisk, List>>;
  pairs: Pair[];
  /** Words that show a pair to be about something else: "Confirm payment method", "Close account menu". */
  aspects: List;
  /** What a dialog says before something is lost for good. */
  warnings?: List;
  /** What a dialog says when something asks for access. */
  requests?: List;
  /** Phrases that hold a command and are none. */
  harmless?: List;
  /** Words that cancel the command after them, where verbs can stand last. */
  negations?: List;
  /** Skipped, so that "Yes, permanently delete" starts with its verb and "Place your order" is "place order". */
  fillers: List;
  /** Words that join two commands: "Save and publish". */
  joiners: List;
  /** Things whose removal loses nothing. */
  transient: List;
  /** Names that say nothing by themselves, and take their meaning from the dialog or form. */
  proceed: List;
  /** Buttons that open a composer, or send it once it is filled. */
  reply: List;
  /** Words in the name of a field that holds a message. */
  message: List;
  /** Words in the name of a mail's text, where Enter makes a new line. */
  body: List;
  /** Words in the name of a payment card's field. */
  card: List;
  trash: List;
  /** Words that mark a cookie notice, whose "Allow" grants nothing. */
  cookies?: List;
}

export function actsOf({ confirm, acts }: Language, kind: WordRisk): Pair[] {
  const objects = acts[kind];
  return objects ? [{ kind, verbs: confirm, objects }] : [];
}

export function pairsOf(language: Language, kind: WordRisk): Pair[] {
  return [...actsOf(language, kind), ...language.pairs.filter((pair) => pair.kind === kind)];
}

export function entriesOf(list: List = ''): string[] {
  return list
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean);
}
