import assert from 'node:assert/strict';
import { test } from 'node:test';
import { oneLine, spelledOut } from './text.ts';

test('text to approve spells out what cannot be seen, and drops nothing', () => {
  assert.equal(spelledOut('a\u202eb\u200b\u{e0041}\x1b\r.'), 'a⟨U+202E⟩b⟨U+200B⟩⟨U+E0041⟩⟨U+001B⟩⟨U+000D⟩.');
});

test('ordinary text in any script is left alone', () => {
  const text = 'Hi\n\tمی\u200cخواهم 👩\u200d💻 ❤\ufe0f שלום';
  assert.equal(spelledOut(text), text);
});

test('a name is one bounded line with no direction controls', () => {
  assert.equal(oneLine(' Pay\u202e\u2066\n\n now '), 'Pay now');
  const long = oneLine(`a${'😀'.repeat(5000)}`);
  assert.ok(long.length < 400 && long.endsWith('…') && long.isWellFormed());
});
