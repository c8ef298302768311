import { ToolError } from '../../../../protocol/errors.ts';
import type { Activity } from '../../page/act/types.ts';
import type { Page } from '../../worker/handles.ts';
import { unlessFrameFails } from '../read/frames.ts';
import { watchNewFrames } from './new-frames.ts';
import type { Rest, Run } from './run.ts';

/** The DOM counts as still after this long. It also covers the time that a request takes to be reported. */
const QUIET_MS = 12;
const POLL_MS = 4;
const SLOW_POLL_MS = 16;
const REQUEST_POLL_MS = 48;
/** How long each kind of activity is waited for, from the step or the new document. */
const LIMITS = { navigation: 10_000, request: 3000, asset: 1000, timer: 1000, lateTimer: 1600, leaving: 300 };
/** A timer further off than this, in a page that has reacted already, is a toast's or a timeout's. */
const SHORT_TIMER_MS = 520;
/** A page that only keeps changing is given up this long after its last request or timer. */
const CHURN_MS = 500;
/** More rounds of requests than this, one set off by the other, are a poll. */
const MAX_ROUNDS = 6;
const PROBE_TIMEOUT_MS = 5000;
const GRACE_MS = 350;

/** Waits for what the last step set off: navigation, requests, short timers, animations and changes to the DOM. */
export async function settle(run: Run): Promise<Rest> {
  run.rest ??= await new Settling(run).wait();
  return run.rest;
}

/** Looks again, for a moment, until what it sees is what was expected. Resolves with the last look. */
export async function lookUntil<Seen>(
  run: Run,
  look: () => Promise<Seen>,
  isExpected: (seen: Seen) => boolean,
): Promise<Seen> {
  const end = Date.now() + GRACE_MS;
  for (;;) {
    const seen = await look();
    if (isExpected(seen) || Date.now() >= end) return seen;
    await run.navigation.changed(SLOW_POLL_MS);
    await probeAll(run, true);
  }
}

/** Like `settle`, but with no quiet time if the page has not reacted to the last step in any way. */
export async function settleIfStirred(run: Run): Promise<void> {
  if (run.rest) return;
  const activities = await probeAll(run, true);
  const isIdle = ({ changed, requesting, nextTimerMs, animating, readyState }: Activity): boolean =>
    !(changed || requesting || animating) && nextTimerMs === undefined && readyState === 'complete';
  const { pending } = await run.navigation.state();
  const loads = pending || run.leavingAt > 0 || run.tab.requests.since(run.requestMark).started > 0;
  if (loads || run.replaced || !activities?.length || !activities.every(isIdle)) await settle(run);
}

/** Asks each watched document what it is doing, which also keeps its hooks on. Undefined: one of them is silent. */
export async function probeAll(run: Run, caused: boolean): Promise<Activity[] | undefined> {
  const ask = async (page: Page): Promise<Activity | undefined> => {
    const answer = await unlessFrameFails(
      page.ask('probe', { callId: run.id, caused }, { timeoutMs: PROBE_TIMEOUT_MS }),
    );
    // A new frame that hangs or moves on says nothing about the page round it.
    if (!answer && run.newcomers.has(page)) run.pages.delete(page);
    return answer;
  };
  const answers = (await Promise.all([...run.pages].map(ask))).filter((answer) => answer !== undefined);
  for (const answer of answers) await run.absorb(answer);
  for (const page of run.pages) {
    if (!page.gone.aborted) continue;
    run.pages.delete(page);
    run.replaced = true;
    run.leavingAt = 0;
  }
  return answers.length < run.pages.size ? undefined : answers;
}

class Settling {
  private since = Date.now();
  /** When something was last seen that is sure to end. */
  private busyAt = this.since;
  private wasRequesting = true;
  private rounds = 0;
  private pollMs = POLL_MS;
  /** When the current round of requests was first seen. */
  private roundAt = 0;

  constructor(private readonly run: Run) {}

  async wait(): Promise<Rest> {
    const { run } = this;
    const giveUpAt = Date.now() + Math.min(LIMITS.navigation, run.call.timeLeft() - PROBE_TIMEOUT_MS);
    for (;;) {
      const verdict = await this.look();
      if (verdict) return verdict;
      if (Date.now() > giveUpAt) return 'still-changing';
      await this.pause();
    }
  }

  /** A probe makes the page work out its styles, so one that waits for the network is left alone until that ends. */
  private async pause(): Promise<void> {
    const { tab, navigation, requestMark } = this.run;
    const end = Date.now() + REQUEST_POLL_MS;
    const awaitsNetwork = (): boolean => tab.requests.since(requestMark, true).running.length > 0;
    if (!awaitsNetwork()) return navigation.changed(this.pollMs);
    let navigated = false;
    const moved = navigation.changed(REQUEST_POLL_MS).then(() => {
      navigated = true;
    });
    while (!navigated && awaitsNetwork() && Date.now() < end) {
      await Promise.race([moved, tab.requests.changed(end - Date.now())]);
    }
  }

  private async look(): Promise<Rest | undefined> {
    const { run } = this;
    const activities = await probeAll(run, this.wasRequesting);
    const { pending, error, documentId } = await run.navigation.state();
    if (pending) {
      run.leavingAt = 0;
      return undefined;
    }
    if (error && error !== 'net::ERR_ABORTED') return 'interrupted';
    const top = [...run.pages].find(({ frameId }) => frameId === 'top');
    // The old document may go on answering for a moment after the new one has come.
    if (!top || (documentId && top.documentId !== documentId)) return this.enterNewDocument(documentId);
    if (Date.now() - run.leavingAt < LIMITS.leaving) return undefined;
    if (await watchNewFrames(run)) {
      this.busyAt = Date.now();
      this.wasRequesting = true;
      return undefined;
    }
    if (!activities) {
      if (Date.now() - this.busyAt < PROBE_TIMEOUT_MS) return undefined;
      return this.giveUp();
    }
    return this.judge(activities);
  }

  private async enterNewDocument(documentId?: string): Promise<Rest | undefined> {
    const { run } = this;
    try {
      const late = new Promise<undefined>((resolve) => setTimeout(resolve, PROBE_TIMEOUT_MS));
      const page = await Promise.race([run.tab.page(), late]);
      if (!page) {
        run.enterDocument();
        return this.giveUp();
      }
      if (documentId && page.documentId !== documentId) return undefined;
      if (page.documentId !== run.origin?.documentId) run.enterDocument();
      await run.lookOn(page);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      run.enterDocument();
      if (error.code === 'RESTRICTED_PAGE') return 'settled';
      if (error.code === 'NAVIGATION_FAILED') return 'interrupted';
      if (error.code !== 'NAVIGATED') throw error;
      return undefined;
    }
    this.since = this.busyAt = Date.now();
    this.wasRequesting = true;
    this.rounds = 0;
    return this.look();
  }

  private giveUp(): Rest {
    this.run.silent = true;
    this.run.remarks.add('The page does not answer. It is busy, or shows a dialog that the user must answer.');
    return 'interrupted';
  }

  private async judge(activities: Activity[]): Promise<Rest | undefined> {
    const { run } = this;
    const now = Date.now();
    const age = now - this.since;
    this.pollMs = POLL_MS;
    const requests = run.tab.requests.since(run.requestMark, true);
    const data = requests.running;
    if (data.length > 0 && data.every(({ ageMs }) => now - ageMs > this.roundAt)) {
      this.rounds++;
      this.roundAt = now;
    }
    // Chrome reports a response a moment before the page gets to it.
    const justEnded = this.wasRequesting && requests.started > 0;
    // A frame gets its document some time after the response, when its process is ready.
    const awaited = data.length > 0 || run.navigation.framesSince(run.markedAt).pending;
    this.wasRequesting = awaited || requests.quietMs < QUIET_MS || activities.some((each) => each.requesting);
    const parses = activities.some(({ readyState }) => readyState === 'loading');
    if (this.wasRequesting) {
      this.busyAt = now;
      return !parses && (age > LIMITS.request || this.rounds > MAX_ROUNDS) ? 'still-changing' : undefined;
    }
    if (justEnded) return undefined;
    const loads =
      (run.replaced || run.newcomers.size > 0) && activities.some(({ readyState }) => readyState !== 'complete');
    if (age < LIMITS.asset && (loads || parses)) return undefined;
    // With no request left, it may stay so for good, as after `document.open()`.
    if (parses) return 'still-changing';
    const changed = run.replaced || activities.some((each) => each.changed);
    const reacted = changed && !activities.some(({ promises }) => promises);
    const timer = Math.min(...activities.map(({ nextTimerMs }) => nextTimerMs ?? Number.POSITIVE_INFINITY));
    const limit = reacted ? LIMITS.timer + this.requestTime(requests.quietMs) : LIMITS.lateTimer;
    if (age + timer < limit && (timer <= SHORT_TIMER_MS || !reacted)) {
      this.busyAt = now;
      this.pollMs = Math.min(Math.max(timer, POLL_MS), SLOW_POLL_MS);
      return undefined;
    }
    // The next look falls just after the end of the quiet time, and not just before it.
    const stillToWait = Math.ceil(QUIET_MS - Math.min(...activities.map(({ quietMs }) => quietMs)));
    if (stillToWait < 2 * POLL_MS) this.pollMs = Math.max(stillToWait, 1);
    if (activities.some(({ animating }) => animating)) this.pollMs = SLOW_POLL_MS;
    if (activities.some(({ animating, quietMs }) => animating || quietMs < QUIET_MS)) {
      if (now - this.busyAt < CHURN_MS) return undefined;
      await Promise.all([...run.pages].map((page) => unlessFrameFails(page.ask('ignoreRestless', null))));
      return 'still-changing';
    }
    // An animation that runs on an interval, as jQuery's do, is quiet between two of its ticks.
    const ticks = activities.some((each) => each.repeats && each.changed);
    if (now - this.busyAt < CHURN_MS && (ticks || activities.some(({ rendering }) => rendering))) return undefined;
    return ticks || (!reacted && Number.isFinite(timer)) ? 'still-changing' : 'settled';
  }

  /** How much of the wait went on requests. */
  private requestTime(quietMs: number): number {
    return Math.max(0, Date.now() - quietMs - this.since);
  }
}
