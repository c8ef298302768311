export const RELAY_PORT = 'tabduct-relay';

export type FromRelay =
  /** `ConsoleLine`s as JSON, which the page can forge. */
  | { lines: string[] }
  | { download: string; at: number }
  /** So that the logs can mask it. */
  | { secretField: { name: string; value: string } }
  /** Answers a message from the worker: all that was logged before it has been sent. */
  | { flushed: true };
