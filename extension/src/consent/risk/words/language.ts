import type { WordRisk } from '../kinds.ts';

/** Words and phrases, separated by commas. Case and accents do not matter. */
type List = string;

export interface Language {
  name: string;
  /** Where the verb stands in a command: "Delete file", but "ファイルを削除". */
  verb: 'first' | 'last' | 'either';
  /** Commands. They count where the verb stands, so "How to delete a file" is none. */
  commands: Record<WordRisk, List>;
  /** Words that are nouns as well, and count only as a button's whole name: "Post", but not "Post title". */
  alone?: Partial<Record<WordRisk, List>>;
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

export function entriesOf(list: List = ''): string[] {
  return list
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean);
}
