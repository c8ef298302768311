import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const GRACE_MS = 1000;
const POLL_MS = 40;
const run = promisify(execFile);

/** `group` spares descendants that have left the process group, such as a browser opened for a sign-in. */
export type Reach = 'group' | 'tree';

/** Ends a process that leads its own group, with what it started. They get a moment to end by themselves. */
export async function endTree(pid: number, reach: Reach, seen: number[] = []): Promise<void> {
  if (process.platform === 'win32') {
    const args = ['/pid', String(pid), '/f', ...(reach === 'tree' ? ['/t'] : [])];
    await run('taskkill.exe', args, { windowsHide: true }).catch(() => {});
    return;
  }
  const groups = reach === 'tree' ? await groupsUnder(pid, seen) : [pid];
  let alive = groups.filter((group) => signal(group, 'SIGTERM'));
  for (const until = Date.now() + GRACE_MS; alive.length > 0 && Date.now() < until; ) {
    await sleep(POLL_MS);
    alive = alive.filter((group) => signal(group, 0));
    // Orphans that have ended still answer a signal until they are collected, which in a container may be never.
    const table = alive.length > 0 ? await processTable() : [];
    if (table.length > 0) alive = alive.filter((group) => table.some((row) => row.group === group && !row.ended));
  }
  for (const group of alive) signal(group, 'SIGKILL');
}

/**
 * Agents run shell commands in groups of their own, which a signal to the agent's group does not reach. Once the agent
 * has crashed nothing leads to them, so those `seen` a moment ago count too.
 */
export async function groupsUnder(root: number, seen: number[]): Promise<number[]> {
  const rows = await processTable();
  const groups = new Set([root, ...seen.filter((group) => rows.some((row) => row.group === group))]);
  const members = new Set(groups);
  // A Set's iterator also visits what is added on the way.
  for (const member of members) {
    for (const { pid, parent, group } of rows) {
      if (parent !== member && group !== member) continue;
      members.add(pid);
      groups.add(group);
    }
  }
  return [...groups];
}

/** Empty where there is no `ps`. */
async function processTable(): Promise<{ pid: number; parent: number; group: number; ended: boolean }[]> {
  const { stdout } = await run('ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat=']).catch(() => ({ stdout: '' }));
  // A signal to group 0 would reach this process's own, and one to group 1 every process of the user.
  const rows = [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S)/gm)].filter(([, , , group]) => Number(group) > 1);
  return rows.map(([, pid, parent, group, state]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    ended: state === 'Z',
  }));
}

/** Whether the group still exists. */
function signal(group: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, name);
  } catch {
    return false;
  }
}
