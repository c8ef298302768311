import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
const titlesIn = (path) =>
  [...read(path).matchAll(/\btest\(\s*(['"`])(.+?)\1,/g)].map(([, , title]) => title.replace(/\$\{.+?\}/g, '…'));

test('every test that SECURITY.md names exists, in the file that it names', () => {
  const text = read('SECURITY.md');
  const paths = new Map([...text.matchAll(/^\[(.+)\]: (.+)$/gm)].map(([, name, path]) => [name, path]));
  const rows = text
    .slice(text.indexOf('## Promises and their tests'))
    .split('\n')
    .filter((line) => /^\| (?!Promise |-)/.test(line))
    .map((line) => line.split('|').map((cell) => cell.trim()));
  assert.notEqual(rows.length, 0);
  assert.deepEqual(
    rows.filter(([, , file, title]) => !titlesIn(paths.get(file.slice(1, -1))).includes(title)),
    [],
  );
});
