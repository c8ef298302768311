import { readdirSync, readFileSync } from 'node:fs';
import { fault } from './options.mjs';

const schemas = new URL('../../../../../protocol/schemas/', import.meta.url);
const text = (path) => readFileSync(new URL(path, schemas), 'utf8');
const { definitions } = JSON.parse(text('arguments.json'));
const withoutRefs = (json) =>
  JSON.parse(json, (_, value) =>
    value?.$ref && !fault('lists $ref') ? withoutRefs(JSON.stringify(definitions[value.$ref.split('/').pop()])) : value,
  );

const files = readdirSync(new URL('tools/', schemas)).map((file) => withoutRefs(text(`tools/${file}`)));
export const tools = new Map(files.map((tool) => [tool.name, tool]));

/** Clause 5.7. */
export const listTools = (toolsets) =>
  files
    .filter(({ toolset }) => toolset === 'default' || toolsets.includes(toolset))
    .map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
