import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cliScript, hostBundle, packageRoot } from '../../src/setup/app.ts';
import { thisMachine } from '../../src/setup/machine.ts';
import { stopHub } from '../../src/state/hub-client.ts';
import { VERSION } from '../../src/state/version.ts';
import { freePort } from '../../src/trial/loopback.ts';
import { FakeBrowser } from '../hub/fake-browser.ts';

export const CLI = cliScript(packageRoot);
export const needsPosix = { skip: process.platform === 'win32' && 'It needs a POSIX shell and file modes.' };

/** Resolves with the exit code and both outputs. */
export async function run(command, args, { input = '', ...options } = {}) {
  const child = spawn(command, args, options);
  child.stdin.on('error', () => {}).end(input);
  const ended = new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), ended]);
  return { code, stdout, stderr };
}

export function put(path, content = '', mode = 0o644) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
  return path;
}

/** A user of their own, whose home has a space, a quote and letters outside ASCII. It is removed after the test. */
export async function sandbox(t) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'tabduct-')));
  const userHome = join(dir, "Zoë O'Neil 李");
  mkdirSync(userHome);
  const home = join(userHome, '.tabduct');
  const port = await freePort();
  const env = {
    PATH: join(dir, 'path'),
    HOME: userHome,
    USERPROFILE: userHome,
    APPDATA: join(userHome, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(userHome, 'AppData', 'Local'),
    TABDUCT_HOME: home,
    TABDUCT_PORT: String(port),
    ...(process.platform === 'win32' && { PATH: join(process.env.SystemRoot, 'System32') }),
  };
  const browsers = [];
  t.after(async () => {
    await Promise.all(browsers.map((browser) => browser.quit()));
    await stopHub(home);
    rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
  });
  const registry = new Map();
  return {
    dir,
    userHome,
    home,
    port,
    env,
    registry,
    tabduct: (...args) => run(process.execPath, [CLI, ...args], { env }),
    /** Connects a stand-in for the extension through the real host. */
    browser(id = 'aa', hello = {}) {
      browsers.push(FakeBrowser.onHost(id, hostBundle(packageRoot), env));
      return browsers.at(-1).hello({ version: VERSION, ...hello });
    },
    /** Stands in for a machine of that system, with `registry` behind reg.exe. */
    machine: (system = thisMachine().system) => ({
      system,
      userHome,
      root: dir,
      env,
      reg([verb, key, ...rest]) {
        if (verb === 'add') return Boolean(registry.set(key, rest[rest.indexOf('/d') + 1]));
        return verb === 'delete' ? registry.delete(key) : registry.get(key) === rest[rest.indexOf('/f') + 1];
      },
    }),
  };
}
