export const RELAY_PORT = 'tabduct-relay';

export type FromRelay =
  /** `ConsoleLine`s as JSON, which the page can forge. */
  | { lines: string[] }
  | { download: string; at: number }
  /** The name under which a form sends a secret field. */
  | { secretField: string }
  /** Answers a message from the worker: all that was logged before it has been sent. */
  | { flushed: true };
