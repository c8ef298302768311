import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export type System = 'linux' | 'macos' | 'windows';

/** What set-up reads from the computer. Tests pass another, to stand in for the other systems. */
export interface Machine {
  system: System;
  userHome: string;
  /** The top of the file system on Linux and macOS. */
  root: string;
  env: NodeJS.ProcessEnv;
  /** Runs Windows' reg.exe. Returns whether it succeeded. */
  reg(args: string[]): boolean;
}

const SYSTEMS: Partial<Record<NodeJS.Platform, System>> = { darwin: 'macos', win32: 'windows' };

export function thisMachine(): Machine {
  return {
    system: SYSTEMS[process.platform] ?? 'linux',
    userHome: homedir(),
    root: '/',
    env: process.env,
    reg(args: string[]): boolean {
      return spawnSync('reg.exe', args, { windowsHide: true }).status === 0;
    },
  };
}

/** Where desktop programs keep their settings. */
export function settingsDir({ system, userHome, env }: Machine): string {
  if (system === 'macos') return join(userHome, 'Library', 'Application Support');
  if (system === 'windows') return env.APPDATA || join(userHome, 'AppData', 'Roaming');
  return env.XDG_CONFIG_HOME || join(userHome, '.config');
}

export function findOnPath(command: string, { system, env }: Machine): string | undefined {
  const names = system === 'windows' ? [`${command}.exe`, `${command}.cmd`] : [command];
  return (env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .flatMap((dir) => names.map((name) => join(dir, name)))
    .find((path) => existsSync(path));
}
