import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before } from 'node:test';
import { request } from 'undici';
import { RigClient } from '../../../../extension/test/rig/client.ts';
import { streamPeer } from '../../../../protocol/wire/stream.ts';
import { endpointAt } from '../../src/state/home.ts';
import { ensureHub, hubStatus, stopHub } from '../../src/state/hub-client.ts';
import { dial } from '../../src/state/socket.ts';
import { Tokens } from '../../src/state/tokens.ts';
import { freePort } from '../../src/trial/loopback.ts';
import { until } from '../../src/trial/until.ts';
import { FakeBrowser } from './fake-browser.ts';

export const dist = join(import.meta.dirname, '..', '..', 'dist');

/** A temporary state folder and a free port, for the built host and hub. No real browser takes part. */
export class Setting {
  browsers = [];
  clients = [];

  async setUp({ folder = 'state' } = {}) {
    this.dir = realpathSync(mkdtempSync(join(tmpdir(), 'tabduct-')));
    this.home = join(this.dir, folder);
    this.port = await freePort();
    this.endpoint = endpointAt(this.port);
    this.tokens = new Tokens(this.home);
    this.env = { ...process.env, HOME: this.dir, TABDUCT_HOME: this.home, TABDUCT_PORT: String(this.port) };
    return this;
  }

  async startHub() {
    const hub = await ensureHub({ home: this.home, port: this.port, script: join(dist, 'hub.cjs') });
    hub.close();
    return hub.status;
  }

  status() {
    return hubStatus(this.home);
  }

  /** A fake browser behind a real host, before its hello. */
  host(id, script = join(dist, 'host.cjs')) {
    return this.#track(FakeBrowser.onHost(id, script, this.env));
  }

  /** A fake browser on the hub's socket, before its hello. It saves a process where the host is not under test. */
  async socket(id) {
    const socket = await dial(this.home);
    return this.#track(new FakeBrowser(id, streamPeer(socket, socket, 'extension')));
  }

  async browser(id, hello) {
    return (await this.socket(id)).hello(hello);
  }

  async client({ era, name, agent = 'default' } = {}) {
    const { secret } = await this.tokens.ensure(agent);
    const client = await RigClient.connect({ endpoint: this.endpoint, token: secret, era, name });
    this.clients.push(client);
    return client;
  }

  /** A raw request. A header set to undefined is left out. */
  async post(body, { headers, path = '/mcp', method = 'POST' } = {}) {
    const response = await request(new URL(path, this.endpoint), {
      method,
      headers: {
        authorization: `Bearer ${(await this.tokens.get()).secret}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...headers,
      },
      body: body?.constructor === Object || Array.isArray(body) ? JSON.stringify(body) : body,
    });
    const raw = await response.body.text();
    const isJson = response.headers['content-type']?.includes('json');
    return { status: response.statusCode, headers: response.headers, raw, json: isJson ? JSON.parse(raw) : undefined };
  }

  async disconnect() {
    await Promise.all(this.clients.splice(0).map((client) => client.close()));
    await Promise.all(this.browsers.splice(0).map((browser) => browser.stop()));
    await until(async () => !(await this.status())?.instances.length, { what: 'the browsers to leave' });
  }

  async close() {
    await this.disconnect();
    await stopHub(this.home);
    await rm(this.dir, { recursive: true, force: true, maxRetries: 10 });
  }

  #track(browser) {
    this.browsers.push(browser);
    return browser;
  }
}

/** One running hub for all the tests of a file. */
export function useHub() {
  const setting = new Setting();
  before(async () => (await setting.setUp()).startHub());
  afterEach(() => setting.disconnect());
  after(() => setting.close());
  return setting;
}

/** A setting for one test, with no hub yet. */
export async function freshSetting(t, options) {
  const setting = await new Setting().setUp(options);
  t.after(() => setting.close());
  return setting;
}

export const toolCall = (name, args = {}, more = {}) => ({
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name, arguments: args, ...more },
});
