import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { catalog, TOOLSETS } from '../../../../protocol/catalog.ts';
import { declarations } from '../../../../protocol/generated/declarations.ts';
import { parseArguments } from '../../../../protocol/tools.ts';
import { toolsDoc } from '../../../../scripts/build/tools-doc.ts';
import { parseInvocation } from '../../src/call/flags.ts';
import { packageRoot } from '../../src/setup/app.ts';

const read = (path) => readFileSync(join(packageRoot, path), 'utf8');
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

test('docs/tools.md is current', () => {
  assert.ok(read('docs/tools.md') === toolsDoc(), 'Run `npm run docs`.');
});

test('every example of `tabduct call` in the skill and the docs is a valid call', () => {
  const examples = [
    ...(read('plugin/skills/tabduct/SKILL.md') + read('docs/cli.md')).matchAll(/^tabduct call ([a-z_]+)(.*)$/gm),
  ];
  assert.ok(examples.length >= 8);
  for (const [, tool, rest] of examples) {
    const words = rest.replace(/\s+[#<|] .*/, '').match(/'[^']*'|\S+/g) ?? [];
    const unquoted = words.map((word) => word.replace(/^'|'$/g, ''));
    parseArguments(tool, parseInvocation(declarations[tool], unquoted, () => '{"steps":[{"action":"wait"}]}').args);
  }
});

test("the plugin and the extension carry the package's version", () => {
  const versionIn = (path) => JSON.parse(read(path)).version;
  assert.equal(versionIn('plugin/.claude-plugin/plugin.json'), versionIn('package.json'));
  assert.equal(versionIn('extension/manifest.json'), versionIn('package.json'));
});
