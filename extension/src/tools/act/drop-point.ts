import { ToolError } from '../../../../protocol/errors.ts';
import type { Point } from '../../page/act/types.ts';
import type { Permit } from '../../worker/handles.ts';
import { type Located, throughFrames } from './locate.ts';
import type { Run } from './run.ts';

/** Brings both ends of a drag between two frames into view. Returns the far end, measured in the near one's viewport. */
export async function dropPointBeyond(run: Run, permit: Permit, from: Located, to: Located): Promise<Point> {
  const place = async ({ page, ref, point }: Located): Promise<{ own: Point; top: Point }> => {
    const own = await permit.ask(page, 'aimAtRef', { ref, point });
    return { own, top: await throughFrames(run.tab, permit, page, own) };
  };
  await run.lookOn(to.page);
  await place(from);
  const end = await place(to);
  const start = await place(from);
  // Showing one end may have scrolled the other away.
  const again = await place(to);
  if (again.top.x !== end.top.x || again.top.y !== end.top.y) {
    const cause = `${from.ref} and ${to.ref} lie in different frames, and cannot be in view together.`;
    throw new ToolError('NOT_VISIBLE', cause, 'Scroll so that both show, or drop it nearer.', 'not_started');
  }
  return { x: start.own.x + end.top.x - start.top.x, y: start.own.y + end.top.y - start.top.y };
}
