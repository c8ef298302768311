import type { Step } from '../../../../protocol/generated/types.ts';
import type { Point } from '../../page/act/types.ts';
import type { Page, TabHandle } from '../../worker/handles.ts';
import type { Located } from '../act/locate.ts';
import { framePath, toTop } from '../read/frames.ts';

const MAX_SHOWN_FINDS = 30;

/** Where the step lands in the top viewport, once its element is in view. */
async function pointOf(tab: TabHandle, { page, ref, point }: Located): Promise<Point> {
  const box = point ? { ...point, width: 0, height: 0 } : await page.ask('reveal', { ref });
  const { x, y, width, height } = toTop((await framePath(tab, page)).at(-1), box);
  return { x: x + width / 2, y: y + height / 2 };
}

/** Takes the cursor to a step's target, for a user who watches and in recordings. Its faults never fail the step. */
export async function showStep(tab: TabHandle, { action }: Step, located: Located): Promise<void> {
  const { showCursor, recordings } = tab.audience();
  if ((!showCursor && recordings.length === 0) || action === 'press' || action === 'scroll') return;
  const show = async (): Promise<void> => {
    const isWatched = showCursor && (await tab.info()).active;
    if (!isWatched && recordings.length === 0) return;
    const [top, point] = [await tab.page(), await pointOf(tab, located)];
    const isInPage = isWatched && (await (await tab.drawable(top)).ask('moveCursor', point));
    const { width } = await top.ask('view', null);
    // A cursor in the page is in its pictures already.
    const to = isInPage ? undefined : { x: point.x / width, y: point.y / width };
    await Promise.all(recordings.map((recording) => recording.step(to, action !== 'hover')));
  };
  await show().catch(() => undefined);
}

/** Outlines the matches of `find` for a user who watches. */
export async function showFinds(tab: TabHandle, page: Page, lines: string[]): Promise<void> {
  if (!tab.audience().showCursor || lines.length === 0 || !(await tab.info()).active) return;
  const refs = lines.slice(0, MAX_SHOWN_FINDS).flatMap((line) => /^[^"[]*\[(\w+)\]/.exec(line)?.[1] ?? []);
  await (await tab.drawable(page)).ask('flash', { refs }).catch(() => undefined);
}
