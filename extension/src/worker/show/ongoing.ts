import type { Ongoing } from '../../ui/contract.ts';

/** `keep` is for a recording: what it has so far is saved. */
type End = (keep: boolean) => void;

const entries = new Map<string, { shown: Ongoing; end: End }>();
const listeners: (() => void)[] = [];

function changed(): void {
  for (const listener of listeners) listener();
}

/** The recordings that run and the guides and picks that wait, for the badge, the popup and the panel. */
export const ongoing = {
  list: (): Ongoing[] => [...entries.values()].map(({ shown }) => shown),
  end: (id: string, keep: boolean): void => entries.get(id)?.end(keep),
  onChange: (listener: () => void): void => void listeners.push(listener),

  add(what: Omit<Ongoing, 'id'>, until: AbortSignal, end: End): void {
    if (until.aborted) return;
    const id = crypto.randomUUID();
    entries.set(id, { shown: { ...what, id }, end });
    until.addEventListener('abort', () => entries.delete(id) && changed());
    changed();
  },
};
