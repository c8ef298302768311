import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Ajv, type SchemaObject } from 'ajv';
import { compile } from 'json-schema-to-typescript';
import { buildChatProtocol } from './chat-protocol.ts';
import { outDir, readSchema, type Schemas, schemaDir, TYPE_OPTIONS, write, writeStandalone } from './generate.ts';

const pascal = (name: string): string => name.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());

/** Types, precompiled validators (an extension may not eval) and declarations, all from the schemas. */
export async function buildProtocol(): Promise<void> {
  const declaration = await readSchema('tool.json');
  const tools = await readTools(declaration);
  const messages = await readSchema('messages.json');
  await mkdir(outDir, { recursive: true });
  await writeTypes(tools, messages, declaration);
  await writeValidators(tools, messages);
  await buildChatProtocol();
  await write(
    'declarations.ts',
    `import type { ToolDeclaration, ToolName } from './types.ts';
export const declarations: Record<ToolName, ToolDeclaration> = ${JSON.stringify(tools)};\n`,
  );
}

/** Each tool's declaration, with shared arguments written out: several MCP clients reject `$ref`. */
async function readTools(declaration: SchemaObject): Promise<Schemas> {
  const shared: Schemas = (await readSchema('arguments.json')).definitions;
  const inline = (schema: SchemaObject | undefined): SchemaObject =>
    JSON.parse(JSON.stringify(schema), (_, value) =>
      value?.$ref ? inline(shared[value.$ref.split('/').pop()]) : value,
    );
  const ajv = new Ajv();
  const tools: Schemas = {};
  for (const file of (await readdir(join(schemaDir, 'tools'))).sort()) {
    const tool = await readSchema(join('tools', file));
    if (file !== `${tool.name}.json`) throw new Error(`tools/${file} must be named after its tool.`);
    tools[tool.name] = inline(tool);
    if (!ajv.validate(declaration, tool)) throw new Error(`tools/${file}: ${ajv.errorsText()}`);
  }
  return tools;
}

async function writeTypes(tools: Schemas, messages: SchemaObject, declaration: SchemaObject): Promise<void> {
  const mapOf = (properties: Schemas, definitions: Schemas): SchemaObject =>
    structuredClone({ type: 'object', properties, definitions, required: Object.keys(properties) });
  const inputs = Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, tool.inputSchema]));
  const refs = Object.fromEntries(
    Object.keys(messages.definitions).map((name) => [name, { $ref: `#/definitions/${name}` }]),
  );
  const parts = await Promise.all([
    compile(mapOf(refs, messages.definitions), 'Messages', TYPE_OPTIONS),
    compile(mapOf(inputs, {}), 'ToolArguments', TYPE_OPTIONS),
    compile(structuredClone(declaration), 'ToolDeclaration', TYPE_OPTIONS),
    compile(await readSchema('errors.json'), 'ErrorCode', TYPE_OPTIONS),
  ]);
  parts.push(
    'export type ToolName = keyof ToolArguments;',
    "export type Step = ToolArguments['act']['steps'][number];",
  );
  await write('types.ts', parts.join('\n'));
}

async function writeValidators(tools: Schemas, messages: SchemaObject): Promise<void> {
  const ajv = new Ajv({ code: { source: true, esm: true } }).addSchema(messages, 'messages');
  const toolNames = Object.keys(tools);
  const messageNames = Object.keys(messages.definitions);
  for (const name of toolNames) ajv.addSchema(tools[name]?.inputSchema, name);
  const exported = Object.fromEntries([
    ...toolNames.map((name) => [`tool${pascal(name)}`, name]),
    ...messageNames.map((name) => [`is${name}`, `messages#/definitions/${name}`]),
  ]);
  const table = toolNames.map((name) => `${name}: tool${pascal(name)}`).join(', ');
  await writeStandalone('validators.js', ajv, exported, `export const toolValidators = { ${table} };`);
  await write(
    'validators.d.ts',
    `import type { ValidateFunction } from 'ajv';
import type { Messages, ToolArguments, ToolName } from './types.ts';
export const toolValidators: { [Name in ToolName]: ValidateFunction<ToolArguments[Name]> };
${messageNames.map((name) => `export const is${name}: ValidateFunction<Messages['${name}']>;`).join('\n')}\n`,
  );
}
