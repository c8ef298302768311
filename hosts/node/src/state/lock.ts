import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCode } from './problem.ts';

export const POLL_MS = 15;
/** Longer than any holder needs. It covers a process id that has been reused. */
const STALE_MS = 30_000;
/** A holder writes its id right after it creates the file. */
const UNSIGNED_MS = 1000;

/** Returns the way to release the lock, or undefined while a live process holds it. */
export function tryLock(path: string): (() => void) | undefined {
  const release = (): void => rmSync(path, { force: true });
  try {
    writeFileSync(path, String(process.pid), { flag: 'wx', mode: 0o600 });
    return release;
  } catch (error) {
    // A full disk has no room for the id, and must not keep the hub from starting.
    if (systemCode(error) === 'ENOSPC') return release;
    if (systemCode(error) !== 'EEXIST') throw error;
    if (isAbandoned(path)) release();
    return undefined;
  }
}

export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  for (; ; await sleep(POLL_MS)) {
    const release = tryLock(path);
    if (!release) continue;
    try {
      return await work();
    } finally {
      release();
    }
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function isAbandoned(path: string): boolean {
  try {
    const holder = readFileSync(path, 'utf8');
    const age = Date.now() - statSync(path).mtimeMs;
    if (!holder) return age > UNSIGNED_MS;
    // The holder may have released the lock and exited, and another taken it, since the first read.
    return age > STALE_MS || (!isRunning(Number(holder)) && readFileSync(path, 'utf8') === holder);
  } catch {
    return false;
  }
}
