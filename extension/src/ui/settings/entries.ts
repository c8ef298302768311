import { parsePattern } from '../../consent/filter.ts';

/** One kind of list entry: how a typed line divides into entries, and the stored form of each, if it has one. */
export interface EntryKind {
  split(line: string): string[];
  parse(text: string): string | undefined;
}

export const SITES: EntryKind = {
  // A pasted list arrives with spaces for its line breaks. "my bank" is a mistake, though each word could name a host.
  split(line) {
    const parts = line.split(/[,;]?\s+|[,;](?=[\w*-]+(?:\.[\w-]+)+(?:[,;\s]|$)|https?:\/\/|$)/).filter(Boolean);
    return parts.every((part) => /[.:]|^localhost$/i.test(part)) ? parts : [line];
  },
  parse: parsePattern,
};

export const WORDS: EntryKind = {
  split: (line) => line.split(/[,，、]/),
  parse: (text) => (/[\p{L}\p{N}\p{S}]/u.test(text) ? text.toLowerCase() : undefined),
};

export const FOLDERS: EntryKind = {
  split: (line) => [line],
  // Windows' "Copy as path" adds quotes. Uploads are compared by resolved path, which `~` and `..` would never match.
  parse(text) {
    const path = text.replace(/^(["'])(.*)\1$/, '$2');
    return /^(?:\/|[a-z]:[\\/]|\\\\)/i.test(path) && !/[\\/]\.\.?(?:[\\/]|$)/.test(path) ? path : undefined;
  },
};

/** Adds what is valid in a line, and hands back the rest so that nothing typed is lost. */
export function addEntries(list: string[], line: string, kind: EntryKind): { list: string[]; refused: string[] } {
  const texts = kind
    .split(line.trim())
    .map((text) => text.trim())
    .filter(Boolean);
  return {
    list: [...new Set([...list, ...texts.flatMap((text) => kind.parse(text) ?? [])])],
    refused: texts.filter((text) => kind.parse(text) === undefined),
  };
}
