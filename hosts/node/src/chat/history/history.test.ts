import assert from 'node:assert/strict';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { handover } from '../turns/handover.ts';
import { attachmentPath, MAX_UPLOAD_BYTES, saveUploads } from './attachments.ts';
import { exportChat } from './export.ts';
import { search } from './search.ts';
import { ChatStore, newInfo } from './store.ts';

function history(t) {
  const home = mkdtempSync(join(tmpdir(), 'tabduct-'));
  t.after(() => rmSync(home, { recursive: true }));
  const store = new ChatStore(home);
  let count = 0;
  const add = (text, entries = [], page = undefined) => {
    const message = { type: 'message', text, agent: 'codex', page };
    const info = newInfo(`chat-000${++count}`, message, count);
    const log = store.log(info.id);
    for (const entry of [message, ...entries]) log.append(entry);
    store.writeInfo(info);
    return { info, log, file: (name) => join(home, 'chats', info.id, name) };
  };
  return { home, store, add };
}

const say = (text) => ({ type: 'text', text });

test('a log that is cut at any byte keeps its whole lines, and goes on from them', (t) => {
  const { store, add } = history(t);
  const { info, log, file } = add('Hi', [say('é'), say('b')]);
  const events = log.read();
  const bytes = readFileSync(file('log.jsonl'));
  for (let length = 0; length <= bytes.length; length++) {
    writeFileSync(file('log.jsonl'), bytes.subarray(0, length));
    const whole = events.slice(0, Math.max(0, bytes.subarray(0, length).filter((byte) => byte === 10).length - 1));
    const reopened = store.log(info.id);
    assert.deepEqual(reopened.read(), whole);
    const next = reopened.append(say('next'));
    assert.deepEqual([reopened.read(), next.seq], [[...whole, next], whole.length + 1]);
  }
});

test('a damaged line or a lost summary costs nothing else, and a newer log is left alone', (t) => {
  const { store, add } = history(t);
  const { info, log, file } = add('Find a kettle');
  appendFileSync(file('log.jsonl'), '\0\0\0\n');
  log.append(say('Found'));
  rmSync(file('info.json'));
  assert.equal(log.read().length, 2);
  assert.equal(store.readInfo(info.id).title, 'Find a kettle');

  writeFileSync(file('log.jsonl'), '{"version":2}\n{"torn');
  assert.throws(() => store.log(info.id).append(say('x')), /newer Tabduct/);
  assert.equal(readFileSync(file('log.jsonl'), 'utf8'), '{"version":2}\n{"torn');
});

test('search finds every word in any case, across pieces, newest first and in pages', async (t) => {
  const { store, add } = history(t);
  const infos = [
    add('Find a kettle', [say('The Édi'), say('tion (2l) is cheapest')]),
    add('Return the kettle', [], { url: 'https://shop.example/orders', title: 'Orders' }),
    add('Something else'),
  ].map(({ info }) => info);
  const titles = async (filter) => (await search(store, infos, filter)).chats.map(({ info }) => info.title);
  assert.deepEqual(await titles({ query: 'KETTLE' }), ['Return the kettle', 'Find a kettle']);
  assert.deepEqual(await titles({ query: 'shop.example kettle' }), ['Return the kettle']);
  assert.deepEqual(await titles({ query: '.*' }), []);
  assert.deepEqual(await titles({ before: 3, limit: 1 }), ['Return the kettle']);
  assert.equal((await search(store, infos, { limit: 2 })).more, true);
  assert.equal((await search(store, infos, { query: 'édition (2l' })).chats[0].excerpt, 'The Édition (2l) is cheapest');
});

test("an export joins pieces and steps, and keeps a page's words as text", (t) => {
  const { info, log } = history(t).add(
    'Buy it',
    [
      { type: 'step', id: '1:a', title: 'click', input: '{"text":"`x`"}', status: 'pending' },
      say('Do'),
      { type: 'step', id: '1:a', status: 'completed' },
      say('ne.'),
      { type: 'end', reason: 'stopped', ms: 1 },
    ],
    { url: 'https://shop.example/', title: '![x](https://a.example/x)' },
  );
  assert.deepEqual(exportChat(info, log.read(), 'markdown'), {
    fileName: 'tabduct-1970-01-01-buy-it.md',
    text: `${[
      '# Buy it',
      '## User',
      'Page: !\\[x\\](https://a.example/x) `https://shop.example/`',
      'Buy it',
      '## codex',
      '- `` click {"text":"`x`"} `` (completed)',
      'Done.',
      '_The task was stopped._',
    ].join('\n\n')}\n`,
  });
  const { version, events } = JSON.parse(exportChat(info, log.read(), 'json').text);
  assert.deepEqual([version, events.map(({ type }) => type)], [1, ['message', 'step', 'text', 'end']]);
});

test("a long hand-over keeps the user's messages and the newest steps", () => {
  const steps = (from) =>
    Array.from({ length: 2500 }, (_, n) => ({
      type: 'step',
      id: `${from + n}`,
      title: `step ${from + n}`,
      output: 'x'.repeat(900),
    }));
  const message = (text) => ({ type: 'message', text, agent: 'a' });
  const text = handover([message('First'), ...steps(0), message('Never pay'), ...steps(2500)], () => []);
  assert.ok(text.length < 62_000);
  assert.match(
    text,
    /"First"\}\n\{"left_out.*\n\{"user":"Never pay"\}\n\{"left_out.*"step 4999","status":"unfinished"/s,
  );
});

test('an attachment gets a name that any system takes, and too much is refused', async (t) => {
  const nameOf = (name) => basename(attachmentPath('/chat', { id: 'a', name }));
  assert.deepEqual(['..', 'a/b:c.txt', 'nul.txt', 'Résumé.pdf', '.env'].map(nameOf), [
    '_',
    'a_b_c.txt',
    'nul_.txt',
    'Résumé.pdf',
    '.env',
  ]);
  assert.ok(Buffer.byteLength(nameOf(`${'😀'.repeat(120)}.png`)) <= 255);
  const half = { name: 'a', mimeType: '', data: Buffer.alloc(MAX_UPLOAD_BYTES / 2 + 1).toString('base64') };
  await assert.rejects(saveUploads(history(t).home, [half, half]), /20 MiB/);
});
