import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { Problem } from './problem.ts';

/** macOS allows 103 bytes and Linux 107. Node cuts a longer path short without a word. */
const MAX_PATH_BYTES = 100;

/** Where the hub of a state folder meets its hosts and the CLI. */
export function socketPath(home: string): string {
  const digest = (path: string): string => createHash('sha256').update(path).digest('hex').slice(0, 24);
  // On Windows, paths that differ only in case are one folder.
  if (process.platform === 'win32') return `\\\\.\\pipe\\tabduct-${digest(home.toLowerCase())}`;
  const path = join(home, 'hub.sock');
  return Buffer.byteLength(path) <= MAX_PATH_BYTES ? path : join(shortPrivateFolder(), `${digest(home)}.sock`);
}

/** Undefined when no hub listens. */
export function dial(home: string): Promise<Socket | undefined> {
  const path = socketPath(home);
  return new Promise((resolve) => {
    const socket = connect(path, () => resolve(socket)).on('error', () => resolve(undefined));
  });
}

/** Not under TMPDIR, which a browser and a shell may see differently. */
function shortPrivateFolder(): string {
  const uid = process.getuid?.();
  const folder = `/tmp/tabduct-${uid}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (stats.isDirectory() && stats.uid === uid && (stats.mode & 0o077) === 0) return folder;
  throw new Problem(`${folder} is not private to you.`, 'Remove it, or set TABDUCT_HOME to a shorter path.');
}
