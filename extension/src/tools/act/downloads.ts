import type { TabHandle } from '../../worker/handles.ts';
import { quote } from '../output/untrusted.ts';

type Download = Awaited<ReturnType<TabHandle['downloads']['since']>>[number];

/** A small file is worth waiting for, to save the agent a call. */
const FINISH_WAIT_MS = 1000;

export function isRunning({ state }: Download): boolean {
  return state === 'in_progress';
}

export function downloadLine(download: Download): string {
  const { state, path, bytes, error, needsUser } = download;
  if (state === 'complete') return `Downloaded ${quote(path, 1000)} (${bytes} bytes).`;
  if (state === 'interrupted') return `A download failed: ${error}.`;
  if (needsUser) return 'A download waits for the user to confirm it.';
  return `Downloading${path && ` to ${quote(path, 1000)}`}. wait_for with state "download" says when it is done.`;
}

export async function downloadsSince(tab: TabHandle, mark: number): Promise<Download[]> {
  const end = Date.now() + FINISH_WAIT_MS;
  for (;;) {
    const downloads = await tab.downloads.since(mark);
    if (Date.now() >= end || !downloads.some((each) => isRunning(each) && !each.needsUser)) return downloads;
    await tab.downloads.changed(50);
  }
}
