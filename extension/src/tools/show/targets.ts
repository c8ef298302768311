import { ToolError } from '../../../../protocol/errors.ts';
import type { Step } from '../../../../protocol/generated/types.ts';
import type { Page, TabHandle } from '../../worker/handles.ts';
import { targetCount } from '../act/steps.ts';
import { FRAME_TIMEOUT_MS } from '../read/frames.ts';

export type Named = Pick<Step, 'ref' | 'selector' | 'role' | 'name' | 'frameId'>;

export interface Spot {
  page: Page;
  ref: string;
}

const MAX_SEARCHED_FRAMES = 20;
/** What says only that the element cannot be pointed at now. */
const ABSENT = /^(TARGET_NOT_FOUND|NOT_VISIBLE|AMBIGUOUS_TARGET|STALE_REF|FRAME_NOT_FOUND|NAVIGATED|TIMEOUT)$/;

export function requireOneTarget(named: Named, place: string = ''): void {
  if (targetCount(named) <= 1) return;
  const cause = `${place}Give only one of "ref", "selector", and "role" with "name".`;
  throw new ToolError('INVALID_ARGUMENT', cause, 'Correct it and call again.', 'not_started');
}

export function unlessAbsent<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (error instanceof ToolError && ABSENT.test(error.code)) return undefined;
    throw error;
  });
}

/** A page still to come has no frame ids yet, so what the top document lacks is looked for in its frames. */
export async function findSpot(tab: TabHandle, { ref, selector, role, name, frameId }: Named): Promise<Spot> {
  const target = { ref, selector, role, name };
  const within = async (page: Page, timeoutMs?: number): Promise<Spot> => ({
    page,
    ref: await (await tab.drawable(page, { timeoutMs })).ask('findSurface', target, { timeoutMs }),
  });
  try {
    return await within(await (ref ? tab.pageOf(ref) : tab.page(frameId)));
  } catch (error) {
    if (ref || frameId || !(error instanceof ToolError && error.code === 'TARGET_NOT_FOUND')) throw error;
    const frames = (await tab.frames()).filter(({ parentId, url }) => parentId && url).slice(0, MAX_SEARCHED_FRAMES);
    const searches = frames.map(({ id }) => unlessAbsent(tab.page(id).then((page) => within(page, FRAME_TIMEOUT_MS))));
    const [found, ...others] = (await Promise.all(searches)).filter((spot) => spot !== undefined);
    if (others.length > 0)
      throw new ToolError(
        'AMBIGUOUS_TARGET',
        'Several frames hold a match.',
        'Give a frameId or a ref.',
        'not_started',
      );
    if (!found) throw error;
    return found;
  }
}
