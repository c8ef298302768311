import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, test } from 'node:test';
import { AuditLog } from '../hub/audit-log.ts';
import { Conversations } from '../hub/conversations.ts';
import { MAX_CONVERSATIONS } from '../hub/limits.ts';
import { Notices } from '../hub/notices.ts';
import { readAudit } from './audit-report.ts';
import { tryLock } from './lock.ts';
import { corruptFileNotices, StateFile } from './state-file.ts';
import { Tokens } from './tokens.ts';
import { isNewer } from './version.ts';

let home = '';
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'tabduct-'));
});
afterEach(() => rmSync(home, { recursive: true }));

test('a file as Notepad saves it is read, and one from a newer build is left alone', () => {
  const file = new StateFile(join(home, 'list.json'), 1, Array.isArray);
  writeFileSync(file.path, '\ufeff{\r\n"version": 1, "data": [5]}\r\n');
  assert.deepEqual(file.read(), [5]);
  writeFileSync(file.path, '{"version":2}');
  assert.throws(() => file.read(), { message: /newer Tabduct/, fix: /Update/ });
  assert.equal(readFileSync(file.path, 'utf8'), '{"version":2}');
  assert.deepEqual(corruptFileNotices(home), []);
});

test("a token that takes a revoked one's name gets a new id", async () => {
  const tokens = new Tokens(home);
  const first = await tokens.create('Codex');
  assert.deepEqual(await tokens.ensure('codex'), first);
  await assert.rejects(tokens.create('CODEX'), /exists/);
  await tokens.revoke('Codex');
  assert.notEqual((await tokens.create('Codex')).id, first.id);
  await assert.rejects(tokens.revoke('default'), { fix: /rotate/ });
  for (const name of ['', 'a\nb', 'x'.repeat(65)]) await assert.rejects(tokens.create(name), /cannot be/);
});

test('a change to the tokens waits for another writer', async () => {
  const tokens = new Tokens(home);
  await tokens.get();
  const release = tryLock(join(home, 'tokens.lock'));
  const created = tokens.create('late');
  assert.equal((await tokens.list()).length, 1);
  release();
  await created;
  assert.equal((await tokens.list()).length, 2);
});

test('the audit log keeps its four newest files, and reads back in order', () => {
  const log = new AuditLog(home, new Notices(home), 1);
  for (const action of 'abcdef') {
    log.append('Chrome', { time: 0, kind: 'call', action });
    log.flush();
  }
  const actions = (lines) =>
    readAudit(home, { lines })
      .map(({ action }) => action)
      .join('');
  assert.deepEqual([actions(0), actions(3)], ['cdef', 'def']);
});

test('past the limit, the conversation that was idle longest is forgotten', () => {
  const conversations = new Conversations(home, new Notices(home));
  const agent = (conversation) => ({ id: 'id', name: 'default', conversation: String(conversation) });
  for (let index = 0; index < MAX_CONVERSATIONS; index++) conversations.use(agent(index), 'a:1');
  conversations.use(agent(0), 'a:1');
  conversations.use(agent('new'), 'a:1');
  assert.deepEqual(
    [0, 1, 2].map((index) => conversations.lastTab(agent(index))),
    ['a:1', undefined, 'a:1'],
  );
});

test('only a greater version is newer', () => {
  assert.ok(isNewer('0.10.0', '0.9.9'));
  assert.ok(!isNewer('0.9.9', '0.10.0'));
  assert.ok(!isNewer('1.0.0', '1.0.0'));
  assert.ok(!isNewer('1.0.0-beta', '1.0.0'));
});
