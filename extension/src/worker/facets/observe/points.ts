import { ToolError } from '../../../../../protocol/errors.ts';
import type { Box } from '../../../page/dom/frames.ts';
import type { View } from '../../../page/observe/view.ts';
import type { TabGuard } from '../../gate/guard.ts';
import { PerReader } from './per-reader.ts';

export interface Point {
  x: number;
  y: number;
}

export interface ShotContext {
  documentId: string;
  /** For a picture of an element: it and then the frames round it, each where it lay in its own viewport. */
  subjects: { ref: string; box: Box }[];
}

interface Shot extends ShotContext {
  view: View;
  beyondViewport: boolean;
  /** The picture's size, in its own pixels. */
  width: number;
  height: number;
  /** What the picture shows, in CSS pixels from the viewport's corner. */
  area: Box;
}

export const lastShots = new PerReader<Shot>(200);

function stale(cause: string): ToolError {
  return new ToolError('STALE_REF', cause, 'Take a screenshot and read the point off it.', 'not_started');
}

/** Brings the pictured element back into view, and follows it if it has moved. */
async function pointOnSubject(guard: TabGuard, { subjects }: Shot, point: Point): Promise<Point> {
  let { x, y } = point;
  for (const { ref, box: then } of subjects) {
    const now = await (await guard.tab.pageOf(ref)).ask('reveal', { ref });
    if (Math.abs(now.width - then.width) + Math.abs(now.height - then.height) > 1) {
      throw stale('The element changed its size after the last screenshot.');
    }
    x += now.x - then.x;
    y += now.y - then.y;
  }
  return { x, y };
}

/** From the pixels of this conversation's last screenshot to CSS pixels in the top viewport. */
export async function screenshotPoint(guard: TabGuard, x: number, y: number): Promise<Point> {
  const shot = lastShots.get(guard);
  const page = await guard.tab.page();
  if (shot?.documentId !== page.documentId) throw stale('There is no screenshot of this page to read the point from.');
  const { area, width, height, view: then } = shot;
  if (x >= width || y >= height) {
    const cause = `The point ${x}, ${y} lies outside the last screenshot, which is ${width} by ${height}.`;
    throw new ToolError('INVALID_ARGUMENT', cause, "Give x and y in the screenshot's pixels.", 'not_started');
  }
  const point = { x: area.x + (x * area.width) / width, y: area.y + (y * area.height) / height };
  const now = await page.ask('view', null);
  // The height is left out: the debugger's banner changes it and moves nothing.
  if (now.width !== then.width) throw stale('The page was zoomed or resized after the last screenshot.');
  if (shot.beyondViewport) return page.ask('showPoint', { x: point.x + then.scrollX, y: point.y + then.scrollY });
  if (shot.subjects.length > 0) return pointOnSubject(guard, shot, point);
  if (now.scrollX === then.scrollX && now.scrollY === then.scrollY) return point;
  throw stale('The page was scrolled after the last screenshot.');
}
