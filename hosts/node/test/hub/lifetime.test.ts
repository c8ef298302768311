import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { NoAnswer, WireCode } from '../../../../protocol/wire/errors.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import { streamPeer } from '../../../../protocol/wire/stream.ts';
import { stopHub } from '../../src/state/hub-client.ts';
import { hubMethods } from '../../src/state/hub-messages.ts';
import { socketPath } from '../../src/state/socket.ts';
import { VERSION } from '../../src/state/version.ts';
import { until } from '../../src/trial/until.ts';
import { held, never, text } from './fake-browser.ts';
import { dist, freshSetting, toolCall } from './setting.ts';

const posix = { skip: process.platform === 'win32' && 'needs POSIX permissions and sockets' };

/** A copy of the build that claims another version. Returns its host. */
function buildAs(setting, version) {
  const folder = join(setting.dir, version);
  mkdirSync(folder);
  for (const name of ['host.cjs', 'hub.cjs']) {
    const code = readFileSync(join(dist, name), 'utf8');
    writeFileSync(join(folder, name), code.replace(`var version = "${VERSION}"`, `var version = "${version}"`));
  }
  return join(folder, 'host.cjs');
}

test('ten hosts that start together yield one hub', async (t) => {
  const setting = await freshSetting(t);
  const ids = Array.from({ length: 10 }, (_, index) => `host${index}`);
  const browsers = await Promise.all(ids.map((id) => setting.host(id).hello()));
  assert.equal(new Set(browsers.map(({ welcome }) => `${welcome.endpoint} ${welcome.token}`)).size, 1);
  assert.deepEqual(
    (await setting.status()).instances.map(({ instanceId }) => instanceId),
    ids,
  );
  assert.equal(readFileSync(join(setting.home, 'hub.log'), 'utf8'), '');
});

test('a profile that was never started launches no hub', async (t) => {
  const setting = await freshSetting(t);
  const browser = setting.host('aaaa');
  await assert.rejects(browser.hello({ autoJoin: true }), { code: WireCode.notStarted });
  await browser.quit();
  assert.equal(existsSync(setting.home), false);
});

test('large messages cross the host in both directions, and it ends with its browser', async (t) => {
  const setting = await freshSetting(t);
  const browser = await setting.host('aaaa').hello();
  const typed = '語😀"\n'.repeat(200_000);
  browser.onCall = (call) => text(call.arguments.text);
  assert.ok((await (await setting.client()).ok('type', { text: typed })) === typed);
  await browser.quit();
  assert.equal(browser.host.exitCode, 0);
});

test('a restart ends calls honestly, and keeps tokens, sessions and last-used tabs', async (t) => {
  const setting = await freshSetting(t);
  const first = await setting.host('aaaa').hello();
  const client = await setting.client({ era: 'legacy' });
  await client.ok('click', { tabId: 'aaaa:5' });
  first.onCall = never;
  const interrupted = client.call('click');
  await until(() => first.calls.length === 2);
  await first.peer.request(methods.restart, {});
  assert.match((await interrupted).text, /^BROWSER_LOST.*Outcome: unknown/s);
  await first.exited;
  const second = await setting.host('aaaa').hello();
  assert.equal(second.welcome.token, first.welcome.token);
  assert.equal(await client.ok('click'), 'aaaa click aaaa:5');
});

test('a killed hub leaves a stale socket and lock, which stop nothing', posix, async (t) => {
  const setting = await freshSetting(t);
  const first = await setting.host('aaaa').hello();
  process.kill((await setting.status()).pid, 'SIGKILL');
  await first.exited;
  assert.ok(statSync(join(setting.home, 'hub.sock')).isSocket());
  writeFileSync(join(setting.home, 'start.lock'), String(first.host.pid));
  await setting.host('aaaa').hello();
  assert.match((await setting.post(toolCall('list_tabs'))).raw, /aaaa list_tabs/);
  assert.equal(statSync(setting.home).mode & 0o777, 0o700);
  for (const name of readdirSync(setting.home)) assert.equal(statSync(join(setting.home, name)).mode & 0o777, 0o600);
});

test('a taken port is named, and is sent nothing', async (t) => {
  const setting = await freshSetting(t);
  let connections = 0;
  const other = createServer(() => connections++).listen(setting.port, '127.0.0.1');
  t.after(() => other.close());
  await once(other, 'listening');
  await assert.rejects(setting.host('aaaa').hello(), {
    code: WireCode.unavailable,
    message: new RegExp(`Port ${setting.port} is held by .+ \\(process ${process.pid}\\)`),
    fix: /TABDUCT_PORT/,
  });
  assert.equal(connections, 0);
});

test('a listener on the socket that cannot read the state folder gets no browser', async (t) => {
  const setting = await freshSetting(t);
  await setting.tokens.get();
  const other = createServer((socket) => {
    streamPeer(socket, socket, 'host').handle(hubMethods.status, () => ({
      status: { version: VERSION },
      proof: 'guess',
    }));
  });
  await once(other.listen(socketPath(setting.home)), 'listening');
  try {
    await assert.rejects(setting.host('aaaa').hello(), { message: /not your hub/ });
  } finally {
    other.close();
  }
});

test('a bad TABDUCT_PORT, and a hub that cannot start, reach the popup', async (t) => {
  const setting = await freshSetting(t);
  const host = buildAs(setting, '9.0.0');
  rmSync(join(host, '..', 'hub.cjs'));
  await assert.rejects(setting.host('aaaa', host).hello(), { message: /ended while it was starting/, fix: /hub\.log/ });
  setting.env.TABDUCT_PORT = 'http';
  await assert.rejects(setting.host('aaaa').hello(), { message: /TABDUCT_PORT is "http"/, fix: /65535/ });
});

test('corrupt state files are kept aside and reported, under a path too long for a socket', async (t) => {
  const setting = await freshSetting(t, { folder: 'long'.repeat(25) });
  const names = ['browsers.json', 'conversations.json', 'tokens.json'];
  mkdirSync(setting.home);
  for (const name of names) writeFileSync(join(setting.home, name), '{"version":1,"da');
  const { welcome } = await setting.host('aaaa').hello();
  const kept = welcome.notices.map((notice) => /kept as (.+);/.exec(notice)[1]);
  assert.deepEqual(
    kept.map((path) => readFileSync(path, 'utf8')),
    names.map(() => '{"version":1,"da'),
  );
  assert.match((await setting.post(toolCall('list_tabs'))).raw, /aaaa list_tabs/);
});

test('a newer build takes over once calls have ended, and an older one never does', async (t) => {
  const setting = await freshSetting(t);
  const old = await setting.host('aaaa').hello();
  const { pid } = await setting.status();
  const result = held();
  old.onCall = () => result;
  const call = (await setting.client()).ok('click');
  await until(() => old.calls.length);
  const newer = await setting.host('bbbb', buildAs(setting, '10.0.0')).hello();
  assert.equal((await setting.status()).pid, pid);
  result.release(text('finished'));
  assert.equal(await call, 'finished');
  await Promise.all([old.exited, newer.exited]);
  assert.equal((await setting.host('aaaa').hello()).welcome.version, '10.0.0');
  assert.equal((await setting.host('cccc', buildAs(setting, '10.1.0')).hello()).welcome.version, '10.1.0');
});

test('a hub whose state folder is deleted ends, and so do its hosts', posix, async (t) => {
  const setting = await freshSetting(t);
  const browser = await setting.host('aaaa').hello();
  rmSync(setting.home, { recursive: true });
  await browser.exited;
  await assert.rejects(browser.peer.request(methods.listBrowsers, {}), NoAnswer);
});

test('the hub stays while a client holds it, and ends ten minutes after', async (t) => {
  const setting = await freshSetting(t);
  // Runs the hub's clock so fast that ten minutes pass between two of its checks.
  const clock = join(setting.dir, 'clock.cjs');
  writeFileSync(
    clock,
    `const now = Date.now; let ahead = 0; Date.now = () => now() + ahead;
    process.on('message', () => { ahead += 11 * 60_000; setTimeout(() => process.send('ticked'), 600); });`,
  );
  const options = { env: setting.env, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] };
  const hub = spawn(process.execPath, ['--require', clock, join(dist, 'hub.cjs')], options);
  const exited = once(hub, 'exit');
  await once(hub, 'message');
  const holder = await setting.socket('aaaa');
  await setting.status();
  hub.send('skip');
  await once(hub, 'message');
  assert.equal((await setting.status()).pid, hub.pid);
  await holder.quit();
  const skipping = setInterval(() => hub.send('skip', () => {}), 100);
  t.after(() => clearInterval(skipping));
  assert.deepEqual(await exited, [0, null]);
  assert.equal(await stopHub(setting.home), false);
});
