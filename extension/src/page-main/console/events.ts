/** DOM events on `window` between the hook and the relay. The page can forge them, as it can log anything. */
export const LISTEN = 'tabduct-console-listen';
export const LEAVE = 'tabduct-console-leave';
/** Its detail is a `ConsoleLine`, as JSON. */
export const LINE = 'tabduct-console-line';

export const LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type Level = (typeof LEVELS)[number];
export const MAX_LINE_CHARS = 4000;

export interface ConsoleLine {
  level: Level;
  text: string;
  /** Milliseconds since the epoch. */
  at: number;
}
