import assert from 'node:assert/strict';
import { test } from 'node:test';
import { catalog, TOOLSETS } from '../../../../protocol/catalog.ts';
import { declarations } from '../../../../protocol/generated/declarations.ts';

const tools = catalog(TOOLSETS);

/** The ways in which a schema breaks what one client or another is known to demand. */
function faultsOf(schema, path) {
  const faults = ['anyOf', 'oneOf', 'allOf', 'not', '$ref', 'const'].filter((word) => word in schema);
  if (typeof schema.type !== 'string') faults.push('no single type');
  if (schema.type === 'array' && !schema.items) faults.push('no items');
  if (schema.type === 'object' && !schema.properties) faults.push('no properties');
  if (schema.required?.some((name) => !schema.properties?.[name])) faults.push('requires an unknown property');
  const children = { ...schema.properties, ...(schema.items && { '[]': schema.items }) };
  return [
    ...faults.map((fault) => `${path}: ${fault}`),
    ...Object.entries(children).flatMap(([name, child]) => faultsOf(child, `${path}.${name}`)),
  ];
}

test('the rules catch what they are meant to', () => {
  const properties = {
    a: { type: ['string', 'null'] },
    b: { type: 'array' },
    c: { type: 'array', items: { type: 'object' } },
  };
  assert.deepEqual(faultsOf({ type: 'object', anyOf: [], properties }, 't'), [
    't: anyOf',
    't.a: no single type',
    't.b: no items',
    't.c.[]: no properties',
  ]);
});

test('with every toolset on, the catalog keeps to what all clients accept', () => {
  assert.equal(tools.length, Object.keys(declarations).length);
  assert.ok(tools.length <= 40, 'Cursor takes 40 tools');
  for (const tool of tools) {
    assert.match(`mcp__tabduct__${tool.name}`, /^\w{1,60}$/);
    assert.equal(tool.inputSchema.type, 'object');
    assert.deepEqual(faultsOf(tool.inputSchema, tool.name), []);
    assert.equal(
      tool.outputSchema,
      undefined,
      'It calls for structuredContent, beside which Claude Code drops content',
    );
  }
});

test("no tool has an argument that one of call's own flags would hide", () => {
  const names = tools.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties));
  assert.deepEqual(
    names.filter((name) => ['json', 'help', 'out', 'agent'].includes(name)),
    [],
  );
});
