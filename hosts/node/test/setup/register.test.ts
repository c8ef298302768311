import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { EXTENSION_ID } from '../../../../protocol/constants.ts';
import { packageRoot } from '../../src/setup/app.ts';
import { findBrowser, installedBrowsers, sandboxedBrowsers } from '../../src/setup/browsers.ts';
import { checkManifests } from '../../src/setup/doctor/install-checks.ts';
import { launcherText } from '../../src/setup/launcher.ts';
import { register, unregister } from '../../src/setup/register.ts';
import { hubStatus } from '../../src/state/hub-client.ts';
import { freePort } from '../../src/trial/loopback.ts';
import { needsPosix, put, run, sandbox } from './sandbox.ts';

const MANIFEST = 'NativeMessagingHosts/com.tabduct.host.json';
const FOLDERS = {
  linux: {
    chrome: ['google-chrome'],
    chromium: ['chromium'],
    edge: ['microsoft-edge'],
    brave: ['BraveSoftware/Brave-Browser'],
    vivaldi: ['vivaldi'],
    opera: ['google-chrome'],
  },
  macos: {
    chrome: ['Google/Chrome'],
    chromium: ['Chromium'],
    edge: ['Microsoft Edge'],
    brave: ['BraveSoftware/Brave-Browser', 'Google/Chrome'],
    vivaldi: ['Vivaldi'],
    opera: ['Google/Chrome'],
    arc: ['Arc/User Data'],
  },
};

for (const [system, base] of [
  ['linux', '.config'],
  ['macos', 'Library/Application Support'],
]) {
  test(`${system}: each browser gets a manifest in its folder, and unregister removes it`, async (t) => {
    const { home, userHome, machine } = await sandbox(t);
    for (const [browser, folders] of Object.entries(FOLDERS[system])) {
      const options = { home, browser, machine: machine(system) };
      register(options);
      const files = folders.map((folder) => join(userHome, base, folder, MANIFEST));
      for (const file of files) {
        assert.deepEqual(JSON.parse(readFileSync(file, 'utf8')), {
          name: 'com.tabduct.host',
          description: 'Tabduct',
          path: join(home, 'bin', 'tabduct-host'),
          type: 'stdio',
          allowed_origins: [`chrome-extension://${EXTENSION_ID}/`],
        });
      }
      assert.deepEqual(unregister(options), files);
      assert.deepEqual(files.filter(existsSync), []);
    }
  });
}

test("windows: each browser's key names the manifest, and doctor and unregister follow the keys", async (t) => {
  const box = await sandbox(t);
  const { home, registry } = box;
  const machine = box.machine('windows');
  const manifest = join(home, 'com.tabduct.host.json');
  const chrome = 'Google\\Chrome';
  const keys = {
    chromium: 'Chromium',
    edge: 'Microsoft\\Edge',
    brave: chrome,
    vivaldi: chrome,
    opera: chrome,
    arc: chrome,
    chrome,
  };
  for (const [browser, key] of Object.entries(keys)) {
    unregister({ home, machine });
    register({ home, browser, machine });
    assert.deepEqual([...registry], [[`HKCU\\Software\\${key}\\NativeMessagingHosts\\com.tabduct.host`, manifest]]);
  }
  assert.equal(JSON.parse(readFileSync(manifest, 'utf8')).path, join(home, 'bin', 'tabduct-host.cmd'));

  register({ home, browser: 'edge', machine });
  unregister({ home, browser: 'edge', machine });
  assert.equal(checkManifests({ home, machine }).status, 'ok');
  registry.set([...registry.keys()][0], 'C:\\elsewhere.json');
  const finding = checkManifests({ home, machine });
  assert.match(finding.detail, /^HKCU.*Chrome.* does not name/);
  finding.mend();
  assert.equal(checkManifests({ home, machine }).status, 'ok');

  unregister({ home, machine });
  assert.deepEqual([registry.size, existsSync(manifest)], [0, false]);
  assert.throws(
    () => register({ home, browser: 'edge', machine: { ...machine, reg: () => false } }),
    /could not write HKCU/,
  );
});

test('browsers that share a place are unregistered together, and doctor does not miss it', async (t) => {
  const box = await sandbox(t);
  const options = { home: box.home, machine: box.machine('linux') };
  for (const browser of ['chrome', 'opera', 'edge']) register({ ...options, browser });
  unregister({ ...options, browser: 'opera' });
  assert.deepEqual(checkManifests(options), { status: 'ok', detail: 'Registered for Edge' });
});

test('browsers are found by their program or their profile, on each system', async (t) => {
  const { dir, userHome, env, home, machine } = await sandbox(t);
  const ids = (system) => installedBrowsers(machine(system)).map(({ id }) => id);
  assert.equal(findBrowser(machine('linux')), undefined);
  assert.throws(() => register({ home, machine: machine('linux') }), /no Chromium-family browser/);

  env.PATH = join(dir, 'path');
  const chrome = put(join(env.PATH, 'google-chrome-stable'));
  put(join(userHome, '.config/vivaldi/Local State'));
  assert.deepEqual([ids('linux'), findBrowser(machine('linux'))], [['chrome', 'vivaldi'], chrome]);
  assert.deepEqual(register({ home, machine: machine('linux') }), {
    targets: ['Chrome', 'Vivaldi'],
    extension: join(packageRoot, 'extension'),
  });

  const edge = put(join(dir, 'Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge'));
  put(join(userHome, 'Applications/Arc.app/Contents/MacOS/Arc'));
  assert.deepEqual([ids('macos'), findBrowser(machine('macos'))], [['edge', 'arc'], edge]);

  env.ProgramFiles = join(dir, 'Program Files');
  const brave = put(join(env.ProgramFiles, 'BraveSoftware/Brave-Browser/Application/brave.exe'));
  put(join(env.LOCALAPPDATA, 'Programs/Opera/opera.exe'));
  assert.deepEqual([ids('windows'), findBrowser(machine('windows'))], [['brave', 'opera'], brave]);

  env.TABDUCT_BROWSER = edge;
  assert.equal(findBrowser(machine('linux')), edge);
  env.TABDUCT_BROWSER = join(dir, 'nothing');
  assert.throws(() => findBrowser(machine('linux')), /TABDUCT_BROWSER names .*nothing/);
  assert.throws(() => register({ home, browser: 'arc', machine: machine('linux') }), /Use chromium, chrome/);
});

test('Snap and Flatpak browsers are named, and never counted as working', needsPosix, async (t) => {
  const { dir, userHome, env, home, machine } = await sandbox(t);
  put(join(env.PATH, 'chromium-browser'));
  symlinkSync(put(join(dir, 'usr/bin/snap')), join(env.PATH, 'chromium'));
  mkdirSync(join(dir, 'snap/chromium'), { recursive: true });
  mkdirSync(join(userHome, '.local/share/flatpak/app/com.brave.Browser'), { recursive: true });
  assert.deepEqual(sandboxedBrowsers(machine('linux')), ['Chromium (Snap)', 'Brave (Flatpak)']);
  assert.throws(() => register({ home, machine: machine('linux') }), /only Chromium \(Snap\), Brave \(Flatpak\)/);
  assert.match(checkManifests({ home, machine: machine('linux') }).detail, /only Chromium \(Snap\)/);
});

test('register and unregister take a profile folder, and a plain unregister remembers it', needsPosix, async (t) => {
  const { userHome, tabduct } = await sandbox(t);
  const profile = join(userHome, 'my profile');
  const { stdout } = await tabduct('register', '--user-data-dir', profile);
  assert.ok(stdout.includes(join(packageRoot, 'extension')), stdout);
  assert.ok(existsSync(join(profile, MANIFEST)));
  assert.ok(!existsSync(join(userHome, '.config')));
  assert.match((await tabduct('unregister', '--user-data-dir', '')).stderr, /Give a value/);
  assert.match((await tabduct('unregister')).stdout, /^Removed .*my profile/);
  assert.ok(!existsSync(join(profile, MANIFEST)));
});

test(
  'the launcher passes odd paths and arguments whole, and finds Node again after an upgrade',
  needsPosix,
  async (t) => {
    const { userHome } = await sandbox(t);
    const versions = join(userHome, 'node $(versions)');
    const installNode = (version, test = '') =>
      put(
        join(versions, version, 'bin/node'),
        `#!/bin/sh\n${test}\nexport USED=${version}\nexec '${process.execPath}' "$@"\n`,
        0o755,
      );
    const script = put(
      join(userHome, 'a "b" `c`.cjs'),
      `console.log(JSON.stringify([process.env.USED, process.env.TABDUCT_HOME, process.argv.slice(2), require('fs').readFileSync(0, 'utf8')]))`,
    );
    const launch = { node: installNode('v20.20.0'), script, defaults: { TABDUCT_HOME: userHome } };
    const launcher = put(join(userHome, 'launcher'), launcherText(launch, 'linux'), 0o700);
    const start = async (env = {}) => JSON.parse((await run(launcher, ['x y', '*'], { env, input: 'frame' })).stdout);

    assert.deepEqual(await start(), ['v20.20.0', userHome, ['x y', '*'], 'frame']);
    assert.equal((await start({ TABDUCT_HOME: '/other' }))[1], '/other');
    rmSync(launch.node);
    installNode('v18.0.0', '[ "$1" = -e ] && exit 1');
    installNode('v22.1.0');
    assert.deepEqual(await start(), ['v22.1.0', userHome, ['x y', '*'], 'frame']);
  },
);

test('the Windows launcher switches to UTF-8 before any path, and keeps percent signs literal', () => {
  const launch = {
    node: 'C:\\100%\\node.exe',
    script: 'C:\\Zoë & co\\host.cjs',
    defaults: { TABDUCT_HOME: 'C:\\Zoë' },
  };
  const text = launcherText(launch, 'windows');
  assert.ok(text.startsWith('@echo off\r\n'));
  assert.match(text.slice(0, text.indexOf('ë')), /chcp 65001 >nul <nul/);
  assert.ok(text.includes('set "TABDUCT_NODE=C:\\100%%\\node.exe"'));
  assert.ok(text.endsWith('"%TABDUCT_NODE%" "C:\\Zoë & co\\host.cjs" %*\r\n'));
});

test('register ends an idle hub that holds another port, and leaves a current one', needsPosix, async (t) => {
  const { dir, home, env, tabduct } = await sandbox(t);
  await tabduct('hub', 'start');
  await tabduct('register', '--user-data-dir', dir);
  assert.ok(await hubStatus(home));
  env.TABDUCT_PORT = String(await freePort());
  await tabduct('register', '--user-data-dir', dir);
  assert.equal(await hubStatus(home), undefined);
});
