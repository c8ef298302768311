import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, linkSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { WireCode } from '../../../../protocol/wire/errors.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import { MAX_FILE_BYTES } from '../../src/hub/limits.ts';
import { until } from '../../src/trial/until.ts';
import { never } from './fake-browser.ts';
import { toolCall, useHub } from './setting.ts';

const hub = useHub();
const posix = { skip: process.platform === 'win32' && 'needs POSIX links and pipes' };
const refused = (message) => ({ code: WireCode.fileFailed, message });

function write(name, content = 'x') {
  const path = join(hub.dir, name);
  writeFileSync(path, content);
  return path;
}

/** File requests on behalf of a call that stays open until the browser leaves. */
async function duringCall() {
  const browser = await hub.browser('aaaa');
  browser.onCall = never;
  const ended = hub.post(toolCall('click'));
  const { id: callId } = await until(() => browser.calls[0]);
  ended.catch(() => {});
  return {
    stat: (path) => browser.peer.request(methods.statFile, { callId, path }),
    read: (path, offset = 0) => browser.peer.request(methods.readFile, { callId, path, offset, length: 524_288 }),
  };
}

test('a file arrives whole, in pieces', async () => {
  const bytes = randomBytes(1_200_000);
  const path = write('Résumé 1.PDF', bytes);
  const files = await duringCall();
  const { size, mimeType } = await files.stat(path);
  assert.deepEqual([size, mimeType], [bytes.length, 'application/pdf']);
  const pieces = [];
  for (let offset = 0; offset < size; offset += 524_288) {
    pieces.push(Buffer.from((await files.read(path, offset)).data, 'base64'));
  }
  assert.ok(Buffer.concat(pieces).equals(bytes));
  assert.equal((await files.read(path, size + 5)).data, '');
});

test('nothing is read for a call that has ended, or that went to another browser', async () => {
  const path = write('a.txt');
  const other = await hub.browser('bbbb');
  await hub.post(toolCall('click'));
  await assert.rejects(other.peer.request(methods.statFile, { callId: other.calls[0].id, path }), refused(/running/));
  const busy = await hub.browser('aaaa');
  busy.onCall = (_, callId) => other.peer.request(methods.statFile, { callId, path });
  assert.match((await hub.post(toolCall('click', { tabId: 'aaaa:1' }))).raw, /only for a call that is running/);
});

test('each refusal names its cause', async () => {
  const large = write('large.bin');
  truncateSync(large, MAX_FILE_BYTES + 1);
  const files = await duringCall();
  await assert.rejects(files.stat('a.txt'), refused(/not an absolute path/));
  await assert.rejects(files.stat(join(hub.dir, 'missing')), refused(/does not exist/));
  await assert.rejects(files.stat(hub.dir), refused(/not a regular file/));
  await assert.rejects(files.stat(large), refused(/100 MiB/));
  await assert.rejects(files.read(large), refused(/100 MiB/));
  truncateSync(large, MAX_FILE_BYTES);
  assert.equal((await files.stat(large)).size, MAX_FILE_BYTES);
});

test('the state folder is closed, by any path', posix, async () => {
  const tokens = join(hub.home, 'tokens.json');
  const [soft, hard, folder] = ['soft.txt', 'hard.txt', 'folder'].map((name) => join(hub.dir, name));
  symlinkSync(tokens, soft);
  linkSync(tokens, hard);
  symlinkSync(hub.home, folder);
  const files = await duringCall();
  for (const path of [tokens, soft, hard, join(folder, 'tokens.json'), `${hub.home}/../state/tokens.json`]) {
    await assert.rejects(files.stat(path), refused(/own state/));
    await assert.rejects(files.read(path), refused(/own state/));
  }
  assert.equal((await files.stat(write('state-notes.txt'))).size, 1);
});

test('a file that is changed or swapped after its stat is refused', posix, async () => {
  const files = await duringCall();
  const [grown, linked, piped] = ['grown', 'linked', 'piped'].map((name) => write(name));
  for (const path of [grown, linked, piped]) await files.stat(path);
  appendFileSync(grown, 'more');
  rmSync(linked);
  symlinkSync(write('elsewhere'), linked);
  rmSync(piped);
  execFileSync('mkfifo', [piped]);
  await assert.rejects(files.read(grown), refused(/changed/));
  await assert.rejects(files.read(linked), refused(/another file/));
  await assert.rejects(files.read(piped), refused(/changed/));
});

test('a saved file may be uploaded, and a half-saved one goes with its browser', async () => {
  const writer = await hub.browser('bbbb');
  const save = (last) => writer.peer.request(methods.writeFile, { name: 'a.pdf', data: btoa('abc'), last });
  const [whole, half] = [await save(true), await save(false)];
  assert.ok(existsSync(half.path));
  writer.peer.close();
  await until(() => !existsSync(half.path));
  assert.equal((await (await duringCall()).stat(whole.path)).size, 3);
});
