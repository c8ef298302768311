import { declarations } from '../../../../protocol/generated/declarations.ts';
import type { ToolDeclaration } from '../../../../protocol/generated/types.ts';
import { isRecord } from '../../../../protocol/wire/json.ts';
import { EXIT_MEANINGS } from './exit-codes.ts';

export interface Field {
  name: string;
  /** Such as `string`, `jpeg|png` or `object[]`. */
  type: string;
  description: string;
  /** The fields of an object, or of each object in an array. */
  fields: Field[];
}

/** A schema's properties, as help and the tool reference show them. */
export function fieldsOf(schema: unknown): Field[] {
  if (!isRecord(schema)) return [];
  if (!isRecord(schema.properties)) return fieldsOf(schema.items);
  const required = Array.isArray(schema.required) ? schema.required : [];
  return Object.entries(schema.properties).map(([name, property]) => ({
    name,
    type: typeName(property),
    description: `${required.includes(name) ? 'Required. ' : ''}${(isRecord(property) && property.description) || ''}`,
    fields: fieldsOf(property),
  }));
}

function typeName(schema: unknown): string {
  if (!isRecord(schema)) return 'JSON';
  if (Array.isArray(schema.enum)) return schema.enum.join('|');
  return schema.type === 'array' ? `${typeName(schema.items).replace(/.*\|.*/, '($&)')}[]` : String(schema.type);
}

const COMMON = `Options:
${table([
  ['--json', 'Print the result as one JSON object.'],
  ['--out <file>', 'Where an image goes. Default: a new temporary file.'],
  ['--agent <name>', 'Call with that token. Default: the one in the popup.'],
])}`;

export function generalHelp(): string {
  return `Usage: tabduct call <tool> [JSON object, or - for standard input] [--argument value…]

Tools (\`tabduct call <tool> --help\` shows the arguments):
${table(Object.values(declarations).map(({ name, description }) => [name, description]))}

${COMMON}

Exit codes:
${table(EXIT_MEANINGS.map((meaning, code) => [String(code), meaning]))}`;
}

export function toolHelp({ name, description, inputSchema }: ToolDeclaration): string {
  const fields = fieldsOf(inputSchema);
  const flag = ({ name, type }: Field): string => (type === 'boolean' ? `--[no-]${name}` : `--${name} <${type}>`);
  return [
    `Usage: tabduct call ${name} [JSON object] [--argument value…]`,
    description,
    ...(fields.length > 0 ? [`Arguments:\n${table(fields.map((field) => [flag(field), field.description]))}`] : []),
    ...fields.flatMap((field) => nestedHelp(field, '')),
    COMMON,
  ].join('\n\n');
}

function nestedHelp({ name, fields }: Field, prefix: string): string[] {
  if (fields.length === 0) return [];
  const rows = fields.map((field): Row => [`${field.name} <${field.type}>`, field.description]);
  return [
    `JSON fields of ${prefix}${name}:\n${table(rows)}`,
    ...fields.flatMap((each) => nestedHelp(each, `${name}.`)),
  ];
}

type Row = [string, string];

function table(rows: Row[]): string {
  const width = Math.max(0, ...rows.map(([left]) => left.length).filter((length) => length <= 28));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`.trimEnd()).join('\n');
}
