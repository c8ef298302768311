export const LEVELS = ['read', 'ask', 'act', 'full'] as const;

/** read: no change. ask: every change is approved. act: risky steps are approved. full: nothing asks. */
export type Level = (typeof LEVELS)[number];

export function lowerOf(a: Level, b: Level): Level {
  return LEVELS.indexOf(a) <= LEVELS.indexOf(b) ? a : b;
}
