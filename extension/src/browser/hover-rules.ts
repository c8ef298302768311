import type { HoverRules } from '../page/messages.ts';

const MAX_SHEETS = 20;

/** What each tab's documents found in their large style sheets, newest last. No origin is told of another's. */
const kept = new Map<number, { origin: string; rules: HoverRules }[]>();

export function keepHoverRules(tabId: number, origin: string, rules: HoverRules): void {
  if (origin !== 'null') kept.set(tabId, [...(kept.get(tabId) ?? []), { origin, rules }].slice(-MAX_SHEETS));
}

export function keptHoverRules(tabId: number, origin: string): HoverRules[] {
  return (kept.get(tabId) ?? []).filter((each) => each.origin === origin).map(({ rules }) => rules);
}

export function forgetHoverRules(tabId: number): void {
  kept.delete(tabId);
}
