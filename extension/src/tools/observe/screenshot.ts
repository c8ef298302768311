import { ToolError } from '../../../../protocol/errors.ts';
import type { ToolArguments } from '../../../../protocol/tools.ts';
import type { Box } from '../../page/dom/frames.ts';
import type { View } from '../../page/observe/view.ts';
import type { TabHandle, TabTool, ToolOutput } from '../../worker/handles.ts';
import { intersection, type Mask, Scene } from './scene.ts';
import { Subject } from './subject.ts';

type Arguments = ToolArguments['screenshot'];
type Camera = Awaited<ReturnType<TabHandle['camera']>>;

/** A page that will not hold still gets at least this many tries, and this long for an animation to end. */
const MIN_ATTEMPTS = 3;
const PATIENCE_MS = 1500;
/** In CSS pixels. Scaled to fit, more than this could not be made out. */
const MAX_PAGE_SIDE = 16_000;

/** What can be pictured, from the viewport's corner. Of a page that is too long, the part from `from` on. */
function reachOf(view: View, fullPage: boolean, from: number = 0): Box {
  if (!fullPage) return { x: 0, y: 0, width: view.width, height: view.height };
  const [width, height] = [Math.min(view.pageWidth, MAX_PAGE_SIDE), Math.min(view.pageHeight, MAX_PAGE_SIDE)];
  const top = Math.min(Math.max(view.scrollY + from, 0), view.pageHeight - height);
  return { x: Math.min(0, -view.scrollX), y: top - view.scrollY, width, height };
}

const MASKED: Record<Mask['word'], string> = {
  secret: 'filled secret field(s)',
  'not shared': 'frame(s) that cannot be read',
  blocked: 'image(s) that are, or may be, from sites that the site filter excludes',
};

function describeMasks(masks: Mask[]): string {
  const counts = Object.entries(MASKED).flatMap(([word, what]) => {
    const count = masks.filter((mask) => mask.word === word).length;
    return count > 0 ? `${count} ${what}` : [];
  });
  return masks.length > 0 ? `Masked in grey: ${counts.join(', ')}.` : '';
}

function describeExtent(view: View, area: Box, args: Arguments, place?: Box): string {
  if (place) {
    const isWhole = area.width >= place.width - 1 && area.height >= place.height - 1;
    return isWhole ? '' : `Only part of it fits${args.fullPage ? '' : ' in the viewport: add fullPage for all of it'}.`;
  }
  if (area.height >= view.pageHeight - 1) return '';
  const top = Math.round(view.scrollY + area.y);
  const more = args.fullPage ? ' Scroll and repeat for the rest.' : '';
  return `It shows ${top} to ${top + Math.round(area.height)} of the page's ${view.pageHeight} px.${more}`;
}

/** Undefined when the capture had to be thrown away. */
async function attempt(
  args: Arguments,
  tab: TabHandle,
  camera: Camera,
  subject?: Subject,
): Promise<ToolOutput | undefined> {
  const { fullPage = false, format = 'jpeg' } = args;
  const top = await tab.page();
  const scene = new Scene(tab, top, fullPage);
  const view = await scene.watchTop(camera.throughDevtools);
  const [place, subjects = []] = await Promise.all([subject?.place(), subject?.boxes()]);
  const reach = reachOf(view, fullPage, place?.y);
  const area = place ? intersection(place, reach) : reach;
  if (!area) {
    await scene.heldStill();
    throw new ToolError('NOT_VISIBLE', `${subject?.ref} is off the screen, or has no size.`, 'Reveal it first.');
  }
  await scene.watchFrames(area);
  const labels = args.labels ? await scene.labels() : [];
  const negative = await camera.shoot(view, fullPage ? area : undefined);
  if (!(await scene.heldStill()) || !negative) return undefined;

  const { masks } = scene;
  const crop = fullPage || !place ? undefined : area;
  const picture = await negative.develop({ crop, masks, labels }, { documentId: top.documentId, subjects });
  const what = subject?.ref ?? (fullPage ? 'The page' : 'The viewport');
  const scale = Math.round((picture.width / area.width) * 100);
  const notes = [
    `${what}, ${picture.width}x${picture.height}${camera.throughDevtools ? ', through DevTools' : ''}.`,
    describeExtent(view, area, args, place),
    scale < 60 && `It is scaled to ${scale}%: picture an element for detail.`,
    describeMasks(masks),
  ];
  return [
    { type: 'image', mimeType: `image/${format}`, data: picture.base64 },
    { type: 'text', text: notes.filter(Boolean).join(' ') },
  ];
}

function unlessNavigated(error: unknown): undefined {
  if (error instanceof ToolError && error.code === 'NAVIGATED') return undefined;
  throw error;
}

export const screenshot: TabTool<'screenshot'> = async (args, tab) => {
  const { ref, selector, format = 'jpeg', fullPage = false, activate = false } = args;
  if (ref !== undefined && selector !== undefined) {
    throw new ToolError('INVALID_ARGUMENT', 'Arguments "ref" and "selector" both name a target.', 'Give one of them.');
  }
  // A wrong target is refused before anything is woken for it.
  const subject = (ref ?? selector) === undefined ? undefined : await Subject.find(tab, args);
  const camera = await tab.camera({ format, activate, beyondViewport: fullPage });
  const done = new AbortController();
  try {
    if (!fullPage) await subject?.reveal(done.signal);
    const giveUpAt = Date.now() + PATIENCE_MS;
    for (let attempts = 0; attempts < MIN_ATTEMPTS || Date.now() < giveUpAt; attempts++) {
      const output = await camera.inTurn(() =>
        attempt(args, tab, camera, subject).catch(subject ? undefined : unlessNavigated),
      );
      if (output) return output;
    }
  } finally {
    done.abort();
  }
  throw new ToolError(
    'TIMEOUT',
    'Each capture was thrown away: during it the tab in front, the document or a place that must be masked changed.',
    'Wait for the page to hold still and try again, or read it with get_dom_snapshot.',
  );
};
