import { once } from 'node:events';
import { chmodSync, rmSync, statSync } from 'node:fs';
import type { Server } from 'node:net';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { Problem, systemCode } from '../state/problem.ts';
import { socketPath } from '../state/socket.ts';
import { describePortHolder } from './port-holder.ts';

export async function listenOnPort(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const elsewhere = 'move Tabduct: set TABDUCT_PORT to a free port and run `tabduct register`';
    if (systemCode(error) !== 'EADDRINUSE') {
      throw new Problem(`Port ${port} cannot be opened: ${messageOf(error)}`, `Check your firewall, or ${elsewhere}.`);
    }
    throw new Problem(
      `Port ${port} is held by ${await describePortHolder(port)}.`,
      `End that program, or ${elsewhere}.`,
    );
  }
}

/**
 * For the process that holds the port, so a socket file that is there already was left by a hub that died.
 * Returns a check that the socket can still be reached, which fails once the state folder is deleted.
 */
export async function listenOnSocket(server: Server, home: string): Promise<() => boolean> {
  const path = socketPath(home);
  const isFile = process.platform !== 'win32';
  if (isFile) rmSync(path, { force: true });
  await once(server.listen(path), 'listening');
  if (isFile) chmodSync(path, 0o600);
  const inode = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.ino;
  const watched = isFile ? [home, path] : [home];
  const inodes = watched.map(inode);
  return () => watched.every((file, index) => inode(file) === inodes[index]);
}
