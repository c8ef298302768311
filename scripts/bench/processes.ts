import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/** Who does a contender's work. `own` is the product's programs outside the browser. */
export const PARTS = ['own', 'extension', 'page', 'browser'] as const;
export type Part = (typeof PARTS)[number];
export type Profile = Record<Part, number>;

const read = (pid: string, file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');

/** Leaves out those that end meanwhile. */
function fromEach<T>(names: string[], look: (name: string) => T[]): T[] {
  return names.flatMap((name) => {
    try {
      return look(name);
    } catch {
      return [];
    }
  });
}

function partOf(pid: string, dir: string): Part | undefined {
  const command = read(pid, 'cmdline');
  if (/^(node|agent-browser)/.test(basename(readlinkSync(`/proc/${pid}/exe`))))
    return read(pid, 'environ').includes(`HOME=${dir}`) ? 'own' : undefined;
  if (!command.includes(`--user-data-dir=${dir}`)) return undefined;
  if (command.includes('--extension-process')) return 'extension';
  return command.includes('--type=renderer') ? 'page' : 'browser';
}

/** Of the contender whose home and profile lie in `dir`. */
function fromProcesses<T>(dir: string, look: (pid: string, part: Part) => T[]): T[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return fromEach(pids, (pid) => {
    const part = partOf(pid, dir);
    return part ? look(pid, part) : [];
  });
}

export interface Memory {
  all: number;
  /** Tabduct's stdio bridge, which an HTTP client does not need. */
  bridge: number;
}

export function residentMegabytes(dir: string): Memory {
  const memory = { all: 0, bridge: 0 };
  fromProcesses(dir, (pid, part) => {
    const size = part === 'own' ? Number(/VmRSS:\s*(\d+)/.exec(read(pid, 'status'))?.[1]) / 1024 : 0;
    memory.all += size;
    if (read(pid, 'cmdline').endsWith('tabduct.js\0mcp\0')) memory.bridge += size;
    return [];
  });
  return memory;
}

function threadTimes(dir: string): { thread: string; part: Part; ms: number }[] {
  return fromProcesses(dir, (pid, part) =>
    fromEach(readdirSync(`/proc/${pid}/task`), (thread) => [
      { thread, part, ms: Number.parseInt(read(pid, `task/${thread}/schedstat`), 10) / 1e6 },
    ]),
  );
}

/** The function that it returns gives the processor milliseconds that each part has used since. */
export function startProfile(dir: string): () => Profile {
  const before = new Map(threadTimes(dir).map(({ thread, ms }) => [thread, ms]));
  return () => {
    const used = { own: 0, extension: 0, page: 0, browser: 0 };
    for (const { thread, part, ms } of threadTimes(dir)) used[part] += ms - (before.get(thread) ?? 0);
    return used;
  };
}

/** Longer than a frame, since a browser that has more to draw rests until the next one. */
const REST = { quietMs: 25, limitMs: 1000, everyMs: 2 };

/** Resolves once no other thread has run for a moment, so that no contender pays for what the last one left to do. */
export async function machineAtRest(): Promise<void> {
  const start = performance.now();
  for (let busyAt = start, now = start; now - busyAt < REST.quietMs && now - start < REST.limitMs; ) {
    await setTimeout(REST.everyMs);
    now = performance.now();
    const [, running] = / (\d+)\//.exec(readFileSync('/proc/loadavg', 'utf8')) ?? [];
    if (Number(running) > 1) busyAt = now;
  }
}
