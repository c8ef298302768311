import { topFrame } from '../../browser/documents.ts';
import { stored } from '../../browser/storage.ts';
import { queryTabs } from '../../browser/tabs.ts';

const MAX_WITNESSES = 12;
const slot = stored<[tab: number, documentId: string][]>('witnesses', 1);

/**
 * Whether the browser has run without a break since this extension last did. Tab ids repeat from run to run, so only
 * `storage.session`, which an extension reload clears, or a recorded document that still lives proves it.
 */
export async function isSameRun(): Promise<boolean> {
  if ((await chrome.storage.session.get('running')).running) return true;
  const recorded = (await slot.load()) ?? [];
  const frames = await Promise.all(recorded.map(([tab]) => topFrame(tab)));
  return recorded.some(([, documentId], index) => frames[index]?.documentId === documentId);
}

/** Call once what the last run left has been restored or wiped. */
export async function markRun(): Promise<void> {
  await chrome.storage.session.set({ running: true });
}

/** The top documents of a few tabs, kept for `isSameRun` while anything is shared. */
export class Witnesses {
  private documents = new Map<number, string>();

  /** Shared tabs come first: they are the ones that are sure not to be unloaded. */
  async choose(shared: Set<number>): Promise<void> {
    const others = (await queryTabs({ discarded: false })).map(({ id }) => id);
    const tabs = [...new Set([...shared, ...others])].slice(0, MAX_WITNESSES);
    const frames = await Promise.all(tabs.map(topFrame));
    this.documents = new Map(tabs.flatMap((tab, index) => (frames[index] ? [[tab, frames[index].documentId]] : [])));
    await slot.save([...this.documents]);
  }

  async navigated(tab: number, documentId: string): Promise<void> {
    if (!this.documents.has(tab) && this.documents.size >= MAX_WITNESSES) return;
    await slot.save([...this.documents.set(tab, documentId)]);
  }

  closed(tab: number): void {
    this.documents.delete(tab);
  }
}
