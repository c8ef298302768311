import { setTimeout as sleep } from 'node:timers/promises';

export interface UntilOptions {
  /** What is awaited, for the error. Left out: the condition's source. */
  what?: string;
  timeoutMs?: number;
  /** Errors of this class end the wait. */
  fatal?: new () => Error;
}

type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

function isTruthy<T>(value: T): value is Truthy<T> {
  return Boolean(value);
}

/** Polls until the condition gives something truthy, and returns that. A condition that throws does not hold yet. */
export async function until<T>(
  condition: () => T | Promise<T>,
  { what = String(condition), timeoutMs = 30_000, fatal }: UntilOptions = {},
): Promise<Truthy<T>> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 5; ; pause = Math.min(pause * 2, 100)) {
    let cause: unknown;
    try {
      const value: T = await condition();
      if (isTruthy(value)) return value;
    } catch (error) {
      if (fatal && error instanceof fatal) throw error;
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up after ${timeoutMs} ms waiting for ${what}`, { cause });
    await sleep(pause);
  }
}
