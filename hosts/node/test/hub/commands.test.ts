import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { methods } from '../../../../protocol/wire/methods.ts';
import { until } from '../../src/trial/until.ts';
import { dist, toolCall, useHub } from './setting.ts';

const hub = useHub();
const bin = join(dist, '..', 'bin', 'tabduct.js');
const tabduct = async (...args) =>
  (await promisify(execFile)(process.execPath, [bin, ...args], { env: hub.env })).stdout.trim();
const event = (more) => ({ time: Date.now(), kind: 'call', action: 'click', outcome: 'ok', ...more });

test("token prints the popup's token, and manages named ones", async () => {
  assert.equal(await tabduct('token'), (await hub.browser('aaaa')).welcome.token);
  const statusFor = async (token) =>
    (await hub.post(toolCall('list_tabs'), { headers: { authorization: `Bearer ${token}` } })).status;
  const created = await tabduct('token', 'create', 'Claude Code');
  assert.equal(await statusFor(created), 200);
  const listed = await tabduct('token', 'list');
  assert.match(listed, /default.*\nClaude Code/);
  assert.ok(!listed.includes(created));
  const rotated = await tabduct('token', 'rotate', 'Claude Code');
  assert.deepEqual([await statusFor(created), await statusFor(rotated)], [401, 200]);
  await tabduct('token', 'revoke', 'Claude Code');
  assert.equal(await statusFor(rotated), 401);
  await assert.rejects(tabduct('token', 'revoke', 'Claude Code'), { code: 1, stderr: /no token named/ });
});

test('instances and hub show the browsers, with control characters defused', async () => {
  await hub.browser('aaaa', { label: 'Work\u001b[2J' });
  assert.match(await tabduct('instances'), /aaaa +Work\ufffd\[2J/);
  assert.equal(JSON.parse(await tabduct('hub', '--json')).endpoint, hub.endpoint);
});

test('audit prints the latest events, with only the declared fields', async () => {
  const { peer } = await hub.browser('aaaa');
  for (const site of ['a.test', 'b.test', 'c.test']) peer.notify(methods.audit, event({ site, text: 'page text' }));
  const log = await until(() => /.*c\.test.*/s.exec(readFileSync(join(hub.home, 'audit.jsonl'), 'utf8')));
  assert.doesNotMatch(log[0], /page text/);
  assert.match(await tabduct('audit', '-n', '2'), /^TIME.*\n.*AAAA.*b\.test.*\n.*c\.test +ok$/);
  assert.equal(JSON.parse(await tabduct('audit', '--json', '--site', 'a.test')).site, 'a.test');
});

const linux = { skip: process.platform !== 'linux' && 'needs /dev/full' };
test('a full disk for the audit log stops no call, is reported, and leaves a mark', linux, async () => {
  const path = join(hub.home, 'audit.jsonl');
  rmSync(path, { force: true });
  symlinkSync('/dev/full', path);
  const { peer } = await hub.browser('aaaa');
  peer.notify(methods.audit, event());
  await until(async () => (await hub.status()).notices.length);
  assert.match(await tabduct('hub'), /Notice .*audit\.jsonl cannot be written \(ENOSPC/);
  assert.match((await hub.post(toolCall('list_tabs'))).raw, /aaaa list_tabs/);
  rmSync(path);
  peer.notify(methods.audit, event());
  await until(async () => (await hub.status()).notices.length === 0);
  assert.match(await tabduct('audit'), /gap +1 events lost.*\n.*click/);
});

test('hub restarts, stops and starts', async () => {
  const { pid } = await hub.status();
  await tabduct('hub', 'restart');
  assert.notEqual((await hub.status()).pid, pid);
  await tabduct('hub', 'stop');
  await assert.rejects(tabduct('hub'), { code: 1, stdout: /No hub is running/ });
  assert.match(await tabduct('hub', 'start'), /Browsers +none/);
});
