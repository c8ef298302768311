import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { declarations } from '../../../../protocol/generated/declarations.ts';
import { parseArguments } from '../../../../protocol/tools.ts';
import { toolsDoc } from '../../../../scripts/build/tools-doc.ts';
import { parseInvocation } from '../../src/call/flags.ts';
import { packageRoot } from '../../src/setup/app.ts';

const read = (path) => readFileSync(join(packageRoot, path), 'utf8');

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

test('docs/privacy.md gives the reason for each permission', () => {
  const { permissions } = JSON.parse(read('extension/manifest.json'));
  assert.deepEqual(
    permissions.filter((name) => !read('docs/privacy.md').includes(`\`${name}\``)),
    [],
  );
});
