import { kindOf } from '../../../../protocol/agents.ts';
import { entryTo, levelOn, ownerOf } from '../../consent/access.ts';
import { isCovered, needsApproval, openRisks, type PlannedStep } from '../../consent/approval.ts';
import { judgeSite } from '../../consent/filter.ts';
import { type Level, lowerOf } from '../../consent/levels.ts';
import { isWeb, originOf, parseAddress } from '../../consent/origins.ts';
import type { StepFacts } from '../../consent/step.ts';
import type { DescribedStep, StepRequest } from '../handles.ts';
import { consultCritic, forCritic, hasCritic } from './critic.ts';
import { withDrafts } from './drafts.ts';
import { noLongerMatches, outsideSchedule, readOnly, refusalFor, siteBlocked } from './refusals.ts';
import { isNewSite, isRememberable, parseOpenable, rememberIfAsked } from './sites.ts';
import type { Visit } from './visit.ts';

/** The per-step check: level, destination, risk, and the plan that the user approved. */
export class StepCheck {
  /** What the last approved card showed, by each step's place in the batch. */
  private plan: (PlannedStep | undefined)[] = [];
  private current?: StepRequest;

  constructor(private readonly visit: Visit) {}

  /** Resolves with the facts of the step that may now be taken. */
  async pass(request: StepRequest): Promise<StepFacts> {
    const index = request.index ?? 0;
    let wasAsked = false;
    let reviewed: string | undefined;
    this.current = request;
    for (;;) {
      const described = await request.describe();
      await this.checkTab(described.facts);
      const step = await this.assess(described);
      this.checkRunSites(step);
      const isApproved = this.isApproved(index, step);
      const newSite = this.checkDestination(step.facts);
      const isAllowed = isApproved && newSite === undefined;
      const subject = isAllowed ? this.subjectOfReview(index, step) : undefined;
      if (isAllowed && (subject === undefined || subject === reviewed)) return this.enterDestination(step.facts);
      const doubt =
        isAllowed && !wasAsked
          ? await consultCritic(this.visit.state, this.visit.job, step.origin, step.facts)
          : undefined;
      if (newSite !== undefined) {
        await this.askForSite(newSite);
        // That card showed the whole address, so the step needs no second one unless it is risky too.
        if (step.risks.length === 0) this.plan[index] = step;
      } else if (wasAsked) {
        throw noLongerMatches();
      } else if (isAllowed && doubt === undefined) {
        // The critic took its time, so the step is described and judged once more.
        reviewed = subject;
      } else {
        const upcoming = (await request.upcoming?.()) ?? [];
        await this.askForSteps(index, [step, ...(await Promise.all(upcoming.map((each) => this.assess(each))))], doubt);
        wasAsked = true;
      }
    }
  }

  /** For a step that was held up after it passed: other calls had the tab meanwhile. */
  async passAgain(): Promise<void> {
    const { current } = this;
    if (current && !this.isApproved(current.index ?? 0, await this.assess(await current.describe())))
      throw noLongerMatches();
  }

  /** What the critic would see of a step. Nothing if there is no critic, or the user has seen the step themselves. */
  private subjectOfReview(index: number, { facts, document }: PlannedStep): string | undefined {
    if (this.plan[index] || !hasCritic(this.visit.state, this.visit.job, facts)) return undefined;
    return JSON.stringify([document, facts.control?.ref, forCritic(facts)]);
  }

  private isApproved(index: number, step: PlannedStep): boolean {
    const level = this.levelOn(step.origin);
    if (level === 'read' && !step.facts.action.startsWith('read_')) throw readOnly();
    if (isCovered(this.plan, index, step)) return true;
    // It is not the step that the card showed, so it does not account for what its field holds in a later one.
    this.plan[index] = undefined;
    return !needsApproval(step, level);
  }

  /** A level that is remembered for a page's site does not spread to another site's frame in it. */
  private levelOn(origin: string): Level {
    const { share, level } = this.visit.last.access;
    return lowerOf(level, levelOn(this.visit.state.consent.current, share, origin));
  }

  private async checkTab(facts: StepFacts): Promise<void> {
    const { access } = this.mayRunWhilePaused(facts) ? await this.visit.look() : await this.visit.check();
    if (access.state === 'held') throw refusalFor(access);
  }

  private mayRunWhilePaused({ action, text, destination }: StepFacts): boolean {
    const { state, job, chromeId } = this.visit;
    if (action === 'close') return ownerOf(state.consent.current, chromeId) === job.agent.id;
    return action === 'navigate' && (destination !== undefined || text === 'back');
  }

  /** A step that asks is also bound to the text that its control may send. */
  private async assess(described: DescribedStep): Promise<PlannedStep> {
    const step = this.judge(described);
    const mayAsk =
      needsApproval(step, this.levelOn(step.origin)) || hasCritic(this.visit.state, this.visit.job, step.facts);
    return mayAsk ? withDrafts(step, described.page) : step;
  }

  private judge({ facts, page }: DescribedStep): PlannedStep {
    const { state, job, last } = this.visit;
    const origin = this.originFor(page?.url);
    const context = {
      agent: job.agent.id,
      origin,
      share: last.access.share,
      level: this.levelOn(origin),
      settings: state.consent.current.settings,
    };
    return { facts, risks: openRisks(facts, context), document: page?.documentId, origin };
  }

  /** A step in a frame is a step on the frame's site. */
  private originFor(frameUrl?: string): string {
    const { tab, access } = this.visit.last;
    if (access.state !== 'open' && access.share.scope === 'tab') return access.share.origin;
    return originOf(frameUrl && isWeb(parseAddress(frameUrl)) ? frameUrl : tab.url);
  }

  /** A run acts in no other site's frame, and follows no link or form that is known to lead off its sites. */
  private checkRunSites({ origin, facts }: PlannedStep): void {
    const { state, job } = this.visit;
    if (kindOf(job.agent.id) !== 'run') return;
    for (const url of [origin, facts.destination ?? '']) {
      if (isWeb(parseAddress(url)) && entryTo(state.consent.current, job.agent.id, url, Date.now()).entry === 'ask')
        throw outsideSchedule('site');
    }
  }

  /** Returns the address if it is on a site that the user has to be asked for. */
  private checkDestination({ action, destination }: StepFacts): string | undefined {
    const { state, job, chromeId } = this.visit;
    if (destination === undefined) return undefined;
    if (action === 'navigate') {
      const url = parseOpenable(destination);
      return this.visit.accessAt(url).state !== 'open' && isNewSite(state, job.agent, url, chromeId) ? url : undefined;
    }
    // A link or form may lead off the shared site, which pauses the tab, but never to a blocked one.
    const isBlocked =
      isWeb(parseAddress(destination)) && judgeSite(state.consent.current.settings.filter, destination) === 'block';
    if (isBlocked) throw siteBlocked();
    return undefined;
  }

  private enterDestination(facts: StepFacts): StepFacts {
    const { state, job, chromeId } = this.visit;
    const url = facts.destination;
    if (url !== undefined && (facts.action === 'navigate' || isWeb(parseAddress(url)))) {
      void state.consent.byOther({ type: 'agent_entered', agent: job.agent.id, tab: chromeId, url });
    }
    return facts;
  }

  private async askForSite(url: string): Promise<void> {
    const { state, job, chromeId: tab, last } = this.visit;
    const { level, wake, screenshots } = last.access.share;
    const options = { level: level === 'full' ? undefined : level, wake, screenshots };
    const rememberable =
      ownerOf(state.consent.current, tab) === job.agent.id && isRememberable(state, job.agent, [url]);
    await this.visit.ask({ kind: 'sites', urls: [url], tab, rememberable }, (decision) => {
      if (decision.approved) void state.consent.byUser({ type: 'share_site', agent: job.agent.id, url, tab, options });
      if (rememberable) rememberIfAsked(state, job.agent, [url], decision);
    });
  }

  private async askForSteps(index: number, steps: PlannedStep[], doubt?: string): Promise<void> {
    const { state, job, chromeId: tab, last } = this.visit;
    const waivers = steps.flatMap(({ risks, origin }) =>
      risks.filter((risk) => risk !== 'upload').map((risk) => ({ agent: job.agent.id, origin, risk })),
    );
    const waivable = waivers.length > 0 && last.access.level !== 'ask';
    await this.visit.ask(
      { kind: 'steps', tab, origin: this.originFor(), steps, waivable, doubt },
      ({ approved, remember }) => {
        if (approved && waivable && remember === 'share')
          void state.consent.byUser({ type: 'waive', share: last.access.share.id, waivers });
      },
    );
    this.plan = [...new Array<undefined>(index), ...steps];
  }
}
