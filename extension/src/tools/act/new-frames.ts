import type { Page } from '../../worker/handles.ts';
import { childFrames, connectAll, framePath, unlessFrameFails } from '../read/frames.ts';
import { outlineOf } from '../read/snapshot.ts';
import { DISMISS, type Run } from './run.ts';

/** More new frames than this are advertisements or a gallery. */
const MAX_WATCHED = 5;
const MAX_OUTLINED = 3;
const MAX_CHARS = 2000;

/** Watches the documents that have come to frames since the step. Resolves with whether there were any. */
export async function watchNewFrames(run: Run): Promise<boolean> {
  const fresh = run.navigation.framesSince(run.markedAt).documentIds.filter((id) => !run.arrivals.has(id));
  // A new page waits for its own frames before it counts as loaded.
  if (fresh.length === 0 || run.origin?.gone.aborted !== false || run.newcomers.size >= MAX_WATCHED) return false;
  for (const id of fresh) run.arrivals.add(id);
  const frames = (await run.tab.frames()).filter(({ documentId, url }) => url && fresh.includes(documentId));
  const lookOn = (page: Page): Promise<void> => {
    run.newcomers.add(page);
    // What the user approved for one document does not hold for another.
    return unlessFrameFails(run.lookOn(page, { callId: run.id, answer: DISMISS, compare: false }));
  };
  await Promise.all((await connectAll(run.tab, frames.slice(0, MAX_WATCHED - run.newcomers.size))).map(lookOn));
  return true;
}

/** The frames whose elements are new lines of `changes`. They may have been there before, and hidden. */
async function revealedFrames({ tab }: Run, changes: string): Promise<Page[]> {
  const refs = [...changes.matchAll(/^\+ +\[(\w+)\] i?frame\b/gm)]
    .slice(0, MAX_OUTLINED)
    .flatMap(([, ref]) => ref ?? []);
  const inside = async (ref: string): Promise<Page | undefined> =>
    (await childFrames(tab, await tab.pageOf(ref), await tab.frames(), [ref]))[0]?.page;
  return (await Promise.all(refs.map(inside))).filter((page) => page !== undefined);
}

/** The frames that show a new document, without those that lie in one of `others` or in each other. */
async function reloadedFrames({ tab, newcomers }: Run, others: Page[]): Promise<Page[]> {
  const ids = new Set([...others, ...newcomers].map(({ frameId }) => frameId));
  const ifShown = async (page: Page): Promise<Page[]> => {
    const path = (await unlessFrameFails(framePath(tab, page))) ?? [];
    const own = path.at(-1);
    const isShown = own?.rendered && own.box.width > 1 && own.box.height > 1;
    return isShown && !path.some(({ parent }) => ids.has(parent.frameId)) ? [page] : [];
  };
  const rest = [...newcomers].filter((page) => !others.some(({ frameId }) => frameId === page.frameId));
  return (await Promise.all(rest.map(ifShown))).flat();
}

/** A frame that a step brings up or loads, such as a payment form, is what the agent needs next. */
export async function newFrameOutlines(run: Run, changes: string): Promise<string[]> {
  const revealed = await revealedFrames(run, changes);
  const pages = [...revealed, ...(await reloadedFrames(run, revealed))].slice(0, MAX_OUTLINED);
  const outlined = async ({ frameId }: Page): Promise<string[]> => {
    const outline = await unlessFrameFails(outlineOf(run.tab, { frameId, maxChars: MAX_CHARS }));
    return outline ? [`In the new frame ${frameId}:`, outline] : [];
  };
  return (await Promise.all(pages.map(outlined))).flat();
}
