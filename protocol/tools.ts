import type { ErrorObject } from 'ajv';
import { ToolError } from './errors.ts';
import { declarations } from './generated/declarations.ts';
import type { ToolArguments, ToolDeclaration, ToolName } from './generated/types.ts';
import { toolValidators } from './generated/validators.js';

export type { ToolArguments, ToolDeclaration, ToolName };

export function isToolName(name: string): name is ToolName {
  return Object.hasOwn(declarations, name);
}

/** Throws UNKNOWN_TOOL, so that a tool without a declaration never runs. */
export function parseToolName(name: string): ToolName {
  if (isToolName(name)) return name;
  throw new ToolError('UNKNOWN_TOOL', `There is no tool ${JSON.stringify(name.slice(0, 80))}.`, 'List the tools.');
}

/** Throws INVALID_ARGUMENT with the name of the first argument that is wrong. */
export function parseArguments<Name extends ToolName>(tool: Name, value: unknown): ToolArguments[Name] {
  const validate = toolValidators[tool];
  if (validate(value)) return value;
  const known = Object.keys(declarations[tool].inputSchema.properties).join(', ');
  const cause = validate.errors?.[0];
  throw new ToolError(
    'INVALID_ARGUMENT',
    cause ? describeViolation(cause) : 'The arguments are not valid.',
    `Correct it and call again. ${tool} takes ${known || 'no arguments'}.`,
    declarations[tool].changes ? 'not_started' : undefined,
  );
}

function describeViolation({ instancePath, keyword, params, message }: ErrorObject): string {
  const path = instancePath
    .replace(/\/(\d+)/g, '[$1]')
    .replaceAll('/', '.')
    .slice(1);
  const child = (name: unknown): string => JSON.stringify(`${path}${path && '.'}${String(name).slice(0, 80)}`);
  if (keyword === 'required') return `Argument ${child(params.missingProperty)} is missing.`;
  if (keyword === 'additionalProperties') return `Argument ${child(params.additionalProperty)} is not known.`;
  if (keyword === 'enum') return `Argument "${path}" must be one of ${params.allowedValues.join(', ')}.`;
  return path ? `Argument "${path}" ${message}.` : `The arguments ${message}.`;
}
