export type Table = Record<string, unknown>;

/** Reads and edits one kind of config as text, so that everything but Tabduct's entry keeps its bytes. */
export interface ConfigFormat {
  /** Throws an error that names the line and the fault. */
  parse(text: string): unknown;
  /** Sets Tabduct's entry in the list of servers under `key`, or removes it. */
  edit(text: string, key: string, entry: Table | undefined): string;
}

export const lineEnding = (text: string): string => /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
