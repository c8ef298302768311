import { parse, stringify, TomlError } from 'smol-toml';
import { SERVER_NAME } from '../../../../../protocol/client-snippets.ts';
import { type ConfigFormat, lineEnding, type Table } from './config-format.ts';

const HEADER = /^\s*\[\[?\s*["'\w-][^=]*\]\s*(#.*)?$/s;
const BLANK_OR_COMMENT = /^\s*(#.*)?$/s;

/** smol-toml keeps no comments, so Tabduct's tables are cut out by line and appended anew. */
export const tomlFormat: ConfigFormat = {
  parse(text: string): unknown {
    try {
      return parse(text, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // Below its first line, the message quotes the file, which may hold secrets.
      throw new Error(`line ${error.line}: ${error.message.split('\n')[0]?.replace('Invalid TOML document: ', '')}`);
    }
  },

  edit(text: string, key: string, entry: Table | undefined): string {
    const rest = withoutOwnTables(text, key);
    if (!entry) return rest;
    const eol = lineEnding(text);
    const gap = rest === '' ? '' : rest.endsWith('\n') ? eol : eol + eol;
    return `${rest}${gap}${stringify({ [key]: { [SERVER_NAME]: entry } })
      .trim()
      .replaceAll('\n', eol)}${eol}`;
  },
};

function withoutOwnTables(text: string, key: string): string {
  const ownHeader = new RegExp(`^\\s*\\[\\[?\\s*(["']?)${key}\\1\\s*\\.\\s*(["']?)${SERVER_NAME}\\2\\s*[.\\]]`);
  const kept: string[] = [];
  let inside = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (HEADER.test(line)) {
      inside = ownHeader.test(line);
      if (inside && kept.at(-1)?.trim() === '') kept.pop();
    }
    if (!inside || BLANK_OR_COMMENT.test(line)) kept.push(line);
  }
  return kept.join('');
}
