import { execFile } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { promisify } from 'node:util';

interface Holder {
  name: string;
  pid: string;
}

const LISTENING = '0A';

/** Names the program that listens on a port. It asks the system, and sends the program nothing. */
export async function describePortHolder(port: number): Promise<string> {
  const finders: Record<string, typeof fromLsof> = { linux: fromProc, win32: fromNetstat };
  const find = finders[process.platform] ?? fromLsof;
  const holder = await find(port).catch(() => undefined);
  return holder
    ? `${holder.name} (process ${holder.pid})`
    : "a program that could not be named, perhaps another user's";
}

async function fromProc(port: number): Promise<Holder | undefined> {
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => '')),
  );
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  const sockets = tables
    .flatMap((table) => table.split('\n'))
    .map((row) => row.trim().split(/\s+/))
    .filter((columns) => columns[1]?.endsWith(suffix) && columns[3] === LISTENING)
    .map((columns) => `socket:[${columns[9]}]`);
  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name)).reverse()) {
    const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
    const targets = await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')));
    if (targets.some((target) => sockets.includes(target))) {
      return { pid, name: (await readFile(`/proc/${pid}/comm`, 'utf8')).trim() };
    }
  }
  return undefined;
}

async function fromLsof(port: number): Promise<Holder | undefined> {
  const output = await run('/usr/sbin/lsof', ['-nP', `-iTCP:${port}`, '-sTCP:LISTEN', '-Fpc']);
  const [, pid, name] = /^p(\d+)\nc(.+)$/m.exec(output) ?? [];
  return pid && name ? { pid, name } : undefined;
}

async function fromNetstat(port: number): Promise<Holder | undefined> {
  // The word for the state is translated. A listener is the row whose remote port is 0.
  const pid = new RegExp(`:${port}\\s+\\S+:0\\s.*\\s(\\d+)\\s*$`, 'm').exec(await run('netstat', ['-ano']))?.[1];
  if (!pid) return undefined;
  const name = /^"([^"]+)"/m.exec(await run('tasklist', ['/fi', `PID eq ${pid}`, '/fo', 'csv', '/nh']))?.[1];
  return name ? { pid, name } : undefined;
}

async function run(command: string, args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { timeout: 5000, windowsHide: true })).stdout;
}
