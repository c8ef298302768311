import { setTimeout as sleep } from 'node:timers/promises';
import { ModelFailure } from './failure.ts';

const FIRST_WAIT_MS = 500;

export interface Patience {
  attempts: number;
  /** A provider that asks for a longer wait is not tried again. */
  longestWaitMs: number;
  signal: AbortSignal;
  /** Wraps each wait, to show it. */
  during?(wait: Promise<void>, failure: ModelFailure, ms: number): Promise<void>;
}

/** Repeats a request that failed for a passing reason. */
export async function withRetries<T>(request: () => Promise<T>, patience: Patience): Promise<T> {
  const { attempts, longestWaitMs, signal, during } = patience;
  for (let attempt = 1; ; attempt++) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof ModelFailure) || error.kind !== 'passing' || attempt === attempts) throw error;
      // The jitter keeps tasks that failed together from coming back together.
      const ms = error.retryAfterMs ?? FIRST_WAIT_MS * 2 ** (attempt - 1) * (1 + Math.random() / 4);
      if (ms > longestWaitMs) {
        const fix = `It asks for a wait of ${Math.ceil(ms / 1000)} s. Try again then, or choose another model.`;
        throw new ModelFailure(error.message, fix, 'lasting', error.status);
      }
      const wait = sleep(ms, undefined, { signal });
      await (during?.(wait, error, ms) ?? wait);
    }
  }
}
