import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { catalog, INSTRUCTIONS, TOOLSETS } from './catalog.ts';

test('the default catalog and the instructions fit in 3,000 tokens', () => {
  const tokens = encode(JSON.stringify(catalog()) + INSTRUCTIONS).length;
  assert.ok(tokens <= 3000, `${tokens} tokens`);
});

test('every tool keeps to what MCP clients accept', () => {
  const check = (schema, path) => {
    const extra = Object.keys(schema).filter(
      (key) => !['type', 'enum', 'items', 'properties', 'required'].includes(key),
    );
    assert.deepEqual(extra, [], path);
    assert.equal(typeof schema.type, 'string', path);
    if (schema.type === 'array') check(schema.items, `${path}[]`);
    if (schema.type !== 'object') return;
    assert.ok(schema.properties, `${path} has no properties`);
    for (const [name, child] of Object.entries(schema.properties)) check(child, `${path}.${name}`);
  };
  const tools = catalog(TOOLSETS);
  assert.ok(tools.length <= 40);
  for (const { name, inputSchema } of tools) {
    assert.ok(`mcp__tabduct__${name}`.length <= 60, name);
    check(inputSchema, name);
  }
});

test('only tools that change nothing are marked read-only', () => {
  const hint = (wanted) => catalog().find(({ name }) => name === wanted).annotations?.readOnlyHint;
  assert.deepEqual(['find', 'click', 'commit'].map(hint), [true, undefined, undefined]);
});
