import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { register } from '../../../hosts/node/src/setup/register.ts';
import { hubStatus } from '../../../hosts/node/src/state/hub-client.ts';
import { isRunning } from '../../../hosts/node/src/state/lock.ts';
import { Tokens } from '../../../hosts/node/src/state/tokens.ts';
import { until, useRig } from '../rig/index.ts';
import { KillDrill } from './kill-drill.ts';
import { hostOf, needsPs } from './processes.ts';

// The tests follow one profile from a fresh install, in order.
const rig = useRig({ start: false, register: false });
const status = async () => (await rig.view()).status;
const registerHost = (hostScript) =>
  register({ home: rig.home, port: rig.port, userDataDir: rig.userDataDir, hostScript });

async function brokenWith(cause) {
  await rig.command({ type: 'start' });
  return until(async () => {
    const now = await status();
    assert.notEqual(now.state, 'connected');
    return cause.test(now.cause) && now;
  });
}

const noRegistry = { skip: process.platform === 'win32' && 'all profiles share one registry key' };
test('a host that is not registered is named, once the user has pressed Start', noRegistry, async () => {
  assert.deepEqual(await status(), { state: 'stopped' });
  assert.match((await brokenWith(/not registered/)).fix, /npm run register/);
});

test('a host that ends at once is named', async () => {
  const script = join(rig.dir, 'crash.cjs');
  writeFileSync(script, 'process.exit(1)');
  registerHost(script);
  assert.match((await brokenWith(/ended before it answered/)).fix, /doctor/);
});

test('a taken port is named, and the link comes up by itself once it is free', async () => {
  const other = createServer().listen(rig.port, '127.0.0.1');
  await once(other, 'listening');
  registerHost();
  try {
    await brokenWith(new RegExp(`Port ${rig.port} is held by .*${process.pid}`));
  } finally {
    other.close();
  }
  await until(async () => (await status()).state === 'connected');
  await rig.start();
  assert.equal(rig.token, (await new Tokens(rig.home).get()).secret);
});

test('new and rotated tokens reach the popup', async () => {
  await rig.agent('Codex');
  rig.token = (await new Tokens(rig.home).rotate()).secret;
  await until(async () => (await status()).token === rig.token);
  assert.deepEqual(
    (await rig.view()).agents.map(({ name }) => name),
    ['default', 'Codex'],
  );
});

test("arguments above Chrome's frame limit, or with odd characters, arrive", async () => {
  const tab = await rig.openShared('<input>');
  const long = '語'.repeat(400_000);
  await tab.ok('type', { selector: 'input', text: long });
  assert.ok((await tab.evaluate("document.querySelector('input').value")) === long);
  assert.equal((await tab.call('find', { text: 'a\ud800b\uffff\0' })).isError, false);
});

test("progress comes from the extension, and a cancellation withdraws the call's wait", async () => {
  const tab = await rig.openShared('<button onclick="window.clicked = true">Next</button>', { level: 'ask' });
  const controller = new AbortController();
  const options = { signal: controller.signal, onprogress: () => controller.abort() };
  await assert.rejects(tab.call('click', { selector: 'button' }, options));
  await until(() => /"action":"click".*CANCELLED/.test(readFileSync(join(rig.home, 'audit.jsonl'), 'utf8')));
  assert.equal(await tab.evaluate('window.clicked'), undefined);
});

test('restarting the hub keeps the shares', async () => {
  const tab = await rig.openShared('<title>Kept</title>');
  const { pid } = await hubStatus(rig.home);
  await rig.command({ type: 'restart_hub' });
  await until(async () => (await status()).state === 'connected');
  assert.notEqual((await hubStatus(rig.home)).pid, pid);
  assert.match(await rig.ok('list_tabs'), new RegExp(`${tab.tabId} "Kept"`));
});

test('a Start right after a Stop keeps the id and label', async () => {
  const { instances } = await hubStatus(rig.home);
  await Promise.all([rig.command({ type: 'stop' }), rig.command({ type: 'start' })]);
  await until(async () => (await status()).state === 'connected');
  assert.deepEqual((await hubStatus(rig.home)).instances, instances);
});

test('kills in the middle of calls are reported honestly, and nothing runs twice', needsPs, async () => {
  const drill = new KillDrill(rig, { wakeWorker: true });
  await drill.setUp();
  const victims = ['hub', 'host', 'worker', 'host', 'hub', 'browser'];
  const delays = fc.sample(fc.noBias(fc.integer({ min: 50, max: 300 })), { seed: 4, numRuns: victims.length });
  for (const [index, victim] of victims.entries()) await drill.round(victim, delays[index]);
  assert.ok(drill.outcomes.unknown > 0, 'no kill hit a call');
  assert.equal((await rig.worker.evaluate(() => chrome.alarms.get('link'))).periodInMinutes, 0.5);
});

test('closing the browser leaves no host behind', needsPs, async () => {
  const { pid } = hostOf(rig);
  await rig.quit();
  await until(() => !isRunning(pid));
});
