import { ToolError } from '../../../../../protocol/errors.ts';
import type { View } from '../../../page/observe/view.ts';
import type { TabGuard } from '../../gate/guard.ts';

export interface Point {
  x: number;
  y: number;
}

/** What it takes to read a point off a screenshot. */
export interface ShotGeometry {
  documentId: string;
  view: View;
  /** The picture's size, in its own pixels. */
  width: number;
  height: number;
  /** What the picture shows, in CSS pixels from the viewport's corner. */
  area: Point & { width: number; height: number };
}

const MAX_CONVERSATIONS = 20;
const shots = new Map<number, Map<string, ShotGeometry>>();

function readerOf({ call: { agent } }: TabGuard): string {
  return JSON.stringify([agent.id, agent.conversation]);
}

export function rememberShot(guard: TabGuard, shot: ShotGeometry): void {
  const others = [...(shots.get(guard.chromeId) ?? [])].filter(([reader]) => reader !== readerOf(guard));
  shots.set(guard.chromeId, new Map([...others.slice(-MAX_CONVERSATIONS), [readerOf(guard), shot]]));
}

export function forgetShots(chromeId: number): void {
  shots.delete(chromeId);
}

function stale(cause: string): ToolError {
  return new ToolError('STALE_REF', cause, 'Take a screenshot and read the point off it.', 'not_started');
}

/** From the pixels of this conversation's last screenshot to CSS pixels in the top viewport. */
export async function screenshotPoint(guard: TabGuard, x: number, y: number): Promise<Point> {
  const shot = shots.get(guard.chromeId)?.get(readerOf(guard));
  const page = await guard.tab.page();
  if (shot?.documentId !== page.documentId) throw stale('There is no screenshot of this page to read the point from.');
  if (x >= shot.width || y >= shot.height) {
    throw new ToolError(
      'INVALID_ARGUMENT',
      `The point ${x}, ${y} lies outside the last screenshot, which is ${shot.width} by ${shot.height}.`,
      "Give x and y in the screenshot's pixels.",
      'not_started',
    );
  }
  const now = await page.ask('view', null);
  const then = shot.view;
  // The height is left out: the debugger's banner changes it and moves nothing.
  if (now.width !== then.width || now.scrollX !== then.scrollX || now.scrollY !== then.scrollY) {
    throw stale('The page was scrolled, zoomed or resized after the last screenshot.');
  }
  const { area } = shot;
  return { x: area.x + (x * area.width) / shot.width, y: area.y + (y * area.height) / shot.height };
}
