import { ToolError } from '../../../../protocol/errors.ts';
import type { Agent } from '../../../../protocol/generated/types.ts';
import { recallTab } from '../../browser/tab-memory.ts';
import { queryTabs, type Tab } from '../../browser/tabs.ts';
import { tabLine } from '../../tools/tabs/tab-line.ts';
import type { WorkerState } from '../state/state.ts';
import { listed } from './browser-handle.ts';
import { tabNotFound } from './refusals.ts';
import type { Decided } from './visit.ts';

const MAX_CANDIDATES = 20;

/** The tab that a call names, or else the only one that the agent can see. Never "the one that the user is on". */
export async function chooseTab(state: WorkerState, agent: Agent, tabId: string | undefined): Promise<Decided> {
  const decide = (tab: Tab | undefined): Decided[] => {
    const access = tab && state.consent.access(agent.id, tab);
    return tab && access && access.state !== 'hidden' ? [{ tab, access }] : [];
  };
  const chromeId = tabId === undefined ? undefined : state.chromeIdOf(tabId);
  const tabs = tabId === undefined ? await queryTabs() : chromeId === undefined ? [] : [await recallTab(chromeId)];
  const known = tabs.flatMap(decide);
  const open = known.filter(({ access }) => access.state === 'open');
  if (open.length > 1) {
    const lines = open
      .slice(0, MAX_CANDIDATES)
      .flatMap(({ tab }) => listed(state, agent, tab) ?? [])
      .map(tabLine);
    throw new ToolError('AMBIGUOUS_TAB', `You can see ${open.length} tabs:\n${lines.join('\n')}`, 'Pass tabId.');
  }
  const chosen = open[0] ?? (known.length === 1 ? known[0] : undefined);
  if (!chosen) throw tabNotFound();
  return chosen;
}
