import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before } from 'node:test';
import { extensionDir, packageRoot } from '../../../hosts/node/src/setup/app.ts';
import { findBrowser } from '../../../hosts/node/src/setup/browsers.ts';
import { register } from '../../../hosts/node/src/setup/register.ts';
import { stopHub } from '../../../hosts/node/src/state/hub-client.ts';
import { Tokens } from '../../../hosts/node/src/state/tokens.ts';
import { freePort } from '../../../hosts/node/src/trial/loopback.ts';
import { RigBrowser } from './browser.ts';
import { RigClient } from './client.ts';
import { Desktop } from './desktop.ts';
import { Site } from './site.ts';

export { refIn } from '../../../hosts/node/src/trial/agent.ts';
export { until } from '../../../hosts/node/src/trial/until.ts';
export { needsLinux } from './desktop.ts';

export interface BrowserOptions {
  /** Default true: press Start in the popup. */
  start?: boolean;
  flags?: string[];
  deviceScale?: number;
  /** Added to the browser's environment, which the host inherits. */
  env?: Record<string, string>;
  /** A Node script to launch in place of Tabduct's host. */
  hostScript?: string;
  /** Default true: register the host for the profile. */
  register?: boolean;
  userDataDir?: string;
  extensionDir?: string;
}

export interface RigOptions extends BrowserOptions {
  /** Runs on a display of its own with a window manager, `rig.desktop`. Linux only. */
  headed?: boolean;
  /** TABDUCT_HOME and TABDUCT_PORT. Default: a temporary folder and a free port. */
  home?: string;
  port?: number;
  /** The extension's settings that each test starts with, where they differ from the defaults. */
  settings?: object;
  /** Default true: `useRig` resets every browser after each test. */
  reset?: boolean;
}

/** The whole chain on loopback: MCP client, hub, host, extension and sites. It is also its own first browser. */
class Rig extends RigBrowser {
  browsers = [];
  #clients = [];
  #defaultClient;

  constructor(options: RigOptions) {
    super();
    this.rig = this;
    this.options = options;
  }

  async setUp() {
    const { headed, home, port } = this.options;
    /** A temporary folder that tests may use too. */
    this.dir = realpathSync(mkdtempSync(join(tmpdir(), 'tabduct-')));
    this.downloads = join(this.dir, 'Downloads');
    mkdirSync(this.downloads);
    this.home = home ?? join(this.dir, 'state');
    this.site = await Site.start();
    this.port = port ?? (await freePort());
    this.endpoint = `http://127.0.0.1:${this.port}/mcp`;
    if (headed) this.desktop = await Desktop.start(this.dir);
    const inherited = Object.entries(process.env).filter(([name]) => !/^(XDG_|NODE_|DBUS_|WAYLAND_)/.test(name));
    /** The environment for a `tabduct` command that should reach this rig's hub. */
    this.env = {
      ...Object.fromEntries(inherited),
      ...(process.platform === 'linux' && { HOME: this.dir, TMPDIR: this.dir, LANGUAGE: 'en_US' }),
      ...this.desktop?.env,
      TABDUCT_HOME: this.home,
      TABDUCT_PORT: String(this.port),
    };
    await this.#launch(this, this.options);
  }

  /** Another profile on the same hub, with the browser methods of the rig: open, openShared, popup, quit… */
  addBrowser(options: BrowserOptions = {}) {
    return this.#launch(new RigBrowser(this), options);
  }

  /** A new client. `agent` names a token, minted if need be; the default is the popup's token. */
  async client({ era, name, agent, token, tools } = {}) {
    const secret = token ?? (agent ? (await this.agent(agent)).secret : this.token);
    const endpoint = this.endpoint + (tools ? `?tools=${tools}` : '');
    const client = await RigClient.connect({ endpoint, token: secret, era, name });
    this.#clients.push(client);
    return client;
  }

  /** Resolves with `{id, name, secret}`. */
  agent(name) {
    return new Tokens(this.home).ensure(name);
  }

  async call(tool, args, options) {
    return (await this.#client()).call(tool, args, options);
  }

  async ok(tool, args, options) {
    return (await this.#client()).ok(tool, args, options);
  }

  async resetAll() {
    await this.#closeClients();
    for (const browser of this.browsers.filter(({ running }) => running)) await browser.reset();
  }

  async close() {
    try {
      await this.#closeClients();
      // A connected browser would start a new hub at once, so the browsers go first.
      await Promise.all(this.browsers.map((browser) => browser.quit()));
      await stopHub(this.home);
    } finally {
      this.site?.close();
      await this.desktop?.close();
      await rm(this.dir, { recursive: true, force: true, maxRetries: 10 });
    }
  }

  #client() {
    this.#defaultClient ??= this.client();
    return this.#defaultClient;
  }

  async #closeClients() {
    this.#defaultClient = undefined;
    await Promise.all(this.#clients.splice(0).map((client) => client.close()));
  }

  async #launch(browser, options: BrowserOptions) {
    const { flags = [], deviceScale, hostScript } = options;
    const executable = findBrowser();
    if (!executable) throw new Error('No browser was found. Install Chromium, or set TABDUCT_BROWSER to its path.');
    const userDataDir = options.userDataDir ?? join(this.dir, `profile-${this.browsers.length}`);
    mkdirSync(userDataDir, { recursive: true });
    if (options.register !== false) register({ home: this.home, port: this.port, userDataDir, hostScript });
    this.browsers.push(browser);
    await browser.launch({
      executable,
      userDataDir,
      headless: !this.desktop,
      env: { ...this.env, ...options.env },
      preferences: { download: { default_directory: this.downloads } },
      flags: deviceScale ? [...flags, `--force-device-scale-factor=${deviceScale}`] : flags,
      extensionDir: options.extensionDir ?? extensionDir(packageRoot),
    });
    if (options.start === false) return browser;
    await browser.start();
    await browser.reset();
    return browser;
  }
}

/** For scripts. End with `rig.close()`. */
export async function startRig(options: RigOptions = {}) {
  const rig = new Rig(options);
  try {
    await rig.setUp();
  } catch (error) {
    await rig.close();
    throw error;
  }
  return rig;
}

/** One browser for all the tests of a file or `describe`. The rig is ready inside tests and later hooks. */
export function useRig(options: RigOptions = {}) {
  const rig = new Rig(options);
  before(() => rig.setUp());
  if (options.reset !== false) afterEach(() => rig.resetAll());
  after(() => rig.close());
  return rig;
}
