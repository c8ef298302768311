import { spawn } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { WireError } from '../../../../../protocol/wire/errors.ts';
import { methods } from '../../../../../protocol/wire/methods.ts';
import { streamPeer } from '../../../../../protocol/wire/stream.ts';
import { VERSION } from '../../state/version.ts';
import { appVersion, extensionDir, hostBundle, hubBundle, packageRoot } from '../app.ts';
import { BROWSERS, type Browser, installedBrowsers, sandboxedBrowsers } from '../browsers.ts';
import { launcherPath } from '../launcher.ts';
import { browserSlots, type ManifestSlot, manifestText, profileSlot } from '../manifests.ts';
import { installLaunchers, register, writeManifest } from '../register.ts';
import { readRegistration } from '../registration.ts';
import { type Finding, fail, ok, RUN_FIX, type Setting, skip, warn } from './finding.ts';

const LAUNCH_TIMEOUT_MS = 15_000;
const USE_NATIVE_PACKAGE = 'Install the browser from its .deb or .rpm package, then run `tabduct register`.';

export function checkBuild(): Finding {
  const rebuild = 'Run `npm run register` in the Tabduct folder, or install the package again.';
  const missing = missingFile(packageRoot);
  if (missing) return fail(`${missing} is missing.`, rebuild);
  const source = appVersion(packageRoot);
  return source === VERSION
    ? ok(`Tabduct ${VERSION}`)
    : fail(`The build is ${VERSION}, the source ${source}.`, rebuild);
}

function missingFile(app: string): string | undefined {
  return [hostBundle(app), hubBundle(app), join(extensionDir(app), 'dist', 'worker.js')].find(
    (path) => !existsSync(path),
  );
}

export function checkManifests(setting: Setting, browserConnected = false): Finding {
  const { home, machine } = setting;
  const record = readRegistration(home);
  const registered = BROWSERS.filter(({ id }) => record?.browsers.includes(id));
  // A deleted profile needs no manifest. The trial's counts only while it runs, or it would hide that nothing else has one.
  const counts = (dir: string): boolean => existsSync(dir) && (browserConnected || !dir.startsWith(home + sep));
  const profiles = record?.userDataDirs.filter(counts) ?? [];
  const installed = installedBrowsers(machine);
  if (registered.length + profiles.length === 0) {
    if (installed.length > 0)
      return fail('No browser is registered.', 'Run `tabduct register`.', () => register(setting));
    const sandboxed = sandboxedBrowsers(machine);
    if (sandboxed.length > 0)
      return fail(`Found only ${sandboxed.join(', ')}, which cannot launch a host.`, USE_NATIVE_PACKAGE);
    return fail('Found no Chromium-family browser.', 'Install one, or run `tabduct register --browser <name>`.');
  }
  const slotsOf = (browser: Browser): ManifestSlot[] => browserSlots(browser, home, machine);
  const slots = [...registered.flatMap(slotsOf), ...profiles.map(profileSlot)];
  const faults = new Set(slots.flatMap((slot) => slotFault(slot, setting) ?? []));
  if (faults.size > 0) {
    return fail([...faults].join(' '), RUN_FIX, () => {
      for (const slot of slots) writeManifest(slot, home, machine);
    });
  }
  const found = `Registered for ${[...registered.map(({ name }) => name), ...profiles].join(', ')}`;
  const left = installed.filter((browser) => slotsOf(browser).some((slot) => slotFault(slot, setting)));
  if (left.length === 0) return ok(found);
  return warn(
    `${found}, but not for ${left.map(({ name }) => name).join(', ')}.`,
    'Run `tabduct register` if you use it.',
  );
}

function slotFault({ file, key }: ManifestSlot, { home, machine }: Setting): string | undefined {
  if (!existsSync(file)) return `${file} is missing.`;
  // reg.exe compares for us: it prints in the console's code page, which garbles a path that is not ASCII.
  if (key && !machine.reg(['query', key, '/f', file, '/d', '/e'])) return `${key} does not name ${file}.`;
  try {
    const wanted = JSON.parse(manifestText(launcherPath(home, 'tabduct-host', machine.system)));
    const actual = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    const field = Object.keys(wanted).find((name) => !isDeepStrictEqual(actual[name], wanted[name]));
    return field && `${file} has the wrong "${field}".`;
  } catch {
    return `${file} cannot be read as JSON.`;
  }
}

export async function checkLauncher(setting: Setting): Promise<Finding> {
  const { home, machine } = setting;
  const record = readRegistration(home);
  const path = launcherPath(home, 'tabduct-host', machine.system);
  const mend = (): unknown => installLaunchers(setting);
  const command = launcherPath(home, 'tabduct', machine.system);
  const missing = [path, command].find((each) => !existsSync(each));
  if (missing || !record) return fail(`${missing ?? 'The record of the registration'} is missing.`, RUN_FIX, mend);
  if (missingFile(record.app)) {
    const reload = `${RUN_FIX} Then load the extension again from the folder that \`tabduct register\` prints.`;
    return fail(`The launcher runs Tabduct from ${record.app}, which has been moved or emptied.`, reload, mend);
  }
  if (machine.system !== 'windows' && !(statSync(command).mode & 0o100)) {
    return fail(`${command}, which clients run, is not executable.`, RUN_FIX, mend);
  }
  const fault = await launchFault(path, setting);
  if (fault) return fail(`${path} does not start the host: ${fault}`, RUN_FIX, mend);
  if (existsSync(record.node)) return ok('Starts the host');
  return warn(
    `The registered Node, ${record.node}, is gone. The launcher searches for another on each start.`,
    RUN_FIX,
    mend,
  );
}

/** Starts the host as a browser on the desktop does, without the shell's PATH, and waits for a frame. */
async function launchFault(path: string, { machine }: Setting): Promise<string | undefined> {
  const child =
    machine.system === 'windows'
      ? spawn('cmd', ['/d', '/c', 'call', path], { windowsHide: true })
      : spawn(path, { env: { HOME: machine.userHome, PATH: '/usr/bin:/bin' } });
  let complaint = '';
  child.stderr.on('data', (text) => {
    complaint += text;
  });
  child.on('error', ({ message }) => {
    complaint += message;
  });
  const ended = new Promise((resolve) => child.on('close', resolve));
  const peer = streamPeer(child.stdout, child.stdin, 'extension');
  const answered = await peer.request(methods.ping, {}, LAUNCH_TIMEOUT_MS).then(
    () => true,
    (error) => error instanceof WireError,
  );
  peer.close();
  child.kill();
  await ended;
  if (answered) return undefined;
  const lines = complaint.trim().split('\n');
  return (lines.find((line) => /error/i.test(line)) || lines[0] || (await peer.closed) || 'it gave no answer.').slice(
    0,
    300,
  );
}

export function checkSandbox({ machine }: Setting): Finding {
  if (machine.system !== 'linux') return skip('Linux only');
  const sandboxed = sandboxedBrowsers(machine);
  if (sandboxed.length === 0) return ok('No Snap or Flatpak browser');
  return warn(`${sandboxed.join(', ')} cannot launch a host from its sandbox.`, USE_NATIVE_PACKAGE);
}

export function checkModes({ home, machine }: Setting): Finding {
  if (machine.system === 'windows') return skip("On Windows the user's profile folder protects the state");
  if (!existsSync(home)) return ok('No state yet');
  const { uid } = statSync(home);
  if (uid !== process.getuid?.()) {
    return fail(
      `${home} belongs to another user.`,
      'Run Tabduct without sudo, and give that folder back with `chown -R`.',
    );
  }
  const inside = (dir: string): string[] =>
    existsSync(dir)
      ? readdirSync(dir, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? [join(dir, entry.name)] : []))
      : [];
  const modeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mode ?? 0;
  const open = [home, ...inside(home), ...inside(join(home, 'bin'))].filter((path) => modeOf(path) & 0o077);
  if (open.length === 0) return ok('The state is private to you');
  return fail(`Other users have access to ${open.join(', ')}.`, RUN_FIX, () => {
    for (const path of open) chmodSync(path, modeOf(path) & 0o700);
  });
}
