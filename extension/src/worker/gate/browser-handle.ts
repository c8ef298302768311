import { kindOf } from '../../../../protocol/agents.ts';
import { ToolError } from '../../../../protocol/errors.ts';
import type { Agent, ToolArguments } from '../../../../protocol/generated/types.ts';
import { recallTabs } from '../../browser/tab-memory.ts';
import { bringToFront, createBlankTab, getTab, queryTabs, type Tab, watchTab } from '../../browser/tabs.ts';
import { isConfinedElsewhere, ownerOf } from '../../consent/access.ts';
import { BLANK, originOf, parseSite } from '../../consent/origins.ts';
import type { BrowserHandle, ListedTab, TabHandle } from '../handles.ts';
import { proposeSchedule } from '../schedules/proposal.ts';
import type { Exposure } from '../state/exposure.ts';
import type { WorkerState } from '../state/state.ts';
import { sharedTabs } from '../state/tab-events.ts';
import { askUser } from './ask-user.ts';
import { consultCritic, hasCritic } from './critic.ts';
import { startTask, type TaskRequest } from './delegation.ts';
import type { Job } from './job.ts';
import { approvalVoid, confined, tabNotFound } from './refusals.ts';
import { asksToOpen, isNewSite, isRememberable, parseOpenable, rememberIfAsked } from './sites.ts';
import { infoOf } from './tab-handle.ts';

const LOAD_TIMEOUT_MS = 15_000;

export function listed(state: WorkerState, agent: Agent, tab: Tab | undefined): ListedTab | undefined {
  const access = tab && state.consent.access(agent.id, tab);
  if (!tab || access?.state !== 'open') return undefined;
  const consent = state.consent.current;
  return {
    ...infoOf(tab),
    id: state.handleOf(tab.id),
    level: access.level,
    own: ownerOf(consent, tab.id) === agent.id,
    wakeAllowed: access.share.wake && !consent.settings.silent,
  };
}

export async function listTabs(state: WorkerState, agent: Agent): Promise<ListedTab[]> {
  const isEverything = state.consent.current.shares.some(({ scope }) => scope === 'everything');
  const tabs = await (isEverything ? queryTabs() : recallTabs(sharedTabs(state)));
  return tabs.flatMap((tab) => listed(state, agent, tab) ?? []);
}

/** What a tool that names no one tab can do. */
export class BrowserAccess implements BrowserHandle {
  usedTab?: string;

  constructor(
    private readonly state: WorkerState,
    private readonly job: Job,
    private readonly exposure: Exposure,
    readonly tab: (tabId: string) => Promise<TabHandle>,
  ) {}

  get instanceId(): string {
    return this.state.link.instanceId;
  }

  get label(): string {
    return this.state.link.label;
  }

  list(): Promise<ListedTab[]> {
    return listTabs(this.state, this.job.agent);
  }

  async active(): Promise<ListedTab | undefined> {
    const [tab] = await queryTabs({ active: true, lastFocusedWindow: true });
    return listed(this.state, this.job.agent, tab);
  }

  use(tabId: string): void {
    this.usedTab = tabId;
  }

  async open(address: string, active: boolean): Promise<{ tabId?: string; inFront: boolean }> {
    const { state, job } = this;
    const url = parseOpenable(address);
    const isNew = isNewSite(state, job.agent, url);
    const asks = isNew || asksToOpen(state, job.agent, url);
    const step = { action: 'navigate', destination: url } as const;
    const isReviewed = !asks && hasCritic(state, job, step);
    const doubt = isReviewed ? await consultCritic(state, job, url, step) : undefined;
    if (asks || doubt !== undefined) {
      const question = {
        kind: 'sites' as const,
        urls: [url],
        doubt,
        rememberable: isNew && isRememberable(state, job.agent, [url]),
      };
      await askUser(state, job, question, (decision) => rememberIfAsked(state, job.agent, [url], decision));
    }
    // The filter, Read-only or the shares may have changed while the card or the critic took their time.
    if ((asks || isReviewed) && isNewSite(state, job.agent, url) && !isNew)
      throw approvalVoid('The share that allowed this site has ended.');
    job.isStepOpen = true;
    const tab = await this.createOwnTab(url, isNew);
    job.signal.throwIfAborted();
    await chrome.tabs.update(tab.id, { url });
    const inFront = active && kindOf(job.agent.id) !== 'run' && !state.consent.current.settings.silent;
    if (inFront) await bringToFront(tab);
    const isShared = state.consent.access(job.agent.id, { id: tab.id, url }).state === 'open';
    const tabId = isShared ? state.handleOf(tab.id) : undefined;
    job.stepDone(`opened ${tabId ?? 'a tab'}`);
    this.usedTab = tabId;
    if (isShared && url !== BLANK) await this.waitForLoad(tab.id);
    return { tabId, inFront };
  }

  async requestSites(sites: string[], reason: string): Promise<string[]> {
    const { state, job } = this;
    const origins = [...new Set(sites.map(parseSiteArgument))];
    const urls = origins.filter((origin) => isNewSite(state, job.agent, origin));
    if (urls.length === 0) return origins;
    await askUser(
      state,
      job,
      { kind: 'sites', urls, reason, rememberable: isRememberable(state, job.agent, urls) },
      (decision) => {
        if (!decision.approved) return;
        for (const url of urls) void state.consent.byUser({ type: 'share_site', agent: job.agent.id, url });
        rememberIfAsked(state, job.agent, urls, decision);
      },
    );
    return origins;
  }

  async requestTab(reason: string): Promise<ListedTab> {
    const { state, job } = this;
    if (isConfinedElsewhere(state.consent.current, job.agent.id)) throw confined();
    const { tab: picked } = await askUser(state, job, { kind: 'pick_tab', reason }, ({ approved, tab, url }) => {
      if (approved && tab !== undefined && url !== undefined)
        void state.consent.byUser({ type: 'share_site', agent: job.agent.id, tab, url });
    });
    const tab = picked === undefined ? undefined : listed(state, job.agent, await getTab(picked));
    if (!tab) throw tabNotFound();
    return tab;
  }

  startTask(request: TaskRequest): Promise<{ taskId: string; queued: boolean }> {
    return startTask(this.state, this.job, request);
  }

  proposeSchedule(proposal: ToolArguments['propose_schedule']): Promise<Date> {
    return proposeSchedule(this.state, this.job, proposal);
  }

  /** Blank at first, so that the tab has its owner and its share before anything loads in it. */
  private async createOwnTab(url: string, isApproved: boolean): Promise<Tab> {
    const { state, job } = this;
    const tab = await createBlankTab();
    const change = { agent: job.agent.id, tab: tab.id, url };
    if (job.signal.aborted) await chrome.tabs.remove(tab.id);
    job.signal.throwIfAborted();
    void state.consent.byOther({ type: 'agent_opened', ...change });
    if (state.consent.current.settings.shareAgentTabs) {
      if (isApproved) void state.consent.byUser({ type: 'share_site', ...change });
      else void state.consent.byOther({ type: 'agent_entered', ...change });
    }
    this.exposure.review(tab);
    await this.exposure.beforeLoad(tab.id, url);
    return tab;
  }

  private async waitForLoad(chromeId: number): Promise<void> {
    await watchTab(chromeId, LOAD_TIMEOUT_MS, this.job.signal, async () => {
      const tab = await getTab(chromeId);
      const isWaiting =
        tab && (tab.status !== 'complete' || (tab.pendingUrl !== undefined && originOf(tab.url) === BLANK));
      return isWaiting ? undefined : true;
    });
  }
}

function parseSiteArgument(site: string, index: number): string {
  const origin = parseSite(site);
  if (origin) return origin;
  throw new ToolError(
    'INVALID_ARGUMENT',
    `Argument "sites[${index}]" is not a site.`,
    'Give one such as example.com or localhost:3000.',
  );
}
