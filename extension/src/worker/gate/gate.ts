import { ToolError } from '../../../../protocol/errors.ts';
import { declarations } from '../../../../protocol/generated/declarations.ts';
import type { Agent, CallParams, CallResult, ErrorCode, ToolName } from '../../../../protocol/generated/types.ts';
import { isToolName, parseArguments, parseToolName } from '../../../../protocol/tools.ts';
import type { BrowserTool, TabHandle, TabTool, ToolOutput, Tools } from '../handles.ts';
import type { CallChannel } from '../link/contract.ts';
import type { Exposure } from '../state/exposure.ts';
import type { WorkerState } from '../state/state.ts';
import { BrowserAccess } from './browser-handle.ts';
import { chooseTab } from './choose-tab.ts';
import { Job } from './job.ts';
import { refuseStrayPlaceholders } from './placeholders.ts';
import { Popups } from './popups.ts';
import { approvalVoid, tabNotFound } from './refusals.ts';
import { failure, pending, success } from './results.ts';
import { createTabHandle } from './tab-handle.ts';
import { Tokens } from './tokens.ts';
import { Visit } from './visit.ts';
import { WriterQueue } from './writer-queue.ts';

interface Run {
  job: Job;
  tool: string;
  visits: Visit[];
  browser?: BrowserAccess;
  result?: Promise<CallResult>;
}

/**
 * Every call passes here: it is validated, decided, queued, given handles that decide again at each use, and its
 * result is checked before it leaves.
 */
export class Gate {
  readonly popups: Popups;
  private readonly runs = new Set<Run>();
  private readonly tokens = new Tokens<Run>();
  private readonly queue = new WriterQueue();
  private readonly commitTimes = new Map<number, number>();

  constructor(
    private readonly state: WorkerState,
    private readonly exposure: Exposure,
    private readonly tools: Tools,
    private readonly onFailure: (agent: Agent, code: ErrorCode) => void,
  ) {
    this.popups = new Popups(state);
    state.consent.onChange(({ cause }) => {
      for (const { visits, job } of this.runs) {
        for (const visit of visits) visit.review();
        if (cause === 'revoke_all' || cause === 'stopped') job.abort(approvalVoid('The user revoked all sharing.'));
      }
    });
  }

  async call(params: CallParams, channel: CallChannel): Promise<CallResult> {
    const run = this.runFor(params);
    const outcome = (): Promise<CallResult> => (run.result ??= this.execute(run, params));
    const result = await run.job.serve(channel, params.deadline, outcome);
    if (result) return result;
    const token = this.tokens.issue(this.state.link.instanceId, params.agent, run);
    return { ...failure(pending(token), run.job, true), tabId: this.usedTab(run) };
  }

  /** Reads a tab for an agent while no call waits, decided like a quiet call of `tool`: see `show/errand.ts`. */
  async errand<T>(job: Job, tool: ToolName, tabId: string, work: (tab: TabHandle) => Promise<T>): Promise<T> {
    const run: Run = { job, tool, visits: [] };
    this.runs.add(run);
    try {
      const result = await job.abortable(this.enter(run, tool, tabId, true).then(work));
      await run.visits[0]?.leave(false);
      return result;
    } finally {
      await job.finish();
      this.runs.delete(run);
    }
  }

  busyTabs(): Set<number> {
    const running = [...this.runs].filter(({ job }) => !job.isWaitingForUser);
    return new Set(running.flatMap(({ visits }) => visits.map((visit) => visit.chromeId)));
  }

  navigated(chromeId: number): void {
    this.commitTimes.set(chromeId, Date.now());
    for (const visit of this.visitsOn(chromeId)) visit.navigated();
  }

  closed(chromeId: number): void {
    this.commitTimes.delete(chromeId);
    this.popups.closed(chromeId);
    for (const visit of this.visitsOn(chromeId)) if (!visit.isClosing) visit.job.abort(tabNotFound());
  }

  /** `commit` takes up the run that its token names. With a bad token it is a run of its own, which fails. */
  private runFor({ tool, arguments: args, agent }: CallParams): Run {
    const parked =
      tool === 'commit' && typeof args.token === 'string' ? this.tokens.redeem(args.token, agent) : undefined;
    return parked ?? { job: new Job(agent), tool, visits: [] };
  }

  private async execute(run: Run, params: CallParams): Promise<CallResult> {
    const { job, tool } = run;
    this.runs.add(run);
    let output = await job.abortable(this.dispatch(run, params.arguments)).catch(ToolError.from);
    const failed = output instanceof ToolError;
    const checks = job.abortable(Promise.all(run.visits.map((visit) => visit.leave(failed))));
    output = await checks.then(() => output, ToolError.from);
    await job.finish();
    this.runs.delete(run);
    if (output instanceof ToolError) this.onFailure(job.agent, output.code);
    const result =
      output instanceof ToolError
        ? failure(output, job, isToolName(tool) && declarations[tool].changes)
        : success(output);
    const tabId = this.usedTab(run);
    this.state.audit.record({
      kind: 'call',
      action: isToolName(tool) ? tool : 'unknown',
      agent: job.agent.name,
      tabId,
      site: run.visits[0]?.site,
      outcome: output instanceof ToolError ? output.code : 'ok',
    });
    return { ...result, tabId };
  }

  private async dispatch(run: Run, rawArguments: unknown): Promise<ToolOutput> {
    const name = parseToolName(run.tool);
    const args = parseArguments(name, rawArguments);
    if (name === 'commit') throw approvalVoid('That token is unknown, used or expired.');
    if (declarations[name].changes) refuseStrayPlaceholders(args);
    const enter = (tabId?: string): Promise<TabHandle> =>
      this.enter(run, name, tabId, 'quiet' in args && args.quiet === true);
    // The arguments were validated for this very tool, which the table's types cannot follow.
    const tabTool = this.tools.tab?.[name] as TabTool<ToolName> | undefined;
    const browserTool = this.tools.browser?.[name] as BrowserTool<ToolName> | undefined;
    if (tabTool) return tabTool(args, await enter('tabId' in args ? args.tabId : undefined), run.job);
    if (!browserTool)
      throw new ToolError('UNKNOWN_TOOL', `This browser does not have ${name}.`, 'Update the extension.');
    run.browser = new BrowserAccess(this.state, run.job, this.exposure, enter);
    return browserTool(args, run.browser, run.job);
  }

  private async enter(run: Run, name: ToolName, tabId: string | undefined, quiet: boolean): Promise<TabHandle> {
    const decided = await chooseTab(this.state, run.job.agent, tabId);
    run.job.signal.throwIfAborted();
    const lastCommitAt = (): number => this.commitTimes.get(decided.tab.id) ?? 0;
    const visit = new Visit(this.state, run.job, declarations[name], this.queue, decided, lastCommitAt);
    run.visits.push(visit);
    this.state.audit.announce();
    await visit.enter();
    this.exposure.hurry(visit.chromeId);
    return createTabHandle(visit, this.popups, this.exposure, quiet);
  }

  private usedTab({ browser, visits: [visit] }: Run): string | undefined {
    return browser ? browser.usedTab : visit?.tabId;
  }

  private visitsOn(chromeId: number): Visit[] {
    return [...this.runs].flatMap(({ visits }) => visits.filter((visit) => visit.chromeId === chromeId));
  }
}
