import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { Cdp } from './cdp.ts';

export interface LaunchOptions {
  executable: string;
  userDataDir: string;
  headless: boolean;
  /** The native host inherits it. */
  env: NodeJS.ProcessEnv;
  flags?: string[];
  /** For a new profile. */
  preferences?: object;
}

const CLOSE_GRACE_MS = 10_000;
/** A browser that finds its profile open hands over to the running one, or when headless gives up. */
const PROFILE_IN_USE = [0, 21];

export class ProfileInUse extends Error {}

/** A Chromium-family browser on a profile of its own. It quits when the pipe to this process closes. */
export class Browser {
  private constructor(
    readonly process: ChildProcess,
    readonly cdp: Cdp,
    readonly exited: Promise<unknown>,
    readonly isNewProfile: boolean,
  ) {}

  static async launch(options: LaunchOptions): Promise<Browser> {
    const { executable, userDataDir, headless, env, flags = [] } = options;
    const isNewProfile = await seedProfile(options);
    const args = [
      `--user-data-dir=${userDataDir}`,
      '--remote-debugging-pipe',
      '--enable-unsafe-extension-debugging',
      '--no-first-run',
      '--no-default-browser-check',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--hide-crash-restore-bubble',
      // These two keep the profile out of the user's keyring.
      '--password-store=basic',
      '--use-mock-keychain',
      '--window-size=1280,900',
      ...(headless ? ['--headless'] : []),
      // Chromium refuses to run as root with its sandbox on.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ...flags,
      'about:blank',
    ];
    // In a process group of its own, the browser and its host do not get a terminal's Ctrl-C, and end in order.
    const detached = process.platform !== 'win32';
    // Whatever the profile, crash reports would go to the everyday browser's folder.
    const ownEnv = { ...env, BREAKPAD_DUMP_LOCATION: join(userDataDir, 'Crash Reports') };
    const child = spawn(executable, args, {
      env: ownEnv,
      detached,
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    });
    await once(child, 'spawn');
    const exited = once(child, 'exit');
    const [, , stderr, toBrowser, fromBrowser] = child.stdio;
    if (!(toBrowser instanceof Writable && fromBrowser instanceof Readable)) throw new Error('No pipe to the browser.');
    let lastWords = '';
    stderr?.setEncoding('utf8').on('data', (text: string) => {
      lastWords = (lastWords + text).slice(-1000);
    });
    // The browser's children inherit its pipes, and would keep this process alive.
    void exited.then(() => child.stdio.map((stream) => stream?.destroy()));

    const browser = new Browser(child, new Cdp(toBrowser, fromBrowser), exited, isNewProfile);
    try {
      await browser.cdp.send('Browser.getVersion');
    } catch (cause) {
      await browser.close();
      if (PROFILE_IN_USE.includes(child.exitCode ?? -1)) throw new ProfileInUse(`${userDataDir} is in use.`);
      throw new Error(`${executable} did not start. ${lastWords}`.trim(), { cause });
    }
    return browser;
  }

  async close(): Promise<void> {
    const timer = setTimeout(() => this.kill(), CLOSE_GRACE_MS);
    this.cdp.send('Browser.close').catch(() => {});
    await this.exited;
    clearTimeout(timer);
  }

  async kill(): Promise<void> {
    this.process.kill('SIGKILL');
    await this.exited;
  }
}

/** Without developer mode, an unpacked extension does not come back after `runtime.reload()`. */
async function seedProfile({ userDataDir, preferences }: LaunchOptions): Promise<boolean> {
  const profile = join(userDataDir, 'Default');
  const isNew = (await mkdir(profile, { recursive: true })) !== undefined;
  const seed = { ...preferences, extensions: { ui: { developer_mode: true } } };
  if (isNew) await writeFile(join(profile, 'Preferences'), JSON.stringify(seed));
  return isNew;
}
