import { ToolError } from '../../../../../protocol/errors.ts';
import { captureArea, captureViewport, hideScrollbars, keepDrawing } from '../../../browser/capture/devtools.ts';
import { captureFrontTab, type Format, inCaptureTurn, wouldWaitForQuota } from '../../../browser/capture/front-tab.ts';
import { type Capture, develop, MAX_SIDE, type Picture, type Retouch } from '../../../browser/capture/paint.ts';
import { attachedSession } from '../../../browser/debugger/owner.ts';
import type { DebugSession } from '../../../browser/debugger/session.ts';
import { emulatedMetrics } from '../../../browser/dev/emulation.ts';
import type { Box } from '../../../page/dom/frames.ts';
import type { MediaAddress } from '../../../page/observe/media/survey.ts';
import type { View } from '../../../page/observe/view.ts';
import { requireDebugger, tryDebugger } from '../../focus/devtools.ts';
import { showTab } from '../../focus/waking.ts';
import type { TabGuard } from '../../gate/guard.ts';
import type { AskOptions, Page } from '../../handles.ts';
import { lastShots, type ShotContext } from './points.ts';
import { mediaRedirects } from './recorders.ts';

export interface CameraOptions {
  format: Format;
  beyondViewport: boolean;
  activate: boolean;
}

/** Pixels that no tool can look at. They leave only by way of their masks. */
export interface Negative {
  /** The picture becomes the one that points are read off. */
  develop(retouch: Retouch, context: ShotContext): Promise<Picture>;
}

export interface Camera {
  throughDevtools: boolean;
  /** Runs `work`, which may shoot once, when Chrome's quota allows. */
  inTurn<T>(work: () => Promise<T>): Promise<T>;
  /** `area` may reach beyond the viewport. Undefined when another tab was in front meanwhile. */
  shoot(view: View, area?: Box): Promise<Negative | undefined>;
}

/** How long a page may take to hear that its tab came to the front. */
const SHOW_MS = 500;

export function assertAllowed(guard: TabGuard): void {
  if (guard.allowances().screenshots) return;
  throw new ToolError(
    'NOT_ALLOWED',
    'The user switched screenshots off for this tab.',
    'Read it with get_dom_snapshot.',
  );
}

/** The debugger, where it is needed or already there. Otherwise the tab is in front when this resolves. */
async function chooseWay(guard: TabGuard, beyondViewport: boolean): Promise<DebugSession | undefined> {
  const page = await guard.tab.page();
  if (beyondViewport) return requireDebugger(guard, 'To take a picture of the whole page.');
  const [{ active }, { hidden }] = await Promise.all([guard.tab.info(), page.ask('view', null)]);
  const isInFront = active && !hidden;
  // While the debugger is attached, a page always says that it is visible.
  const prefersDevtools = !isInFront || wouldWaitForQuota() || attachedSession(guard.chromeId) !== undefined;
  const session = prefersDevtools ? await tryDebugger(guard) : undefined;
  if (session || isInFront) return session;
  await showTab(guard);
  if (await page.ask('untilVisible', { timeoutMs: SHOW_MS })) return undefined;
  throw new ToolError(
    'NOT_VISIBLE',
    'Chrome draws nothing for this tab: its window is covered, or the screen is locked.',
    'Pass activate: true, or ask the user to allow DevTools.',
  );
}

export function mayPicture(guard: TabGuard, top: Page, url: string): boolean {
  return [url, ...mediaRedirects.targetsOf(guard.chromeId, url)].every((each) => guard.mayRead(top.url, each));
}

/** The page is told only of addresses that it names itself, never the user's lists. */
export async function shownMedia(
  guard: TabGuard,
  top: Page,
  page: Page,
  wholePage: boolean,
  options?: AskOptions,
): Promise<string[] | undefined> {
  const { mode, block, categories } = guard.allowances().settings.filter;
  if (mode === 'block' && block.length === 0 && Object.values(categories).every((verdict) => verdict === 'allow'))
    return undefined;
  // A redirect from before the share went unheard, and may have led anywhere.
  const isShown = ({ url, ledAway }: MediaAddress): boolean =>
    !(ledAway && mediaRedirects.targetsOf(guard.chromeId, url).length === 0) && mayPicture(guard, top, url);
  return (await page.ask('mediaAddresses', { wholePage }, options)).filter(isShown).map(({ url }) => url);
}

export async function openCamera(
  guard: TabGuard,
  { format, beyondViewport, activate }: CameraOptions,
): Promise<Camera> {
  assertAllowed(guard);
  if (activate) {
    await guard.tab.activate();
    await (await guard.tab.page()).ask('untilVisible', { timeoutMs: SHOW_MS });
  }
  const session = await chooseWay(guard, beyondViewport);
  if (session) await guard.abortable(keepDrawing(session));
  if (session && beyondViewport) {
    guard.defer(() => hideScrollbars(session, false).catch(() => undefined));
    await guard.abortable(hideScrollbars(session, true));
  }

  async function capture(view: View, area?: Box): Promise<Capture | undefined> {
    if (session && area) {
      const scale = Math.min(1, MAX_SIDE / (Math.max(area.width, area.height) * view.pixelRatio));
      const onPage = { ...area, x: area.x + view.scrollX, y: area.y + view.scrollY };
      return { format, base64: await captureArea(session, format, onPage, scale), from: area };
    }
    const base64 = await (session ? captureViewport(session, format) : captureFrontTab(guard.chromeId, format));
    const { x, y, scale } = view.pinch;
    // On a phone the page's viewport can be wider than the screen.
    const phone = session && emulatedMetrics(session);
    const width = (phone?.mobile ? phone.width : view.width) / scale;
    return base64 ? { format, base64, from: { x, y, width } } : undefined;
  }

  return {
    throughDevtools: session !== undefined,
    inTurn: (work) => (session ? work() : guard.abortable(inCaptureTurn(guard.call.signal, work))),
    async shoot(view: View, area?: Box): Promise<Negative | undefined> {
      const captured = await guard.guarded(() => capture(view, area));
      if (!captured) return undefined;
      return {
        async develop(retouch: Retouch, context: ShotContext): Promise<Picture> {
          const picture = await guard.abortable(develop(captured, retouch));
          assertAllowed(guard);
          const { width, height } = picture;
          lastShots.set(guard, { ...context, view, beyondViewport, width, height, area: picture.area });
          return picture;
        },
      };
    },
  };
}
