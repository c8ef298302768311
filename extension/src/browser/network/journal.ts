export interface JournalLimits {
  entriesPerTab: number;
  charsPerTab: number;
  /** For all tabs together. Beyond it, the tab that holds the most gives way. */
  chars: number;
}

interface Book<Entry> {
  /** Oldest first, each with the characters that it holds. */
  entries: Map<Entry, number>;
  chars: number;
  dropped: number;
}

/** The latest entries of each tab, within fixed limits. */
export class Journal<Entry> {
  readonly #books = new Map<number, Book<Entry>>();
  #chars = 0;

  constructor(private readonly limits: JournalLimits) {}

  add(tabId: number, entry: Entry, chars: number): void {
    const book = this.#books.get(tabId) ?? { entries: new Map(), chars: 0, dropped: 0 };
    this.#books.set(tabId, book);
    book.entries.set(entry, 0);
    this.grow(tabId, entry, chars);
  }

  /** Accounts for text that was added to an entry. */
  grow(tabId: number, entry: Entry, chars: number): void {
    const book = this.#books.get(tabId);
    const before = book?.entries.get(entry);
    if (!book || before === undefined) return;
    book.entries.set(entry, before + chars);
    book.chars += chars;
    this.#chars += chars;
    while (book.entries.size > this.limits.entriesPerTab || book.chars > this.limits.charsPerTab) this.#evict(book);
    while (this.#chars > this.limits.chars) {
      this.#evict([...this.#books.values()].reduce((most, each) => (each.chars > most.chars ? each : most)));
    }
  }

  read(tabId: number): { entries: Entry[]; dropped: number } {
    const book = this.#books.get(tabId);
    return { entries: [...(book?.entries.keys() ?? [])], dropped: book?.dropped ?? 0 };
  }

  /** How many entries the tab has had. */
  count(tabId: number): number {
    const book = this.#books.get(tabId);
    return book ? book.dropped + book.entries.size : 0;
  }

  drop(tabId: number): void {
    this.#chars -= this.#books.get(tabId)?.chars ?? 0;
    this.#books.delete(tabId);
  }

  #evict(book: Book<Entry>): void {
    const [oldest] = book.entries;
    if (!oldest) return;
    book.entries.delete(oldest[0]);
    book.chars -= oldest[1];
    this.#chars -= oldest[1];
    book.dropped++;
  }
}
