const MAX_KEPT = 50;
/** Shorter values turn up by chance, in ports, ids and words. */
const MIN_VALUE_CHARS = 6;

/** The names and values of a tab's secret fields. A page may send or log one under any name, or none. */
export class SecretFields {
  readonly names = new Set<string>();
  #values: string[] = [];

  note(name: string, value: string): void {
    if (name && this.names.size < MAX_KEPT) this.names.add(name);
    if (value.length < MIN_VALUE_CHARS) return;
    // What was typed on the way to a value is not kept: a masked guess would confirm it letter by letter.
    this.#values = [...this.#values.filter((earlier) => !value.startsWith(earlier)), value].slice(-MAX_KEPT);
  }

  /** Matches each value as a whole word, as it is and as addresses, forms and JSON spell it, but not as a name. */
  valuePattern(): RegExp | undefined {
    const spellings = this.#values.flatMap((value) => [
      value,
      encodeURIComponent(value.toWellFormed()),
      new URLSearchParams({ v: value }).toString().slice(2),
      JSON.stringify(value).slice(1, -1),
    ]);
    const escaped = [...new Set(spellings)]
      .sort((a, b) => b.length - a.length)
      .map((text) => text.replace(/\W/g, '\\$&'));
    return escaped.length > 0 ? new RegExp(`(?<!\\w)(?:${escaped.join('|')})(?![\\w=]|":)`, 'g') : undefined;
  }
}
