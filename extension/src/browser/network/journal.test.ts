import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Journal } from './journal.ts';

test('a tab keeps its latest entries, by count and by size', () => {
  const journal = new Journal({ entriesPerTab: 3, charsPerTab: 10, chars: 100 });
  for (const entry of 'abcd') journal.add(1, entry, 2);
  assert.deepEqual(journal.read(1), { entries: ['b', 'c', 'd'], dropped: 1 });
  journal.grow(1, 'd', 6);
  assert.deepEqual(journal.read(1), { entries: ['c', 'd'], dropped: 2 });
});

test('when all tabs together hold too much, the fullest gives way, and a dropped tab frees its share', () => {
  const journal = new Journal({ entriesPerTab: 9, charsPerTab: 10, chars: 10 });
  journal.add(1, 'quiet', 2);
  for (const entry of 'abc') journal.add(2, entry, 3);
  assert.deepEqual([journal.read(1).entries, journal.read(2).entries], [['quiet'], ['b', 'c']]);
  journal.drop(2);
  journal.add(1, 'more', 8);
  assert.deepEqual(journal.read(1).entries, ['quiet', 'more']);
});
