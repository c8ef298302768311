import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addEntries, FOLDERS, SITES, WORDS } from './entries.ts';

test('a pasted list of sites is split, reduced to patterns and kept free of repeats', () => {
  const line = ' https://Bank.example/login?a=1,2  *.corp.example, localhost:3000;a.example,b.example a.example, ';
  assert.deepEqual(addEntries(['b.example'], line, SITES), {
    list: ['b.example', 'bank.example', '*.corp.example', 'localhost:3000', 'a.example'],
    refused: [],
  });
});

test('what is not a site is handed back, and the rest is added', () => {
  assert.deepEqual(addEntries([], 'a.example chrome://settings', SITES), {
    list: ['a.example'],
    refused: ['chrome://settings'],
  });
  assert.deepEqual(addEntries([], 'my bank', SITES), { list: [], refused: ['my bank'] });
  assert.deepEqual(addEntries([], '  ', SITES), { list: [], refused: [] });
});

test('words are split at commas only, and need something to match', () => {
  assert.deepEqual(addEntries([], 'Ship it, 出荷、...', WORDS), { list: ['ship it', '出荷'], refused: ['...'] });
});

test('a folder is a full path, with or without quotes', () => {
  for (const path of ['/srv/my files', 'C:\\Users\\a', '\\\\nas\\share']) {
    assert.deepEqual(addEntries([], `"${path}"`, FOLDERS).list, [path]);
  }
  for (const path of ['~/files', 'files', '/srv/../etc'])
    assert.deepEqual(addEntries([], path, FOLDERS).refused, [path]);
});
