import type { ToolDeclaration } from '../../../../protocol/generated/types.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { isRecord } from '../../../../protocol/wire/json.ts';

export class UsageError extends Error {}

type Schema = Record<string, unknown>;

export interface Invocation {
  args: Record<string, unknown>;
  json?: boolean;
  help?: boolean;
  out?: string;
  agent?: string;
}

const OWN_FLAGS: Record<string, Schema> = {
  json: { type: 'boolean' },
  help: { type: 'boolean' },
  out: { type: 'string' },
  agent: { type: 'string' },
};

/** `--tabId`, `--tab-id` and `--tab_id` are one flag. */
const fold = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');

/** Reads the words after the tool's name: at most one JSON object (`-` for standard input), and flags, which win. */
export function parseInvocation(tool: ToolDeclaration, words: string[], readInput: () => string): Invocation {
  const flags = Object.entries({ ...tool.inputSchema.properties, ...OWN_FLAGS });
  const find = (name: string): [string, Schema] | undefined => flags.find(([each]) => fold(each) === fold(name));
  const given: Record<string, unknown> = {};
  let base: Record<string, unknown> | undefined;
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, flag, inline] = /^--([^=]+)(?:=(.*))?$/s.exec(word === '-h' ? '--help' : word) ?? [];
    if (flag === undefined) {
      if (base) throw new UsageError(`${quote(word)} is one argument too many. Quote a value that holds spaces.`);
      base = parseObject(word === '-' ? readInput() : word);
      continue;
    }
    const negated = flag.startsWith('no-') ? find(flag.slice(3)) : undefined;
    if (negated?.[1].type === 'boolean' && inline === undefined) {
      given[negated[0]] = false;
      continue;
    }
    const [name, schema] = find(flag) ?? [];
    if (!name || !schema) throw new UsageError(`${tool.name} has no flag ${quote(`--${flag}`)}.`);
    const bare = schema.type === 'boolean' && rest[0] !== 'true' && rest[0] !== 'false';
    const text = inline ?? (bare ? 'true' : rest.shift());
    if (text === undefined) throw new UsageError(`--${name} needs a value.`);
    const value = parseValue(name, schema, text);
    given[name] = Array.isArray(value) && Array.isArray(given[name]) ? [...given[name], ...value] : value;
  }
  const { json, help, out, agent, ...args } = given;
  const textOnly = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  return {
    args: { ...base, ...args },
    json: json === true,
    help: help === true,
    out: textOnly(out),
    agent: textOnly(agent),
  };
}

function parseValue(name: string, schema: Schema, text: string): unknown {
  switch (schema.type) {
    case 'string':
      return text;
    case 'boolean':
      if (text === 'true' || text === 'false') return text === 'true';
      throw new UsageError(`--${name} takes true or false, not ${quote(text)}.`);
    case 'integer':
    case 'number':
      if (/^-?\d*\.?\d+$/.test(text)) return Number(text);
      throw new UsageError(`--${name} takes a number, not ${quote(text)}.`);
    case 'array':
      if (text.trimStart().startsWith('[') || !isRecord(schema.items)) return parseJson(`--${name}`, text);
      return [parseValue(name, schema.items, text)];
    default:
      return parseJson(`--${name}`, text);
  }
}

function parseObject(text: string): Record<string, unknown> {
  const value = text.trimStart().startsWith('{') && parseJson('The argument object', text);
  if (isRecord(value)) return value;
  throw new UsageError(`${quote(text)} is neither a flag nor a JSON object.`);
}

function parseJson(what: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${what} is not valid JSON: ${messageOf(error)}.`);
  }
}

export const quote = (text: string): string => JSON.stringify(text.slice(0, 80));
