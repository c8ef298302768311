import assert from 'node:assert/strict';
import { test } from 'node:test';
import { missingFrom } from './completeness.ts';

const parts = { texts: ['Shop', 'Home', 'In stock', 'In stock', 'button'], links: 1, others: 1 };
const lines = [
  '[e1] heading "Shop" h1',
  '[e2] link "Home" /shop/',
  '"In stock"',
  '"In stock"',
  '"button"',
  '[e3] button',
];
const without = (index) => missingFrom(lines.toSpliced(index, 1).join('\n'), parts);

test('a whole outline lacks nothing', () => {
  assert.deepEqual(missingFrom(lines.join('\n'), parts), []);
});

test('lost text is found, even if the page, a link target or a role has the same words', () => {
  assert.deepEqual(without(2), ['In stock', 'In stock']);
  assert.deepEqual(without(0), ['Shop']);
  assert.deepEqual(without(4), ['button']);
});

test("a heading's ref does not stand in for a control's", () => {
  assert.match(without(5).join(), /^1 of 1: button/);
  assert.deepEqual(without(1), ['Home', '1 of 1: link']);
});
