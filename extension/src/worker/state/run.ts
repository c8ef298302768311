import { topFrame } from '../../browser/documents.ts';
import { stored } from '../../browser/storage.ts';
import { queryTabs } from '../../browser/tabs.ts';

const MAX_WITNESSES = 12;
const witnesses = stored<{ tab: number; documentId: string }[]>('witnesses', 1);

/**
 * Whether the browser has run without a break since this extension last did. Tab ids repeat from run to run, so only
 * `storage.session`, which an extension reload clears, or a recorded document that still lives proves it.
 */
export async function isSameRun(): Promise<boolean> {
  if ((await chrome.storage.session.get('running')).running) return true;
  const recorded = (await witnesses.load()) ?? [];
  const frames = await Promise.all(recorded.map(({ tab }) => topFrame(tab)));
  return recorded.some(({ documentId }, index) => frames[index]?.documentId === documentId);
}

/** Call once what the last run left has been restored or wiped. */
export async function markRun(): Promise<void> {
  await chrome.storage.session.set({ running: true });
}

let recording = Promise.resolve();

export function recordWitnesses(preferred: Set<number>): Promise<void> {
  const record = async (): Promise<void> => {
    const tabs = (await queryTabs({ discarded: false }))
      .sort((a, b) => Number(preferred.has(b.id)) - Number(preferred.has(a.id)))
      .slice(0, MAX_WITNESSES);
    const frames = await Promise.all(tabs.map(({ id }) => topFrame(id)));
    await witnesses.save(
      tabs.flatMap(({ id }, index) => (frames[index] ? { tab: id, documentId: frames[index].documentId } : [])),
    );
  };
  recording = recording.then(record, record);
  return recording;
}
