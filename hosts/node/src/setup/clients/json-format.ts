import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { SERVER_NAME } from '../../../../../protocol/client-snippets.ts';
import { type ConfigFormat, lineEnding, type Table } from './config-format.ts';

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

/** jsonc-parser's own `modify` drops the comments beside a property that it removes, so only its tree is used. */
export const jsonFormat: ConfigFormat = {
  parse(text: string): unknown {
    const errors: ParseError[] = [];
    const value = parse(text, errors, OPTIONS);
    if (!errors[0]) return value === undefined ? {} : value;
    const fault = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`line ${text.slice(0, errors[0].offset).split('\n').length}: ${fault.toLowerCase()}`);
  },

  edit(text: string, key: string, entry: Table | undefined): string {
    const root = parseTree(text, [], OPTIONS);
    const eol = lineEnding(text);
    if (!root) return this.edit(`${text.trim() && text.trimEnd() + eol}{}${eol}`, key, entry);
    const servers = findNodeAtLocation(root, [key]);
    const old = findNodeAtLocation(root, [key, SERVER_NAME]);
    if (!entry) return old?.parent ? removeProperty(text, old.parent) : text;

    const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const newLine = (depth: number): string => eol + unit.repeat(depth);
    const print = (value: unknown, depth: number): string =>
      JSON.stringify(value, null, unit).replaceAll('\n', newLine(depth));
    const insertFirst = (object: Node, name: string, value: unknown, depth: number): string => {
      const at = object.offset + 1;
      const end = object.children?.length ? ',' : object.length === 2 ? newLine(depth - 1) : '';
      return splice(text, at, at, `${newLine(depth)}"${name}": ${print(value, depth)}${end}`);
    };
    if (old) return splice(text, old.offset, endOf(old), print(entry, 2));
    if (!servers) return insertFirst(root, key, { [SERVER_NAME]: entry }, 1);
    if (servers.type === 'null')
      return splice(text, servers.offset, endOf(servers), print({ [SERVER_NAME]: entry }, 1));
    return insertFirst(servers, SERVER_NAME, entry, 2);
  },
};

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, middle = ''): string =>
  text.slice(0, from) + middle + text.slice(to);

function removeProperty(text: string, property: Node): string {
  const before = property.parent?.children?.findLast(({ offset }) => offset < property.offset);
  const comma = commaAfter(text, property) ?? (before && commaAfter(text, before));
  const spaceStart = text.slice(0, property.offset).trimEnd().length;
  // The line break before the property goes too, unless it ends a comment and more follows on the property's line.
  const endsLine = /^[ \t]*,?[ \t]*[\r\n]/.test(text.slice(endOf(property)));
  const start = endsLine || text[spaceStart - 1] === '{' ? spaceStart : property.offset;
  if (comma === undefined) return splice(text, start, endOf(property));
  if (comma > start) return splice(splice(text, comma, comma + 1), start, endOf(property));
  return splice(splice(text, start, endOf(property)), comma, comma + 1);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
