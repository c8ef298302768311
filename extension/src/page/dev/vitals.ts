export interface Vital {
  name: string;
  value: number;
  rating: string;
  /** A selector. */
  element?: string;
  /** Where the milliseconds went. */
  parts?: Record<string, number>;
}

declare global {
  /** In the isolated world, once the script in vitals/ has run. */
  var tabductVitals: Map<string, Vital> | undefined;
}

/** A busy or hidden page has no idle time. */
const IDLE_WAIT_MS = 250;

export async function readVitals(_params: null): Promise<Vital[]> {
  // The library hears of past entries in a later task, and then works on them when the page is idle.
  await new Promise<void>((resolve) =>
    new PerformanceObserver((_entries, observer) => resolve(observer.disconnect())).observe({
      type: 'visibility-state',
      buffered: true,
    }),
  );
  await new Promise((resolve) => requestIdleCallback(resolve, { timeout: IDLE_WAIT_MS }));
  await new Promise((resolve) => requestIdleCallback(resolve, { timeout: IDLE_WAIT_MS }));
  return [...(globalThis.tabductVitals?.values() ?? [])];
}
