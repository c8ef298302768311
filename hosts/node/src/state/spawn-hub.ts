import { spawn } from 'node:child_process';
import { closeSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../../../../protocol/wire/json.ts';
import { hubLogPath } from './home.ts';
import type { HubBuild } from './hub-messages.ts';
import { Problem } from './problem.ts';

const START_TIMEOUT_MS = 20_000;
const MAX_LOG_BYTES = 1024 * 1024;
/** A hub's objects die young, and V8's default young generation would only take more memory. */
const NODE_FLAGS = ['--max-semi-space-size=4'];

/** Held while a hub is started, so that many hosts do not each start one. The port is what keeps it to one hub. */
export const startLockPath = (home: string): string => join(home, 'start.lock');

/** Starts a hub that outlives this process. Resolves when it, or another hub that got there first, listens. */
export function spawnHub(
  home: string,
  port: number,
  { node, script }: HubBuild,
  env: NodeJS.ProcessEnv = process.env,
): Promise<void> {
  const logPath = hubLogPath(home);
  const logSize = statSync(logPath, { throwIfNoEntry: false })?.size ?? 0;
  const log = openSync(logPath, logSize > MAX_LOG_BYTES ? 'w' : 'a', 0o600);
  const child = spawn(node, [...NODE_FLAGS, script], {
    cwd: home,
    env: { ...env, TABDUCT_HOME: home, TABDUCT_PORT: String(port) },
    stdio: ['ignore', log, log, 'ipc'],
    detached: true,
    windowsHide: true,
  });
  closeSync(log);
  let timer: NodeJS.Timeout;
  return new Promise<void>((resolve, reject) => {
    const fail = (cause: string): void => reject(new Problem(cause, `Read ${logPath}, then run \`tabduct doctor\`.`));
    timer = setTimeout(() => {
      child.kill();
      fail('The hub did not start in time.');
    }, START_TIMEOUT_MS);
    child.on('error', (error) => fail(`The hub could not be started: ${error.message}`));
    child.on('disconnect', () => fail('The hub ended while it was starting.'));
    child.on('message', (report) => {
      if (isRecord(report) && report.cause) reject(new Problem(String(report.cause), String(report.fix)));
      else resolve();
    });
  }).finally(() => {
    clearTimeout(timer);
    if (child.connected) child.disconnect();
    child.unref();
  });
}
