import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FLAGS } from '../../extension/test/rig/browser.ts';
import { Desktop } from '../../extension/test/rig/desktop.ts';
import { findBrowser } from '../../hosts/node/src/setup/browsers.ts';
import { Browser } from '../../hosts/node/src/trial/browser.ts';
import type { Cdp } from '../../hosts/node/src/trial/cdp.ts';
import { Session } from '../../hosts/node/src/trial/session.ts';
import { until } from '../../hosts/node/src/trial/until.ts';

export interface PeerBrowser {
  cdp: Cdp;
  /** A temporary folder. */
  dir: string;
  /** Where a peer connects, on loopback. */
  port: string;
  close(): Promise<void>;
}

/** A headed browser like Tabduct's, on a display of its own so that no contender's window covers another's. */
export async function launchPeerBrowser(): Promise<PeerBrowser> {
  const dir = await mkdtemp(join(tmpdir(), 'bench-'));
  const desktop = await Desktop.start(dir);
  const userDataDir = join(dir, 'profile');
  const browser = await Browser.launch({
    executable: findBrowser() ?? 'chromium',
    userDataDir,
    headless: false,
    env: { ...desktop.env, TMPDIR: dir },
    flags: [...FLAGS, '--remote-debugging-port=0'],
  });
  const port = await until(
    async () => (await readFile(join(userDataDir, 'DevToolsActivePort'), 'utf8')).split('\n')[0],
  );
  const close = async (): Promise<void> => {
    await browser.close();
    await desktop.close();
    await rm(dir, { recursive: true, force: true, maxRetries: 10 });
  };
  return { cdp: browser.cdp, dir, port, close };
}

/** The referee: reads a page's own state over a connection that no contender knows of, and is never timed. */
export async function inPage<T>(cdp: Cdp, url: string, expression: string): Promise<T> {
  const { targetInfos } = await cdp.send('Target.getTargets');
  const target = targetInfos.find((each) => each.type === 'page' && each.url.startsWith(url));
  if (!target) throw new Error(`No tab is at ${url}.`);
  const session = await Session.attach(cdp, target.targetId);
  return session.evaluate<T>(expression).finally(() => session.detach());
}
