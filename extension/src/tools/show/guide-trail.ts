import { ToolError } from '../../../../protocol/errors.ts';
import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import type { Call, TabHandle } from '../../worker/handles.ts';
import { targetCount } from '../act/steps.ts';
import { type GuideStep, lookAgain, STANDING, type StepEnd, showGuideStep } from './guide-step.ts';
import { findSpot, unlessAbsent } from './targets.ts';

/** `left`: the step before took the user to a tab that is not shared. */
export type TrailEnd = StepEnd | 'left';

/** The step that opens a tab may also change the page that stays behind. It gets this long to show the next element. */
const LEFT_AFTER_MS = 1500;

export const holds = async (tab: TabHandle, step: GuideStep): Promise<boolean> =>
  targetCount(step) === 0 || (await unlessAbsent(findSpot(tab, step))) !== undefined;

/** The user may close the other tab at any time, or take it away from the agent. */
function unlessLost(error: unknown): undefined {
  if (error instanceof ToolError && error.code !== 'BUSY') return undefined;
  throw error;
}

/** Takes a guide into the tabs that the user opens from its own, and back. */
export class Trail {
  private readonly opened: ReturnType<TabHandle['watchOpenedTabs']>;
  /** The tab of the latest step. */
  private tabId: string;
  /** The tabs from this one on opened during a step that the user did, or after it. */
  private firstByStep = Number.POSITIVE_INFINITY;

  constructor(
    private readonly home: TabHandle,
    private readonly args: ToolArguments['guide'],
  ) {
    this.opened = home.watchOpenedTabs();
    this.tabId = home.id;
  }

  /** Resolves with nothing when the time is up. */
  async show(step: GuideStep, timeoutMs: number): Promise<TrailEnd | undefined> {
    const { count } = this.opened;
    const end = await this.home.display(timeoutMs, async (home, call) => {
      this.tabId = await this.placeOf(step, home, call);
      const shown = this.tabId === home.id ? showGuideStep(home, call, this.args, step) : this.showAway(step, call);
      return Promise.race([shown, this.untilElsewhere(step, home, call)]);
    });
    this.firstByStep = end === 'done' ? count : Number.POSITIVE_INFINITY;
    return end;
  }

  /** Runs `work` on the tab of the latest step, or on the guide's own if that one is gone. */
  async atLatest<T>(home: TabHandle, { signal }: Call, work: (tab: TabHandle) => Promise<T>): Promise<T> {
    const away = this.tabId === home.id ? undefined : this.opened.read(this.tabId, signal, work).catch(unlessLost);
    return (await away) ?? work(home);
  }

  /** The latest tab in front that has the step's element. While none has, the one that the user is likely to see. */
  private async placeOf(step: GuideStep, home: TabHandle, { signal }: Call): Promise<string> {
    if (step.ref || step.frameId || this.opened.count === 0) return home.id;
    const shared = (await this.opened.inFront()).flatMap(({ tabId }) => tabId ?? []);
    for (const tabId of shared)
      if (await this.opened.read(tabId, signal, (tab) => holds(tab, step)).catch(unlessLost)) return tabId;
    return shared[0] === undefined || (await holds(home, step)) ? home.id : shared[0];
  }

  private showAway(step: GuideStep, { signal }: Call): Promise<StepEnd | undefined> {
    // A step that closes its tab still counts, though the read that heard it then fails.
    return new Promise((resolve, reject) => {
      const show = (tab: TabHandle, call: Call): Promise<StepEnd | undefined> =>
        showGuideStep(tab, call, this.args, step).then((end) => {
          if (end) resolve(end);
          return end;
        });
      this.opened
        .read(this.tabId, signal, (tab) => tab.display(STANDING.timeoutMs, show))
        .catch((error: unknown) => unlessLost(error) ?? lookAgain())
        .then(resolve, reject);
    });
  }

  /** Resolves with nothing when the step belongs in another tab, to be drawn afresh. */
  private async untilElsewhere(step: GuideStep, home: TabHandle, call: Call): Promise<'left' | undefined> {
    const { tabId } = this;
    let lastInReach = Date.now();
    while (!call.signal.aborted) {
      await lookAgain();
      if ((await this.placeOf(step, home, call)) !== tabId) break;
      const [latest] = await this.opened.inFront();
      const isOutside = latest && !latest.tabId && latest.order >= this.firstByStep;
      if (!isOutside || (await this.atLatest(home, call, (tab) => holds(tab, step)))) lastInReach = Date.now();
      else if (Date.now() - lastInReach > LEFT_AFTER_MS) return 'left';
    }
    return undefined;
  }
}
