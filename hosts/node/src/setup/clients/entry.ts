import type { Table } from './config-format.ts';

/** The command and arguments of a client's stdio entry. */
export const wordsOf = ({ command, args }: Table): string[] =>
  [command, args].flat().filter((word) => typeof word === 'string');

/** Gemini CLI also takes httpUrl. */
export const urlOf = ({ url, httpUrl }: Table): unknown => url ?? httpUrl;

/** The value that the entry gives a flag of `tabduct mcp`. */
export function flagOf(entry: Table, flag: string): string | undefined {
  const words = wordsOf(entry).flatMap((word) => (word.startsWith(`${flag}=`) ? word.split(/=(.*)/s, 2) : word));
  return words.includes(flag) ? words[words.indexOf(flag) + 1] : undefined;
}

export function toolsetsOf(entry: Table): string {
  const [, query] = String(urlOf(entry)).split('?');
  return flagOf(entry, '--tools') ?? new URLSearchParams(query).getAll('tools').join();
}
