import type { ChatEntry, ChatEvent } from '../../../../../protocol/generated/chat-types.ts';

export type EntryOf<Type extends ChatEntry['type']> = Extract<ChatEntry, { type: Type }>;

export const isPiece = (entry: ChatEntry | undefined): entry is EntryOf<'text' | 'thought'> =>
  entry?.type === 'text' || entry?.type === 'thought';

/** The log as a reader sees it: pieces of text joined, and each step and each turn's plan once, in its last state. */
export function settle(events: ChatEvent[]): ChatEvent[] {
  const settled: ChatEvent[] = [];
  const updatable = new Map<string, ChatEvent>();
  for (const { seq, time, ...entry } of events) {
    const last = settled.at(-1);
    const key = entry.type === 'step' ? `step ${entry.id}` : entry.type;
    const earlier = updatable.get(key);
    if (entry.type === 'message') updatable.clear();
    if (isPiece(entry) && isPiece(last) && last.type === entry.type) last.text += entry.text;
    else if (earlier) Object.assign(earlier, entry);
    else {
      const event = { seq, time, ...entry };
      settled.push(event);
      if (entry.type === 'step' || entry.type === 'plan') updatable.set(key, event);
    }
  }
  return settled;
}
