import assert from 'node:assert/strict';
import { test } from 'node:test';
import { declarations } from '../../../../protocol/generated/declarations.ts';
import { parseInvocation, UsageError } from './flags.ts';

const argsOf = (tool, ...words) => parseInvocation(declarations[tool], words, () => '{"text":"piped"}').args;

test('a flag takes the type that its schema gives', () => {
  assert.deepEqual(argsOf('type', '--text', '007', '--tab-id=a:1', '--clear', '--no-settle', '--submit', 'false'), {
    text: '007',
    tabId: 'a:1',
    clear: true,
    settle: false,
    submit: false,
  });
  assert.deepEqual(argsOf('click', '--x', '-1.5', '--modifiers', 'Alt', '--modifiers', '["Shift"]'), {
    x: -1.5,
    modifiers: ['Alt', 'Shift'],
  });
  assert.deepEqual(argsOf('act', '--steps', '{"action":"wait"}').steps, [{ action: 'wait' }]);
});

test('a value stays text, even one that looks like a flag or is empty', () => {
  for (const text of ['--help', '-h', '', 'a=b\nc', '{"a":1}']) {
    assert.deepEqual(argsOf('type', '--text', text), { text });
    assert.deepEqual(argsOf('type', `--text=${text}`), { text });
  }
});

test('flags win over the JSON object, which may come from standard input', () => {
  assert.deepEqual(argsOf('type', '--ref', 'e2', '{"ref":"e1","text":"a"}'), { ref: 'e2', text: 'a' });
  assert.deepEqual(argsOf('type', '-', '--json', '--out', 'x'), { text: 'piped' });
});

test('a mistake is named', () => {
  for (const [words, message] of [
    [['--nope'], /click has no flag "--nope"/],
    [['--x'], /--x needs a value/],
    [['--x', '1,5'], /--x takes a number, not "1,5"/],
    [['--quiet=yes'], /true or false/],
    [['e3'], /"e3" is neither a flag nor a JSON object/],
    [['{ref: e3}'], /not valid JSON/],
    [['{}', '{}'], /one argument too many/],
  ]) {
    assert.throws(
      () => argsOf('click', ...words),
      (error) => error instanceof UsageError && message.test(error.message),
    );
  }
});
