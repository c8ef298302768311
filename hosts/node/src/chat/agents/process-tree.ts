import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const GRACE_MS = 1000;
const POLL_MS = 10;
const run = promisify(execFile);

/** `group` spares descendants that have left the process group, such as a browser opened for a sign-in. */
export type Reach = 'group' | 'tree';

/** Ends a process that leads its own group, with what it started. They get a moment to end by themselves. */
export async function endTree(pid: number, reach: Reach): Promise<void> {
  if (process.platform === 'win32') {
    const args = ['/pid', String(pid), '/f', ...(reach === 'tree' ? ['/t'] : [])];
    await run('taskkill.exe', args, { windowsHide: true }).catch(() => {});
    return;
  }
  const groups = reach === 'tree' ? await groupsUnder(pid) : [pid];
  let alive = groups.filter((group) => signal(group, 'SIGTERM'));
  for (const until = Date.now() + GRACE_MS; alive.length > 0 && Date.now() < until; ) {
    await sleep(POLL_MS);
    alive = alive.filter((group) => signal(group, 0));
  }
  for (const group of alive) signal(group, 'SIGKILL');
}

/** Agents run shell commands in groups of their own, which a signal to the agent's group does not reach. */
async function groupsUnder(root: number): Promise<number[]> {
  const { stdout } = await run('ps', ['-A', '-o', 'pid=,ppid=,pgid=']).catch(() => ({ stdout: '' }));
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const members = new Set([root]);
  const groups = new Set([root]);
  // A Set's iterator also visits what is added on the way.
  for (const member of members) {
    for (const [pid, parent, group] of rows) {
      if (!pid || !group || (parent !== member && group !== member)) continue;
      members.add(pid);
      groups.add(group);
    }
  }
  return [...groups];
}

/** Whether the group still exists. */
function signal(group: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, name);
  } catch {
    return false;
  }
}
