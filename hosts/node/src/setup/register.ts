import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import writeFile from 'write-file-atomic';
import { cliScript, extensionDir, hostBundle, installApp, packageRoot } from './app.ts';
import { BROWSERS, type Browser, browserById, installedBrowsers, sandboxedBrowsers } from './browsers.ts';
import { launcherPath, launcherText } from './launcher.ts';
import { type Machine, thisMachine } from './machine.ts';
import { browserSlots, type ManifestSlot, manifestText, profileSlot } from './manifests.ts';
import { preferredPort, type Registration, readRegistration, registrationPath } from './registration.ts';

export interface InstallOptions {
  /** Tabduct's home, which gets the launchers. */
  home: string;
  /** A port for the launchers to use when TABDUCT_PORT is not set. Default: this process's, else the one last registered. */
  port?: number;
  /** The script that the host's launcher runs in place of Tabduct's own host. */
  hostScript?: string;
  /** The package to register. Default: this one. */
  source?: string;
  machine?: Machine;
}

export interface RegisterOptions extends InstallOptions {
  /** One browser's id. Default: every browser found. */
  browser?: string;
  /** A profile folder given to the browser with --user-data-dir, in place of the everyday one. */
  userDataDir?: string;
}

export interface Registered {
  /** The names of the browsers, or the profile folder. */
  targets: string[];
  /** The folder for Load unpacked. */
  extension: string;
}

/** Writes the host's launcher, and the CLI's, which client configs name. */
export function installLaunchers(options: InstallOptions): Registration {
  const { home, source = packageRoot, machine = thisMachine() } = options;
  const before = readRegistration(home);
  const app = installApp(home, source);
  const port = options.port ?? preferredPort(home);
  const defaults = { TABDUCT_HOME: home, TABDUCT_PORT: String(port) };
  mkdirSync(join(home, 'bin'), { recursive: true, mode: 0o700 });
  const write = (name: 'tabduct' | 'tabduct-host', script: string): void => {
    const text = launcherText({ node: process.execPath, script, defaults }, machine.system);
    writeFile.sync(launcherPath(home, name, machine.system), text, { mode: 0o700 });
  };
  write('tabduct-host', options.hostScript ?? hostBundle(app));
  write('tabduct', cliScript(app));
  return save(home, { version: 1, browsers: [], userDataDirs: [], ...before, app, node: process.execPath, port });
}

/** Leaves working launchers alone, so that a client and the browser go on running the same copy. */
export function ensureLaunchers(options: InstallOptions): void {
  const { home, machine = thisMachine() } = options;
  const app = readRegistration(home)?.app;
  const working = app && existsSync(cliScript(app)) && existsSync(launcherPath(home, 'tabduct', machine.system));
  if (!working) installLaunchers(options);
}

export function register(options: RegisterOptions): Registered {
  const { home, machine = thisMachine() } = options;
  if (options.browser) browserById(options.browser, machine);
  // On Windows a browser reads the registry whatever its profile folder is.
  const dir = options.userDataDir && machine.system !== 'windows' ? resolve(options.userDataDir) : undefined;
  const browsers = dir ? [] : chooseBrowsers(options.browser, machine);
  const record = installLaunchers(options);
  save(home, {
    ...record,
    browsers: [...new Set([...record.browsers, ...browsers.map(({ id }) => id)])],
    userDataDirs: [...new Set([...record.userDataDirs, ...(dir ? [dir] : [])])],
  });
  const slots = dir ? [profileSlot(dir)] : browsers.flatMap((browser) => browserSlots(browser, home, machine));
  for (const slot of slots) writeManifest(slot, home, machine);
  return { targets: dir ? [dir] : browsers.map(({ name }) => name), extension: extensionDir(record.app) };
}

export function writeManifest({ file, key }: ManifestSlot, home: string, machine: Machine): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFile.sync(file, manifestText(launcherPath(home, 'tabduct-host', machine.system)), { mode: 0o600 });
  if (key && !machine.reg(['add', key, '/ve', '/t', 'REG_SZ', '/d', file, '/f'])) {
    throw new Error(`reg.exe could not write ${key}. Ask your administrator whether a policy blocks registry tools.`);
  }
}

/** Removes host manifests, and returns the files and keys that it removed. Tokens and the audit log stay. */
export function unregister({ home, browser, userDataDir, machine = thisMachine() }: RegisterOptions): string[] {
  const record = readRegistration(home);
  const everything = !browser && !userDataDir;
  const dirs = everything ? (record?.userDataDirs ?? []) : userDataDir ? [resolve(userDataDir)] : [];
  const browsers = everything ? BROWSERS : browser && !userDataDir ? [browserById(browser, machine)] : [];
  const removed: string[] = [];
  const slots = [...dirs.map(profileSlot), ...browsers.flatMap((each) => browserSlots(each, home, machine))];
  for (const { file, key } of slots) {
    if (key && machine.reg(['delete', key, '/f'])) removed.push(key);
    // On Windows every key names the same file.
    if ((everything || !key) && existsSync(file)) {
      rmSync(file);
      removed.push(file);
    }
  }
  if (record) {
    const placeOf = ({ file, key }: ManifestSlot): string => key ?? file;
    const gone = slots.map(placeOf);
    // Browsers that share a place go together, or `doctor --fix` would bring it back.
    const left = BROWSERS.filter(
      (each) => !browserSlots(each, home, machine).some((slot) => gone.includes(placeOf(slot))),
    );
    save(home, {
      ...record,
      browsers: record.browsers.filter((id) => left.some((each) => each.id === id)),
      userDataDirs: record.userDataDirs.filter((dir) => !dirs.includes(dir)),
    });
  }
  return removed;
}

function chooseBrowsers(id: string | undefined, machine: Machine): Browser[] {
  const browsers = id ? [browserById(id, machine)] : installedBrowsers(machine);
  if (browsers.length > 0) return browsers;
  const sandboxed = sandboxedBrowsers(machine);
  throw new Error(
    sandboxed.length > 0
      ? `Found only ${sandboxed.join(', ')}, whose sandbox keeps it from launching Tabduct. Install the browser from its .deb or .rpm package.`
      : 'Found no Chromium-family browser. Install one, or name yours with --browser or --user-data-dir.',
  );
}

function save(home: string, record: Registration): Registration {
  writeFile.sync(registrationPath(home), `${JSON.stringify(record, null, 2)}\n`, { mode: 0o600 });
  return record;
}
