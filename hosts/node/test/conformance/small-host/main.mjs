// A second host, which follows protocol/PROTOCOL.md and reads its schemas. It shares no code with Tabduct's host or the
// runner, and uses no library. With --hub it has the hub profile and every capability. It is for tests only.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openEndpoint } from './endpoint.mjs';
import { fault, home, options } from './options.mjs';
import { serveBrowser, shutDown } from './session.mjs';

const socketPath =
  process.platform === 'win32'
    ? `\\\\.\\pipe\\small-host-${createHash('sha256').update(home).digest('hex')}`
    : join(home, 'socket');

async function serveAlone() {
  if (fault('logs to stdout')) console.log('Starting the host');
  await serveBrowser(process.stdin, process.stdout).closed;
  if (fault('never exits')) setInterval(() => {}, 1000);
  else if (fault('exits on open calls')) process.exit();
  else shutDown();
}

/** Of several that start together, the one that gets the port is the hub. */
async function serveAll() {
  if (!(await openEndpoint())) process.exit(1);
  const server = createServer((socket) => {
    serveBrowser(socket, socket).closed.then(() => fault('ends with a browser') && shutDown());
  });
  process.on('exit', () => server.close());
  setInterval(() => existsSync(home) || process.exit(), 200);
  server.listen(socketPath, () => process.send('listening'));
}

async function dial() {
  const socket = connect(socketPath);
  return once(socket, 'connect').then(
    () => socket,
    () => undefined,
  );
}

async function relay() {
  let socket = await dial();
  if (!socket) {
    const stdio = ['ignore', 'ignore', 'ignore', 'ipc'];
    const hub = spawn(process.execPath, [...process.argv.slice(1), '--serve'], { detached: true, stdio });
    await Promise.race([once(hub, 'message'), once(hub, 'exit')]);
    // The port may be held by a hub that is about to open its socket.
    for (let tries = 0; tries < 20 && !socket; tries++) socket = (await dial()) ?? (await sleep(50));
  }
  if (!socket) return serveAlone();
  socket.on('error', () => {}).on('close', () => process.stdout.write('', () => process.exit()));
  process.stdin.pipe(socket).pipe(process.stdout);
}

mkdirSync(home, { recursive: true, mode: fault('open state') ? 0o755 : 0o700 });
await (options.serve ? serveAll() : options.hub ? relay() : serveAlone());
