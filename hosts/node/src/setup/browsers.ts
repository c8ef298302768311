import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath, type Machine, settingsDir, thisMachine } from './machine.ts';

export interface Browser {
  id: string;
  name: string;
  /** `dirs` are the data folders in which the browser looks for a host manifest. */
  linux?: { commands: string[]; dirs: string[]; flatpak: string; snap?: string };
  macos?: { app: string; dirs: string[] };
  /** `keys` are below HKCU\Software. */
  windows?: { program: string; keys: string[] };
}

const CHROME = { linux: 'google-chrome', macos: 'Google/Chrome', windows: 'Google\\Chrome' };

/** Chromium comes first: it is the one that is sure to load an unpacked extension from the command line. */
export const BROWSERS: Browser[] = [
  {
    id: 'chromium',
    name: 'Chromium',
    linux: {
      commands: ['chromium', 'chromium-browser'],
      dirs: ['chromium'],
      flatpak: 'org.chromium.Chromium',
      snap: 'chromium',
    },
    macos: { app: 'Chromium', dirs: ['Chromium'] },
    windows: { program: 'Chromium/Application/chrome.exe', keys: ['Chromium'] },
  },
  {
    id: 'chrome',
    name: 'Chrome',
    linux: { commands: ['google-chrome', 'google-chrome-stable'], dirs: [CHROME.linux], flatpak: 'com.google.Chrome' },
    macos: { app: 'Google Chrome', dirs: [CHROME.macos] },
    windows: { program: 'Google/Chrome/Application/chrome.exe', keys: [CHROME.windows] },
  },
  {
    id: 'edge',
    name: 'Edge',
    linux: {
      commands: ['microsoft-edge', 'microsoft-edge-stable'],
      dirs: ['microsoft-edge'],
      flatpak: 'com.microsoft.Edge',
    },
    macos: { app: 'Microsoft Edge', dirs: ['Microsoft Edge'] },
    windows: { program: 'Microsoft/Edge/Application/msedge.exe', keys: ['Microsoft\\Edge'] },
  },
  {
    id: 'brave',
    name: 'Brave',
    linux: {
      commands: ['brave-browser', 'brave'],
      dirs: ['BraveSoftware/Brave-Browser'],
      flatpak: 'com.brave.Browser',
      snap: 'brave',
    },
    macos: { app: 'Brave Browser', dirs: ['BraveSoftware/Brave-Browser', CHROME.macos] },
    windows: { program: 'BraveSoftware/Brave-Browser/Application/brave.exe', keys: [CHROME.windows] },
  },
  {
    id: 'vivaldi',
    name: 'Vivaldi',
    linux: {
      commands: ['vivaldi', 'vivaldi-stable'],
      dirs: ['vivaldi'],
      flatpak: 'com.vivaldi.Vivaldi',
      snap: 'vivaldi',
    },
    macos: { app: 'Vivaldi', dirs: ['Vivaldi'] },
    windows: { program: 'Vivaldi/Application/vivaldi.exe', keys: [CHROME.windows] },
  },
  {
    id: 'opera',
    name: 'Opera',
    linux: { commands: ['opera'], dirs: [CHROME.linux], flatpak: 'com.opera.Opera', snap: 'opera' },
    macos: { app: 'Opera', dirs: [CHROME.macos] },
    windows: { program: 'Programs/Opera/opera.exe', keys: [CHROME.windows] },
  },
  {
    id: 'arc',
    name: 'Arc',
    macos: { app: 'Arc', dirs: ['Arc/User Data'] },
    windows: { program: 'Microsoft/WindowsApps/Arc.exe', keys: [CHROME.windows] },
  },
];

/** The browser that `npm start` and the tests open: TABDUCT_BROWSER, else the first on this machine. */
export function findBrowser(machine: Machine = thisMachine()): string | undefined {
  const chosen = machine.env.TABDUCT_BROWSER;
  if (!chosen) return BROWSERS.map((browser) => findProgram(browser, machine)).find(Boolean);
  const path = existsSync(chosen) ? chosen : findOnPath(chosen, machine);
  if (!path) throw new Error(`TABDUCT_BROWSER names ${chosen}, which does not exist. Set it to a browser's path.`);
  return path;
}

export function browserById(id: string, { system }: Machine): Browser {
  const known = BROWSERS.filter((browser) => browser[system]);
  const browser = known.find((each) => each.id === id.toLowerCase());
  if (browser) return browser;
  throw new Error(`"${id}" is not a browser that Tabduct knows here. Use ${known.map((each) => each.id).join(', ')}.`);
}

/** Browsers that can launch a host: found by their program, or by their profile when they are installed elsewhere. */
export function installedBrowsers(machine: Machine): Browser[] {
  return BROWSERS.filter((browser) => findProgram(browser, machine) || hasProfile(browser, machine));
}

/** Names such as "Chromium (Snap)". Their sandbox generally keeps them from launching a host. */
export function sandboxedBrowsers(machine: Machine): string[] {
  if (machine.system !== 'linux') return [];
  const flatpaks = [join(machine.root, 'var/lib/flatpak/app'), join(machine.userHome, '.local/share/flatpak/app')];
  return BROWSERS.flatMap((browser) => [
    ...(isSnap(browser, machine) ? [`${browser.name} (Snap)`] : []),
    ...(flatpaks.some((dir) => browser.linux && existsSync(join(dir, browser.linux.flatpak)))
      ? [`${browser.name} (Flatpak)`]
      : []),
  ]);
}

/** The data folders in which the browser looks for a host manifest. None on Windows, which uses the registry. */
export function dataDirs(browser: Browser, machine: Machine): string[] {
  if (machine.system === 'windows') return [];
  return (browser[machine.system]?.dirs ?? []).map((dir) => join(settingsDir(machine), dir));
}

function hasProfile(browser: Browser, machine: Machine): boolean {
  // Opera's only listed folder is Chrome's, which says nothing about Opera.
  const [own] = browser.id === 'opera' ? [] : dataDirs(browser, machine);
  return own !== undefined && existsSync(join(own, 'Local State'));
}

function isSnap({ linux }: Browser, { root }: Machine): boolean {
  return linux?.snap !== undefined && existsSync(join(root, 'snap', linux.snap));
}

function findProgram(browser: Browser, machine: Machine): string | undefined {
  const { system, env, root, userHome } = machine;
  const { linux, macos, windows } = browser;
  if (system === 'macos' && macos) {
    return [root, userHome]
      .map((dir) => join(dir, 'Applications', `${macos.app}.app`, 'Contents', 'MacOS', macos.app))
      .find((path) => existsSync(path));
  }
  if (system === 'windows' && windows) {
    return [env.LOCALAPPDATA, env.ProgramFiles, env['ProgramFiles(x86)']]
      .flatMap((dir) => (dir ? [join(dir, windows.program)] : []))
      .find((path) => existsSync(path));
  }
  if (system !== 'linux' || !linux) return undefined;
  // A snap's command is a link to the snap program, and Ubuntu's chromium-browser is a script that starts the snap.
  const startsSnap = (path: string): boolean =>
    realpathSync(path).endsWith('/snap') || (path.endsWith('/chromium-browser') && isSnap(browser, machine));
  return linux.commands.map((command) => findOnPath(command, machine)).find((path) => path && !startsSnap(path));
}
