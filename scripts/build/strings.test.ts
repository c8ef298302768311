import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { readStrings } from './strings.ts';

const languages = await readStrings();

/** What a translation must keep: each value, and each piece of code. */
const slotsOf = (strings) =>
  Object.fromEntries(Object.entries(strings).map(([name, text]) => [name, text.match(/\$.?|`[^`]*`/g)?.sort() ?? []]));

for (const language of ['es', 'pt_BR']) {
  test(`${language} has the names and placeholders that English has`, () => {
    const missing = Object.keys(languages.en).filter((name) => !languages[language][name]);
    assert.deepEqual(missing, [], `Add these to the ${language}.json beside their en.json: ${missing.join(', ')}`);
    assert.deepEqual(slotsOf(languages[language]), slotsOf(languages.en));
  });
}

test('a name that two areas use, or that the browser would refuse, stops the build', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'tabduct-strings-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const write = (area, strings) => {
    mkdirSync(join(folder, area), { recursive: true });
    writeFileSync(join(folder, area, 'en.json'), JSON.stringify(strings));
  };
  write('one', { save: 'Save' });
  write('two', { Save: 'Keep' });
  await assert.rejects(readStrings(folder), /"Save" in two\/en.json is already in one\/en.json/);
  write('two', { 'save-as': 'Save as' });
  await assert.rejects(readStrings(folder), /Rename "save-as"/);
});
