// The stored secrets that this document writes out, as the worker found them in its text. They are hidden before a text
// is searched or cut: a search would test guesses against a value, and the worker would not know a piece of one.

import { type Echo, maskFor } from '../../saved/echoes.ts';

const known = new Map<string, Echo>();
let mask: ((text: string) => string) | undefined;

export const echoCount = (): number => known.size;

/** Returns how many are known then. */
export function noteEchoes({ echoes }: { echoes: Echo[] }): number {
  const fresh = echoes.filter(({ text }) => !known.has(text));
  for (const echo of fresh) known.set(echo.text, echo);
  if (fresh.length > 0) mask = maskFor([...known.values()]);
  return known.size;
}

export const seeksEchoes = (): boolean => known.size > 0;

export const hideEchoes = (text: string): string => mask?.(text) ?? text;

/** Also where a short value does not stand alone, since the texts of neighbouring elements run together. */
export const holdsEcho = (text: string | null): boolean => !!text && known.keys().some((echo) => text.includes(echo));
