import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import { endTree, groupsUnder, type Reach } from './process-tree.ts';

/** Often enough that the number of a group that has ended is forgotten before the system gives it out again. */
const TRACE_MS = 2000;

const running = new Map<number, { reach: Reach; seen: number[]; end(): Promise<void> }>();
let keeper: ChildProcess | undefined;

/** Takes charge of an agent's process. The result ends it with all that it started; so does the end of this process. */
export function adopt(pid: number, reach: Reach): () => Promise<void> {
  let ending: Promise<void> | undefined;
  const end = (): Promise<void> => {
    clearInterval(tracing);
    ending ??= endTree(pid, reach, entry.seen).then(() => {
      running.delete(pid);
      tellKeeper();
    });
    return ending;
  };
  const entry = { reach, seen: [pid], end };
  const trace = async (): Promise<void> => {
    entry.seen = await groupsUnder(pid, entry.seen);
    if (!ending) tellKeeper();
  };
  const tracing = reach === 'tree' && process.platform !== 'win32' ? setInterval(trace, TRACE_MS) : undefined;
  running.set(pid, entry);
  tellKeeper();
  return end;
}

export async function endAllProcesses(): Promise<void> {
  await Promise.all([...running.values()].map(({ end }) => end()));
}

/** The keeper acts when its input ends, which it does even if this process is killed. It lives while any agent does. */
function tellKeeper(): void {
  keeper ??= startKeeper();
  keeper.stdin?.write(`${JSON.stringify([...running].map(([pid, { reach, seen }]) => [pid, reach, seen]))}\n`);
  if (running.size > 0) return;
  keeper.stdin?.end();
  keeper = undefined;
}

function startKeeper(): ChildProcess {
  const child = spawn(process.execPath, [join(import.meta.dirname, 'chat-keeper.cjs')], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  const forget = (): void => {
    if (keeper === child) keeper = undefined;
  };
  child.on('error', forget).on('exit', forget).stdin.on('error', forget);
  return child;
}
