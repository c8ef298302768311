import { ToolError } from '../../../../protocol/errors.ts';
import type { Step } from '../../../../protocol/generated/types.ts';
import type { Described, Point, Question, Target } from '../../page/act/types.ts';
import type { Page, Permit, TabHandle } from '../../worker/handles.ts';
import { childFrames, framePath } from '../read/frames.ts';

export interface Located extends Described {
  page: Page;
}

/** The page is not told what a step would type before the gate has passed it. */
export function questionFor({ action, key, submit, dx, dy }: Step, target: Target): Question {
  return { step: { action, key, submit, ...(action === 'scroll' && { dx, dy }) }, target };
}

/** Finds the step's element, in whichever frame, and what the page says of it. */
export async function locate(tab: TabHandle, step: Step): Promise<Located> {
  const { ref, selector, role, name, x, y } = step;
  const point = x !== undefined && y !== undefined ? await tab.screenshotPoint(x, y) : undefined;
  let page = await (ref ? tab.pageOf(ref) : tab.page(point ? undefined : step.frameId));
  let target: Target = { ref, selector, role, name, point };
  for (;;) {
    const described = await page.ask('describeStep', questionFor(step, target));
    if (!described.entersFrame) return { ...described, page };
    const [child] = await childFrames(tab, page, await tab.frames(), [described.ref]);
    if (!child?.page) {
      const cause = `The target lies in the frame ${described.ref}, which cannot be read.`;
      throw new ToolError('FRAME_NOT_FOUND', cause, 'Call list_frames.', 'not_started');
    }
    page = child.page;
    target = { point: described.point };
  }
}

/** Checks that nothing lies over a point of a frame in any document round it, and returns it in the top viewport. */
export async function throughFrames(tab: TabHandle, permit: Permit, page: Page, inner: Point): Promise<Point> {
  let point = inner;
  for (const { parent, ref } of (await framePath(tab, page)).reverse()) {
    point = await permit.ask(parent, 'aimThrough', { ref, point });
  }
  return point;
}
