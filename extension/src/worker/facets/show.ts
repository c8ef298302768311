import { ToolError } from '../../../../protocol/errors.ts';
import { bannerSettled } from '../../browser/debugger/owner.ts';
import { injectDrawing } from '../../browser/show/inject.ts';
import { isHidden } from '../../browser/wake/windows.ts';
import type { Mark } from '../../page/show/marks.ts';
import { tryDebugger } from '../focus/devtools.ts';
import type { TabGuard } from '../gate/guard.ts';
import type { AskOptions, Page } from '../handles.ts';
import { type ErrandWork, viewerOf } from '../show/errand.ts';
import { clearHighlights, highlight } from '../show/highlights.ts';
import { OpenedTabs } from '../show/opened-tabs.ts';
import type { Recording } from '../show/recording.ts';
import {
  claimEnded,
  endRecording,
  fileOf,
  ownRecording,
  recordingsOf,
  type Saved,
  startRecording,
} from '../show/recordings.ts';
import { announced, display } from '../show/stage.ts';
import { assertAllowed } from './observe/camera.ts';

interface ShowFacet {
  /** Gives the page the methods that draw. */
  drawable(page: Page, options?: AskOptions): Promise<Page>;
  /**
   * Shows the user something until `show` answers, or resolves with nothing when the time is up. `show` gets a handle
   * of its own, which works while no caller waits. What it drew goes when it ends.
   */
  display<T>(timeoutMs: number, show: ErrandWork<T | undefined>): Promise<T | undefined>;
  /** `waitForUser`, with word of it outside the page. */
  waitInPage<T>(kind: 'guide' | 'pick', wait: () => Promise<T>): Promise<T>;
  watchOpenedTabs(): OpenedTabs;
  highlight(mark: Mark, durationMs: number): Promise<void>;
  clearHighlights(): number;
  /** Who is watching what the agent does here. */
  audience(): { showCursor: boolean; recordings: Pick<Recording, 'step'>[] };
  /** Attaches the debugger if that is allowed, and waits for its banner to take its room. */
  preferDevtools(): Promise<void>;
  /** `running` if this agent's recording already was. */
  startRecording(): Promise<'running' | 'devtools' | 'in front'>;
  stopRecording(): Promise<Saved>;
}

async function start(guard: TabGuard): ReturnType<ShowFacet['startRecording']> {
  const viewer = viewerOf(guard);
  assertAllowed(guard);
  if (await isHidden(guard.chromeId)) await guard.requireDevtools('To record a tab that is in the background.');
  if (ownRecording(viewer)) return 'running';
  const starting = startRecording(viewer);
  await guard
    .guarded(() => starting)
    .catch((error: unknown) => {
      starting.then(endRecording, () => undefined);
      throw error;
    });
  return guard.allowances().devtools ? 'devtools' : 'in front';
}

async function stop(guard: TabGuard): ReturnType<ShowFacet['stopRecording']> {
  const recording = ownRecording(viewerOf(guard));
  if (!recording) {
    const ended = claimEnded(viewerOf(guard));
    if (ended) return guard.abortable(ended);
    const next = 'Start one with action "start". A revoke or a reload of the extension throws a recording away.';
    throw new ToolError('INVALID_ARGUMENT', 'You have no recording of this tab.', next, 'not_started');
  }
  const { video, ...take } = await guard.abortable(
    recording.finish().catch((error: unknown) => endRecording(recording).then(() => Promise.reject(error))),
  );
  // If the file cannot be written, the recording stays for another try.
  const path = await guard.tab.saveFile(fileOf(recording, video));
  await endRecording(recording);
  return { ...take, path };
}

export function showFacet(guard: TabGuard): ShowFacet {
  return {
    async drawable(page, options): Promise<Page> {
      // The injection would hang in a page that is frozen or held by a dialog. A request says why.
      await page.ask('view', null, options);
      await guard.abortable(injectDrawing(guard.chromeId, page));
      return page;
    },
    display: (timeoutMs, show) => display(guard, timeoutMs, show),
    waitInPage: (kind, wait) => guard.tab.waitForUser(() => announced(guard, kind, wait)),
    watchOpenedTabs: () => new OpenedTabs(guard),
    highlight: (mark, durationMs) => highlight(guard, mark, durationMs),
    clearHighlights: () => clearHighlights(guard),
    audience: () => ({ showCursor: guard.allowances().settings.showCursor, recordings: recordingsOf(viewerOf(guard)) }),
    preferDevtools: async () => void ((await tryDebugger(guard)) && (await bannerSettled())),
    startRecording: () => start(guard),
    stopRecording: () => stop(guard),
  };
}
