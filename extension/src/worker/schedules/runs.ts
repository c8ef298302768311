import { chatIdOf, runAgentId } from '../../../../protocol/agents.ts';
import type { ChatNotice } from '../../../../protocol/chat.ts';
import type { EndReason } from '../../../../protocol/generated/chat-types.ts';
import type { Agent, ErrorCode } from '../../../../protocol/generated/types.ts';
import { getTab } from '../../browser/tabs.ts';
import type { Outcome, Schedule } from '../../schedules/schedule.ts';
import { explain } from '../chat/relay.ts';
import type { WorkerState } from '../state/state.ts';
import { report } from './report.ts';

const OUTCOMES: Partial<Record<EndReason, Outcome>> = { done: 'done', stopped: 'stopped' };

const REFUSALS: ErrorCode[] = ['NOT_ALLOWED', 'READ_ONLY', 'SITE_BLOCKED', 'TAB_PAUSED'];

const LEVEL_NOTES = {
  read: 'You can open and read pages, and change nothing.',
  act: 'Risky steps, such as sending, paying or deleting, are refused.',
  full: '',
};

function promptOf({ prompt, sites, level }: Schedule): string {
  // A site that was written with no scheme is stored as http, and covers https too.
  const hosts = sites.map((origin) => origin.replace(/^http:\/\//, ''));
  const terms = `This is a scheduled run, and nobody can answer you. Start with open_tab. Use only ${hosts.join(', ')}.`;
  return `${prompt}\n\n${terms} ${LEVEL_NOTES[level]}`.trimEnd();
}

/** Starts and ends runs. A run's grant is made here from the approved schedule, and lives only as long as the run. */
export class Runs {
  /** The chats whose end this worker will hear of, each with its count of refused calls. */
  private readonly followed = new Map<string, number>();

  constructor(private readonly state: WorkerState) {
    state.link.onChatNotice((notice) => this.hear(notice));
    for (const { running } of state.schedules.all) if (running) this.revoke(running.chatId);
  }

  get count(): number {
    return this.followed.size;
  }

  /** Its worker, its browser or the link ended under it. */
  isLost({ running }: Schedule): boolean {
    return running !== undefined && !this.followed.has(running.chatId);
  }

  async start(schedule: Schedule): Promise<void> {
    const { consent, link, schedules } = this.state;
    const { id, name, agent, sites, level } = schedule;
    const [chatId, startedAt] = [crypto.randomUUID(), Date.now()];
    this.followed.set(chatId, 0);
    try {
      // Stored first: after a crash a run may be lost, but it is never repeated.
      await schedules.update(id, { running: { chatId, startedAt } });
      if (!this.followed.has(chatId)) return;
      void consent.byUser({ type: 'start_run', agent: runAgentId(chatId), sites, level });
      const settings = { autoApprove: false, planFirst: false };
      await link.chat('chats/send', { chatId, agent, text: promptOf(schedule), settings, schedule: { id, name } });
      if (!this.followed.has(chatId)) this.stopChat(chatId);
    } catch (error) {
      if (this.followed.has(chatId)) this.end(schedule, { chatId, startedAt }, 'failed', explain(error), false);
    }
  }

  stop(schedule: Schedule, outcome: Outcome): void {
    if (!schedule.running) return;
    this.end(schedule, schedule.running, outcome);
    this.stopChat(schedule.running.chatId);
  }

  /** The grants end now. The runs are reported when the host can be reached again. */
  loseAll(): void {
    for (const chatId of this.followed.keys()) this.revoke(chatId);
  }

  /** An agent that was signed out, or could not take its one step, still ends its turn as done. */
  noteFailure(agent: Agent, code: ErrorCode): void {
    const chatId = chatIdOf(agent) ?? '';
    const count = this.followed.get(chatId);
    if (count !== undefined && REFUSALS.includes(code)) this.followed.set(chatId, count + 1);
  }

  private hear({ name, params }: ChatNotice): void {
    if (name === 'chat/lost') for (const schedule of this.state.schedules.all) this.endLost(schedule);
    if (name !== 'chats/ended' && name !== 'chats/changed') return;
    const schedule = this.state.schedules.all.find(({ running }) => running?.chatId === params.info.id);
    if (!schedule?.running) return;
    // The user wrote into the run's chat, which from then on is theirs and no part of the report.
    if (params.info.kind !== 'schedule') this.end(schedule, schedule.running, 'stopped');
    else if (name === 'chats/ended')
      this.end(schedule, schedule.running, OUTCOMES[params.reason] ?? 'failed', params.answer);
  }

  private endLost(schedule: Schedule): void {
    if (schedule.running) this.end(schedule, schedule.running, 'interrupted');
  }

  private end(
    schedule: Schedule,
    { chatId, startedAt }: NonNullable<Schedule['running']>,
    outcome: Outcome,
    answer = '',
    hasChat = true,
  ): void {
    const refusals = this.followed.get(chatId);
    this.revoke(chatId);
    void this.closeTabs(chatId);
    const problem = outcome === 'failed' ? answer : undefined;
    void report(
      this.state,
      schedule,
      { startedAt, outcome, problem, refusals, chatId: hasChat ? chatId : undefined },
      answer,
    );
  }

  private revoke(chatId: string): void {
    this.followed.delete(chatId);
    void this.state.consent.byOther({ type: 'end_agent', agent: runAgentId(chatId) });
  }

  /** A tab that the user is looking at stays. */
  private async closeTabs(chatId: string): Promise<void> {
    for (const { tab, agent } of this.state.consent.current.owned) {
      if (agent === runAgentId(chatId) && !(await getTab(tab))?.active) chrome.tabs.remove(tab).catch(() => undefined);
    }
  }

  /** With its grant gone the agent can reach nothing, so a stop that does not arrive does no harm. */
  private stopChat(chatId: string): void {
    this.state.link.chat('chats/stop', { chatId }).catch(() => undefined);
  }
}
