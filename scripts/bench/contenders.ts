import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { startRig } from '../../extension/test/rig/index.ts';
import { requestInitFor } from '../../hosts/node/src/trial/agent.ts';
import type { Cdp } from '../../hosts/node/src/trial/cdp.ts';
import { root } from '../build/paths.ts';
import { agentBrowser } from './drivers/agent-browser.ts';
import { devtools } from './drivers/devtools.ts';
import type { Driver } from './drivers/driver.ts';
import { floor } from './drivers/floor.ts';
import { playwright } from './drivers/playwright.ts';
import { tabduct } from './drivers/tabduct.ts';
import { benchDir } from './install.ts';
import { type Connection, connect, Meter } from './meter.ts';
import { launchPeerBrowser } from './stage.ts';

export const CLI: string = join(root, 'hosts', 'node', 'bin', 'tabduct.js');
const MAX_REPLY = 2 ** 28;

export interface Contender extends Connection {
  name: string;
  driver: Driver;
  cdp: Cdp;
  /** Holds its home and its browser's profile, by which its processes are known. */
  dir: string;
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

export function overHttp(rig: Rig): Promise<Connection> {
  return connect(new StreamableHTTPClientTransport(new URL(rig.endpoint), { requestInit: requestInitFor(rig.token) }));
}

/** As `tabduct connect` sets clients up. */
export function overStdio(rig: Rig): Promise<Connection> {
  return connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], env: rig.env, maxBufferSize: MAX_REPLY }),
  );
}

/** The whole chain with one shared tab. The gate judges every step; at the level full no card stops the clock. */
export async function startTabduct(
  name: string,
  url: string,
  withDevtools: boolean,
): Promise<Contender & { rig: Rig }> {
  const rig = await startRig({
    headed: true,
    flags: withDevtools ? ['--enable-features=WebMCP'] : [],
    settings: { defaultLevel: 'full', devtools: withDevtools },
  });
  const { tabId } = await rig.openShared(url);
  const connection = await overStdio(rig);
  return {
    ...connection,
    name,
    rig,
    driver: tabduct(connection.meter, tabId, { trusted: withDevtools }),
    cdp: rig.cdp,
    dir: rig.dir,
    close: () => connection.close().finally(() => rig.close()),
  };
}

export async function startFloor(name: string): Promise<Contender> {
  const { dir, cdp, close } = await launchPeerBrowser();
  const meter = new Meter(() => Promise.reject(new Error('The floor has no tools.')));
  return { name, meter, catalogTokens: 0, driver: await floor(meter, cdp), cdp, dir, close };
}

interface Peer {
  name: string;
  command: string;
  args(endpoint: string): string[];
  tuning: string[];
  driver(meter: Meter, tuned: boolean): Driver;
  /** A tool that ends the peer's background process. */
  farewell?: string;
}

export const PEERS: Peer[] = [
  {
    name: 'Playwright',
    command: 'playwright-mcp',
    args: (endpoint) => ['--cdp-endpoint', endpoint],
    tuning: ['--timeout-settle', '0', '--snapshot-mode', 'none', '--codegen', 'none', '--no-webmcp'],
    driver: playwright,
  },
  {
    name: 'DevTools',
    command: 'chrome-devtools-mcp',
    args: (endpoint) => ['--browserUrl', endpoint, '--no-usage-statistics', '--no-performance-crux'],
    tuning: [
      '--no-source-maps',
      '--no-devtools-comments',
      '--no-page-id-routing',
      ...['emulation', 'performance', 'memory', 'network'].map((tools) => `--no-category-${tools}`),
    ],
    driver: devtools,
  },
  {
    name: 'agent-browser',
    command: 'agent-browser',
    args: () => ['mcp'],
    tuning: ['--tools', 'core,debug'],
    driver: agentBrowser,
    farewell: 'agent_browser_close',
  },
];

export async function startPeer(peer: Peer, tuned: boolean): Promise<Contender> {
  const browser = await launchPeerBrowser();
  const { dir } = browser;
  const env = {
    PATH: process.env.PATH ?? '',
    HOME: dir,
    TMPDIR: dir,
    CI: '1',
    DO_NOT_TRACK: '1',
    CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
    AGENT_BROWSER_CDP: browser.port,
  };
  const command = join(benchDir, 'node_modules', '.bin', peer.command);
  const args = [...peer.args(`http://127.0.0.1:${browser.port}`), ...(tuned ? peer.tuning : [])];
  const connection = await connect(
    new StdioClientTransport({ command, args, env, cwd: dir, stderr: 'ignore', maxBufferSize: MAX_REPLY }),
  );
  return {
    ...connection,
    name: tuned ? `${peer.name} tuned` : peer.name,
    driver: peer.driver(connection.meter, tuned),
    cdp: browser.cdp,
    dir,
    async close(): Promise<void> {
      if (peer.farewell) await connection.meter.call(peer.farewell).catch(console.error);
      await connection.close();
      await browser.close();
    },
  };
}
