import { type Bounds, bounded, limitOf } from '../output/bounded.ts';

export function contains(text: string, filter: string = ''): boolean {
  return text.toLowerCase().includes(filter.toLowerCase());
}

/** `lines` are those that the filter kept, oldest first. A log that does not fit starts with the newest. */
export function logReply(
  what: string,
  log: { entries: unknown[]; overflowed: boolean },
  lines: string[],
  note: string,
  bounds: Bounds,
): string {
  const total = log.entries.length;
  if (total === 0) return `No ${what} since the tab was shared. Reload it to see those of its loading.${note}`;
  const fits = bounds.cursor === undefined && lines.join('\n').length <= limitOf(bounds);
  const count = lines.length === total ? `${total}` : `${lines.length} of ${total}`;
  const head = `${count} ${what}, ${fits ? 'oldest' : 'newest'} first.${log.overflowed ? ' Older ones were dropped.' : ''}${note}`;
  return lines.length === 0 ? head : `${head}\n${bounded((fits ? lines : lines.toReversed()).join('\n'), bounds)}`;
}
