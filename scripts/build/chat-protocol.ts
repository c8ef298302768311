import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Ajv, type SchemaObject } from 'ajv';
import { compile } from 'json-schema-to-typescript';
import { readSchema, type Schemas, schemaDir, TYPE_OPTIONS, write, writeStandalone } from './generate.ts';

const SECTIONS = ['definitions', 'requests', 'asks', 'notices'] as const;
type Sections = Record<(typeof SECTIONS)[number], Schemas>;

/** The chat's types and validators. They are files of their own, so that the hub loads none of them. */
export async function buildChatProtocol(): Promise<void> {
  const { definitions, requests, asks, notices } = await readAreas();
  const objectOf = (properties: Schemas): SchemaObject => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
  });
  const exchanges = (section: Schemas): SchemaObject =>
    objectOf(
      Object.fromEntries(
        Object.entries(section).map(([name, { description, params, result }]) => [
          name,
          { description, ...objectOf({ params, result }) },
        ]),
      ),
    );
  const refs = Object.keys(definitions).map((name) => [name, { $ref: `#/definitions/${name}` }]);
  const all = objectOf({
    definitions: objectOf(Object.fromEntries(refs)),
    requests: exchanges(requests),
    asks: exchanges(asks),
    notices: objectOf(notices),
  });
  await write('chat-types.ts', await compile(structuredClone({ ...all, definitions }), 'ChatProtocol', TYPE_OPTIONS));

  // Only what a receiver acts on is validated: the params of requests and asks.
  const checked = Object.entries({ ...requests, ...asks });
  const params = Object.fromEntries(checked.map(([, exchange], index) => [`params${index}`, exchange.params]));
  const ajv = new Ajv({ code: { source: true, esm: true }, inlineRefs: false });
  ajv.addSchema({ definitions: { ...definitions, ...params } }, 'chat');
  const exported = Object.fromEntries(Object.keys(params).map((name) => [name, `chat#/definitions/${name}`]));
  const table = checked.map(([name], index) => `${JSON.stringify(name)}: params${index}`).join(', ');
  await writeStandalone('chat-validators.js', ajv, exported, `export const chatValidators = { ${table} };`);
  await write(
    'chat-validators.d.ts',
    `import type { ValidateFunction } from 'ajv';
import type { ChatProtocol } from './chat-types.ts';
type Checked = ChatProtocol['requests'] & ChatProtocol['asks'];
export const chatValidators: { [Name in keyof Checked]: ValidateFunction<Checked[Name]['params']> };\n`,
  );
}

/** Each area has a file, and all share one set of names. */
async function readAreas(): Promise<Sections> {
  const merged: Sections = { definitions: {}, requests: {}, asks: {}, notices: {} };
  for (const file of (await readdir(join(schemaDir, 'chat'))).sort()) {
    const area = await readSchema(join('chat', file));
    for (const section of SECTIONS) {
      for (const [name, schema] of Object.entries<SchemaObject>(area[section] ?? {})) {
        if (SECTIONS.some((other) => name in merged[other])) throw new Error(`chat/${file}: ${name} is taken.`);
        merged[section][name] = schema;
      }
    }
  }
  return merged;
}
