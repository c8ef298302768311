import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { type Field, fieldsOf } from '../../hosts/node/src/call/help.ts';
import { declarations } from '../../protocol/generated/declarations.ts';
import type { ToolDeclaration } from '../../protocol/generated/types.ts';
import errors from '../../protocol/schemas/errors.json';
import { root } from './paths.ts';

const ACCESS: Record<ToolDeclaration['access'], string> = {
  none: 'Needs no share',
  read: 'Needs a share',
  act: 'Needs a share above the level `read`',
};

/** The text of docs/tools.md, laid out as the linter wants it. */
export function toolsDoc(): string {
  const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
  const args = [biome, 'format', '--stdin-file-path', 'docs/tools.md'];
  return execFileSync(process.execPath, args, { cwd: root, input: markdown(), encoding: 'utf8' });
}

function markdown(): string {
  const tools = Object.values(declarations);
  const index = tools.map(({ name, toolset, description }) => [`[\`${name}\`](#${name})`, toolset, description]);
  const codes = errors.oneOf.map((error) => [`\`${error.const}\``, error.description]);
  return `${[
    '# Tools',
    'Generated from `protocol/schemas` by `npm run docs`.',
    'Every agent gets the toolset `default`. Any other is opt-in: `/mcp?tools=<name>`, or `tabduct mcp --tools <name>`.',
    table(['Tool', 'Toolset', 'What it does'], index),
    ...tools.flatMap(section),
    '## Errors',
    "An error's text gives its code, its cause, the next step and, for a change, how far it got.",
    table(['Code', 'Meaning'], codes),
  ].join('\n\n')}\n`;
}

function section({ name, description, access, changes, inputSchema }: ToolDeclaration): string[] {
  const rows = fieldsOf(inputSchema).flatMap((field) => rowsOf(field, ''));
  return [
    `## ${name}`,
    prose(description),
    `${ACCESS[access]}. ${changes ? 'Can change things' : 'Changes nothing'}.`,
    ...(rows.length > 0 ? [table(['Argument', 'Type', 'Meaning'], rows)] : []),
  ];
}

function rowsOf({ name, type, description, fields }: Field, prefix: string): string[][] {
  const inner = `${prefix}${name}${type.endsWith('[]') ? '[]' : ''}.`;
  return [[`\`${prefix}${name}\``, type, description], ...fields.flatMap((field) => rowsOf(field, inner))];
}

const prose = (text: string): string => text.replace(/[<|*]/g, '\\$&');

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.map(prose).join(' | ')} |`).join('\n');
}
