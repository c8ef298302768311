import { once } from 'node:events';
import { connect, createServer, type Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '../check.ts';

const DIAL_MS = 1000;
const handedOut = new Set<number>();

export async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = server.address();
  expect(typeof address === 'object' && address, 'The server has no port.');
  return address.port;
}

/** Never the same one twice: the system may offer a port again while the host that got it is still starting. */
export async function unusedPort(): Promise<number> {
  const server = createServer();
  const port = await listen(server, 0).finally(() => once(server.close(), 'close'));
  if (handedOut.has(port)) return unusedPort();
  handedOut.add(port);
  return port;
}

/** A system with no route to the address lets the attempt time out. */
export async function isListening(port: number, host = '127.0.0.1'): Promise<boolean> {
  const socket = connect({ port, host, timeout: DIAL_MS });
  return new Promise<boolean>((resolve) => {
    socket.on('connect', () => resolve(true));
    for (const event of ['error', 'timeout']) socket.on(event, () => resolve(false));
  }).finally(() => socket.destroy());
}

export async function becomesFree(port: number, ms: number): Promise<boolean> {
  const deadline = Date.now() + ms;
  while (await isListening(port)) {
    if (Date.now() > deadline) return false;
    await sleep(20);
  }
  return true;
}
