export function contains(text: string, filter: string = ''): boolean {
  return text.toLowerCase().includes(filter.toLowerCase());
}

/** The first line of a log's reply. */
export function logNotes(what: string, kept: number, log: { entries: unknown[]; overflowed: boolean }): string {
  const total = log.entries.length;
  if (total === 0) return `No ${what} since the tab was shared. Reload it to see those of its loading.`;
  const count = kept === total ? `${total}` : `${kept} of ${total}`;
  return `${count} ${what}, oldest first.${log.overflowed ? ' Older ones were dropped.' : ''}`;
}
