import { execFileSync } from 'node:child_process';
import { Session } from '../../../hosts/node/src/trial/session.ts';
import { until } from '../rig/index.ts';

export const needsPs = { skip: process.platform === 'win32' && 'finds processes with ps' };

/** Every process with its parent, resident megabytes and command. */
export function processes() {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,rss=,command='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((row) => row.trim().split(/\s+/))
    .map(([pid, parent, rss, ...command]) => ({
      pid: Number(pid),
      parent: Number(parent),
      megabytes: (rss * 1024) / 1e6,
      command: command.join(' '),
    }));
}

/** The host that one of the rig's browsers launched. */
export function hostOf(browser) {
  const { pid } = browser.chromium.process;
  return processes().find(({ parent, command }) => parent === pid && command.includes('host.cjs'));
}

/** Ends the extension's worker as Chrome would. Nothing here wakes it again. */
export async function killWorker(browser) {
  const { targetId } = browser.worker;
  await browser.worker.detach();
  await browser.cdp.send('Target.closeTarget', { targetId });
}

export async function reattachWorker(browser) {
  const isWorker = ({ type, url }) => type === 'service_worker' && url.endsWith('/dist/worker.js');
  const { targetId } = await until(async () =>
    (await browser.cdp.send('Target.getTargets')).targetInfos.find(isWorker),
  );
  browser.extension.worker = await Session.attach(browser.cdp, targetId);
}
