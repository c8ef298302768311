import { kindOf } from '../../../../protocol/agents.ts';
import type { ToolDeclaration } from '../../../../protocol/generated/types.ts';
import { recallTab } from '../../browser/tab-memory.ts';
import { type Tab, watchTab } from '../../browser/tabs.ts';
import type { Access } from '../../consent/access.ts';
import type { Question } from '../../consent/cards.ts';
import { siteOf } from '../../consent/origins.ts';
import type { Decision } from '../state/card-desk.ts';
import type { WorkerState } from '../state/state.ts';
import { askUser } from './ask-user.ts';
import type { Job } from './job.ts';
import { approvalVoid, outsideSchedule, readOnly, refusalFor, tabNotFound } from './refusals.ts';
import type { WriterQueue } from './writer-queue.ts';

/** A tab that is away counts as bouncing while it loads, and for this long after. */
const BOUNCE = { restMs: 600, totalMs: 5000 };

export type Granted = Exclude<Access, { state: 'hidden' }>;

export interface Decided {
  tab: Tab;
  access: Granted;
}

/** One job's stay on one tab. Every decision about that tab is made here, afresh each time. */
export class Visit {
  readonly tabId: string;
  /** For the audit trail: the site that the agent was given, never one that the tab strayed to. */
  readonly site: string;
  /** The job closed the tab, so there is nothing left to check. */
  isClosing = false;
  /** The job is the handoff that holds the tab. */
  isHolding = false;
  /** Runs before each wait for the user. */
  onAsk?: () => void;
  /** Something of the page went to the tool, so the tab must still be open when the result leaves. */
  private wasOpen = false;
  private release?: () => void;
  private question?: Question;

  constructor(
    readonly state: WorkerState,
    readonly job: Job,
    readonly declaration: ToolDeclaration,
    private readonly queue: WriterQueue,
    public last: Decided,
    private readonly lastCommitAt: () => number,
  ) {
    const { tab, access } = last;
    this.tabId = state.handleOf(tab.id);
    this.site =
      access.state === 'open' ? siteOf(tab.url) : access.share.scope === 'tab' ? siteOf(access.share.origin) : '*';
    job.defer(() => this.release?.());
  }

  get chromeId(): number {
    return this.last.tab.id;
  }

  accessAt(url: string): Access {
    return this.state.consent.access(this.job.agent.id, { id: this.chromeId, url });
  }

  /** Decides on where the tab is now. It may be paused or held. */
  async look(): Promise<Decided> {
    const tab = await recallTab(this.chromeId);
    this.job.signal.throwIfAborted();
    const access = tab && this.accessAt(tab.url);
    if (!tab || !access || access.state === 'hidden') throw tabNotFound();
    this.last = { tab, access };
    return this.last;
  }

  /** Decides, and throws unless the tab is open to the agent. */
  async check(): Promise<Decided> {
    const { access } = await this.look();
    if (access.state === 'paused') await this.rideOutBounce();
    if (this.last.access.state !== 'open') throw refusalFor(this.last.access);
    this.wasOpen = true;
    return this.last;
  }

  async whenOpen(timeoutMs: number): Promise<void> {
    await watchTab(
      this.chromeId,
      timeoutMs,
      this.job.signal,
      async () => (await this.look()).access.state === 'open' || undefined,
    );
    await this.check();
  }

  async enter(): Promise<void> {
    if (this.declaration.access === 'act' && this.last.access.level === 'read') throw readOnly();
    if (this.last.access.state === 'open') this.wasOpen = true;
    else if (!this.declaration.whilePaused) await this.check();
    await this.takeTurn();
  }

  /** The last check, before a result leaves. */
  async leave(failed: boolean): Promise<void> {
    // An error of a tool that never saw the page holds nothing of it, and says more than "paused" would.
    if (this.isClosing || (failed && !this.wasOpen)) return;
    await this.check();
  }

  /** Consent changed: ends the job at once if it may not go on. */
  review(): void {
    const access = this.accessAt(this.last.tab.url);
    const isTakenAway = access.state !== 'open' && access.state !== this.last.access.state;
    if (this.isClosing) return;
    if (access.state === 'hidden' || (isTakenAway && !this.isHolding)) this.job.abort(refusalFor(access));
    else if (this.declaration.access === 'act' && access.level === 'read') this.job.abort(readOnly());
  }

  /** The tab has a new top document. */
  navigated(): void {
    if (this.question?.kind === 'steps') this.job.abort(approvalVoid('The page changed while the request waited.'));
  }

  /** Asks the user, and frees the tab for other calls meanwhile. */
  async ask(question: Question, onDecision?: (decision: Decision) => void): Promise<void> {
    await this.standingBy(async () => {
      this.question = question;
      await askUser(this.state, this.job, question, onDecision);
      this.question = undefined;
    });
  }

  /** Like `ask`, for what the user does in the page itself. */
  waitForUser<T>(wait: () => Promise<T>): Promise<T> {
    if (kindOf(this.job.agent.id) === 'run') throw outsideSchedule('step');
    return this.standingBy(() => this.job.waitForUser(wait()));
  }

  private async standingBy<T>(wait: () => Promise<T>): Promise<T> {
    this.release?.();
    this.onAsk?.();
    const answer = await wait();
    await this.takeTurn();
    await this.look();
    return answer;
  }

  private async takeTurn(): Promise<void> {
    if (!this.declaration.changes) return;
    const { turn, release } = this.queue.join(this.chromeId);
    this.release = release;
    await this.job.abortable(turn);
  }

  private async rideOutBounce(): Promise<void> {
    const end = Date.now() + BOUNCE.totalMs;
    const isBack = async (): Promise<true | undefined> => (await this.look()).access.state !== 'paused' || undefined;
    for (;;) {
      const { status, pendingUrl } = this.last.tab;
      const restsAt = pendingUrl ? end : this.lastCommitAt() + (status === 'loading' ? BOUNCE.totalMs : BOUNCE.restMs);
      const wait = Math.min(restsAt, end, Date.now() + BOUNCE.restMs) - Date.now();
      if (wait <= 0 || (await watchTab(this.chromeId, wait, this.job.signal, isBack))) return;
    }
  }
}
