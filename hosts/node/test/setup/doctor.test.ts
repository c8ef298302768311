import assert from 'node:assert/strict';
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { errorResult } from '../../../../protocol/errors.ts';
import { streamPeer } from '../../../../protocol/wire/stream.ts';
import { cliScript, packageRoot } from '../../src/setup/app.ts';
import { configPath } from '../../src/setup/clients/config-file.ts';
import { clientByName, currentEndpoint } from '../../src/setup/clients/connect.ts';
import { checkClient } from '../../src/setup/doctor/client-checks.ts';
import { endpointAt } from '../../src/state/home.ts';
import { hubStatus } from '../../src/state/hub-client.ts';
import { hubMethods } from '../../src/state/hub-messages.ts';
import { socketPath } from '../../src/state/socket.ts';
import { Tokens } from '../../src/state/tokens.ts';
import { VERSION } from '../../src/state/version.ts';
import { freePort } from '../../src/trial/loopback.ts';
import { text } from '../hub/fake-browser.ts';
import { CLI, needsPosix, put, run, sandbox } from './sandbox.ts';

const edit = (path, from, to) => writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));

async function patient(t) {
  const box = await sandbox(t);
  const profile = join(box.userHome, 'profile');
  await box.tabduct('register', '--user-data-dir', profile);
  const doctor = async (...flags) => {
    const { code, stdout } = await box.tabduct('doctor', '--json', ...flags);
    const { ok, checks } = JSON.parse(stdout);
    assert.equal(code, ok ? 0 : 1);
    const withStatus = (status) => checks.filter((check) => check.status === status).map(({ link }) => link);
    return { ...Object.fromEntries(checks.map((check) => [check.link, check])), failed: withStatus('fail'), stdout };
  };
  const manifest = join(profile, 'NativeMessagingHosts/com.tabduct.host.json');
  return { ...box, profile, doctor, manifest, launcher: join(box.home, 'bin/tabduct-host') };
}

/** A copy of the built package that has another version. */
function copyOfPackage(dir, version = VERSION) {
  for (const part of ['package.json', 'hosts/node/bin', 'hosts/node/dist']) {
    cpSync(join(packageRoot, part), join(dir, part), { recursive: true });
  }
  put(join(dir, 'extension/dist/worker.js'));
  edit(join(dir, 'package.json'), `"${VERSION}"`, `"${version}"`);
  for (const name of ['cli', 'host', 'hub']) {
    edit(join(dir, `hosts/node/dist/${name}.cjs`), new RegExp(`"${VERSION}"`, 'g'), `"${version}"`);
  }
  return dir;
}

test('on a fresh clone or an old Node, it names that link', async (t) => {
  const { dir, env } = await sandbox(t);
  cpSync(join(packageRoot, 'hosts/node/bin'), join(dir, 'hosts/node/bin'), { recursive: true });
  const unbuilt = await run(process.execPath, [cliScript(dir), 'doctor', '--json'], { env });
  assert.equal(unbuilt.code, 1);
  assert.match(JSON.parse(unbuilt.stdout).checks[0].fix, /npm run register/);
  const old = put(join(dir, 'old.cjs'), "Object.defineProperty(process.versions, 'node', { value: '18.19.0' });");
  const { code, stderr } = await run(process.execPath, ['-r', old, CLI, 'doctor'], { env });
  assert.equal(code, 1);
  assert.match(stderr, /node: Node 18.19.0 is too old/);
});

test('after only the trial, it names the first broken link, and leaves no hub behind', needsPosix, async (t) => {
  const { home, env, tabduct } = await sandbox(t);
  put(join(env.PATH, 'chromium'));
  await tabduct('register', '--user-data-dir', join(home, 'trial/profile'));
  env.npm_lifecycle_event = 'doctor';
  const { code, stdout } = await tabduct('doctor');
  assert.equal(code, 1);
  assert.match(stdout, /First broken link: manifest. Run `npm run register`.\n$/);
  assert.match(
    (await tabduct('doctor', '--fix')).stdout,
    /Mended: No browser.*First broken link: browsers.*press Start/s,
  );
  assert.equal(await hubStatus(home), undefined);
});

test('it names the program on the port, and a new port holds without the variable', needsPosix, async (t) => {
  const { doctor, port, env, tabduct, profile } = await patient(t);
  let connections = 0;
  const squatter = createServer(() => connections++).listen(port, '127.0.0.1');
  t.after(() => squatter.close());
  const taken = await doctor();
  assert.deepEqual([taken.failed, taken.call.status, connections], [['port'], 'skip', 0]);
  assert.match(taken.port.detail, new RegExp(`process ${process.pid}`));

  const other = await freePort();
  env.TABDUCT_PORT = String(other);
  await tabduct('register', '--user-data-dir', profile);
  env.TABDUCT_PORT = '';
  assert.equal((await doctor()).port.detail, `http://127.0.0.1:${other}/mcp answers`);
});

test('a hub that reports a browser while nothing listens on its port does not pass', needsPosix, async (t) => {
  const { doctor, home, port } = await patient(t);
  const instances = [{ instanceId: 'aa', label: 'A', version: VERSION }];
  const status = { pid: 1, version: VERSION, port, endpoint: endpointAt(port), instances, notices: [] };
  const answer = { status, proof: (await new Tokens(home).get()).id };
  const hub = createServer((socket) => streamPeer(socket, socket, 'host').handle(hubMethods.status, () => answer));
  hub.listen(socketPath(home));
  const report = await doctor().finally(() => hub.close());
  assert.deepEqual([report.failed, report.browsers.status, report.call.status], [['port'], 'ok', 'skip']);
  assert.match(report.port.detail, /does not answer.*ECONNREFUSED/);
});

test('with a browser', needsPosix, async (t) => {
  const box = await patient(t);
  const { doctor, manifest, launcher, home, userHome, tabduct } = box;
  const browser = await box.browser('aa', { label: 'Private label' });
  const listTabs = () => text('aa:1 "Private title"');
  browser.onCall = listTabs;

  await t.test('a whole chain passes through a real call, and the report is safe to paste', async () => {
    await tabduct('connect', 'cursor', '--http');
    const report = await doctor();
    assert.deepEqual([report.failed, report['client cursor'].status, browser.calls.length], [[], 'ok', 1]);
    assert.match(report.manifest.detail, /~\/profile/);
    assert.doesNotMatch(report.stdout, /Zoë|Private|tabduct_/);
  });

  const mends = (name, link, damage, detail) =>
    t.test(`it finds and mends ${name}`, async () => {
      await damage();
      const { failed, [link]: check } = await doctor('--fix');
      // `fixed` holds only what is no longer found. A warning may remain, of a browser in /Applications.
      assert.deepEqual(failed, []);
      assert.match(check.fixed, detail);
    });
  await mends('a manifest for another extension', 'manifest', () => edit(manifest, '://', '://x'), /allowed_origins/);
  await mends('a launcher that cannot be run', 'launcher', () => chmodSync(launcher, 0o600), /EACCES/);
  await mends(
    'a command that cannot be run',
    'launcher',
    () => chmodSync(join(home, 'bin/tabduct'), 0o600),
    /not exec/,
  );
  await mends('a launcher that prints', 'launcher', () => edit(launcher, '\n', '\necho Welcome\n'), /does not start/);
  await mends('tokens that others can read', 'modes', () => chmodSync(join(home, 'tokens.json'), 0o644), /tokens.json/);
  await mends('a replaced token', 'client cursor', () => tabduct('token', 'rotate', 'cursor'), /revoked or replaced/);
  await mends(
    'an old port',
    'client cursor',
    () => edit(join(userHome, '.cursor/mcp.json'), /:\d+\/mcp/, ':1/mcp'),
    /address/,
  );
  await mends(
    'a Node that is gone',
    'launcher',
    () => edit(join(home, 'registration.json'), process.execPath, '/gone/node'),
    /gone\/node/,
  );
  await mends(
    'a checkout that was moved',
    'launcher',
    async () => {
      const copy = copyOfPackage(join(box.dir, 'checkout'));
      edit(join(home, 'registration.json'), packageRoot, copy);
      rmSync(copy, { recursive: true });
    },
    /moved or emptied/,
  );

  await t.test('without --fix it changes nothing, and a connected browser hides no broken link', async () => {
    rmSync(manifest);
    browser.onCall = () => errorResult({ code: 'INTERNAL', message: 'Private title', next: '' });
    const report = await doctor();
    assert.deepEqual([report.failed, existsSync(manifest)], [['manifest', 'call'], false]);
    assert.doesNotMatch(report.stdout, /Private/);
    browser.onCall = listTabs;
  });

  await t.test('--fix does not bring back a revoked token', async () => {
    await tabduct('connect', 'codex');
    await Promise.all(['cursor', 'codex'].map((name) => tabduct('token', 'revoke', name)));
    assert.deepEqual((await doctor('--fix')).failed, ['client codex', 'client cursor']);
    assert.doesNotMatch((await tabduct('token', 'list')).stdout, /cursor|codex/);
  });
});

test('an entry written by hand that cannot work does not pass', async (t) => {
  const { home, machine } = await sandbox(t);
  const setting = { home, machine: machine() };
  const gemini = clientByName('gemini');
  await new Tokens(home).ensure('gemini');
  const check = (tabduct) => {
    put(configPath(gemini, setting.machine), JSON.stringify({ mcpServers: { tabduct } }));
    return checkClient(gemini, setting);
  };
  const dead = { httpUrl: await currentEndpoint(home), headers: { Authorization: 'Bearer old' } };
  assert.match((await check(dead)).detail, /revoked or replaced/);
  assert.match((await check({})).detail, /neither a command nor a URL/);
  assert.match((await check({ command: 'tabduct', args: ['mcp'] })).detail, /not on your PATH/);
  assert.match((await check({ command: process.execPath, disabled: true })).detail, /switched off/);
  const revoked = await check({ command: process.execPath, args: ['mcp', '--agent=nightly'] });
  assert.deepEqual([revoked.status, revoked.mend], ['fail', undefined]);
});

test('version skew names the part that is behind', needsPosix, async (t) => {
  const box = await patient(t);
  const old = cliScript(copyOfPackage(join(box.dir, 'old'), '0.0.1'));
  const runOld = (...args) => run(process.execPath, [old, ...args], { env: box.env });
  assert.match((await runOld('doctor')).stdout, /warn +versions: This command is 0.0.1, and another part/);

  await runOld('register', '--user-data-dir', box.profile);
  await runOld('hub', 'start');
  const { versions } = await box.doctor('--fix');
  assert.equal(versions.status, 'ok');
  assert.match(versions.fixed, /registered copy 0.0.1.*running hub 0.0.1/);

  await box.browser('aa', { version: '0.0.1' });
  assert.match((await box.doctor()).versions.fix, /Reload it/);
});
