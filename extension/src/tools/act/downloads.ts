import type { TabHandle } from '../../worker/handles.ts';
import { quote } from '../output/untrusted.ts';

type Download = Awaited<ReturnType<TabHandle['downloads']['since']>>[number];

/** A small file is worth waiting for, to save the agent a call. */
const FINISH_WAIT_MS = 1000;
const BEGIN_WAIT_MS = 3000;
const NOT_BEGUN = 'The page asked for a download, which has not begun. Use wait_for with state "download".';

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

export async function downloadLines(tab: TabHandle, mark: number): Promise<string[]> {
  const start = Date.now();
  for (;;) {
    const downloads = await tab.downloads.since(mark);
    const [waited, expected] = [Date.now() - start, tab.downloads.expected(mark)];
    const finishing = downloads.some((each) => isRunning(each) && !each.needsUser);
    if (!(finishing && waited < FINISH_WAIT_MS) && !(expected && waited < BEGIN_WAIT_MS)) {
      return [...downloads.map(downloadLine), ...(expected ? [NOT_BEGUN] : [])];
    }
    await tab.downloads.changed(50);
  }
}
