import { kindOf } from '../../../../protocol/agents.ts';
import { ToolError } from '../../../../protocol/errors.ts';
import type { Agent } from '../../../../protocol/generated/types.ts';
import { entryTo, levelOn } from '../../consent/access.ts';
import { judgeSite } from '../../consent/filter.ts';
import { BLANK, originOf } from '../../consent/origins.ts';
import { risksOf } from '../../consent/risk/judge.ts';
import type { Decision } from '../state/card-desk.ts';
import type { WorkerState } from '../state/state.ts';
import { confined, outsideSchedule, readOnly, siteBlocked } from './refusals.ts';

/** The address as Chrome will read it. Only http(s) and about:blank may be opened. */
export function parseOpenable(url: string): string {
  const address = URL.parse(url);
  if (address && (/^https?:$/.test(address.protocol) || address.href === BLANK)) return address.href;
  throw new ToolError(
    'INVALID_ARGUMENT',
    'Argument "url" must be a whole http or https address, or about:blank.',
    'Give one such as https://example.com/.',
    'not_started',
  );
}

/** Whether the user has to be asked before the agent goes to an address. Throws if it may not go at all. */
export function isNewSite(state: WorkerState, agent: Agent, url: string, tab?: number): boolean {
  const { entry } = entryTo(state.consent.current, agent.id, url, Date.now(), tab);
  if (entry === 'blocked') throw siteBlocked();
  if (entry === 'read_only') throw readOnly();
  if (entry === 'confined') throw confined();
  if (entry === 'ask' && kindOf(agent.id) === 'run') throw outsideSchedule('site');
  return entry === 'ask';
}

/** Opening a tab is a change like navigating: it is approved at the level ask, and below full if its address is risky. */
export function asksToOpen({ consent: { current } }: WorkerState, agent: Agent, url: string): boolean {
  const entry = entryTo(current, agent.id, url, Date.now());
  if (entry.entry !== 'allowed') return false;
  const level = levelOn(current, entry.source ?? {}, url);
  if (level === 'ask' && entry.source) return true;
  return level !== 'full' && risksOf({ action: 'navigate', destination: url }, current.settings.riskWords).length > 0;
}

/** A chat is over too soon for "always" to mean anything. */
export function isRememberable(state: WorkerState, agent: Agent, urls: string[]): boolean {
  return (
    kindOf(agent.id) === 'client' &&
    urls.every((url) => judgeSite(state.consent.current.settings.filter, url) === 'allow')
  );
}

export function rememberIfAsked(state: WorkerState, agent: Agent, urls: string[], decision: Decision): void {
  if (!decision.approved || decision.remember !== 'always' || !isRememberable(state, agent, urls)) return;
  for (const url of urls) {
    const site = { agent: agent.id, agentName: agent.name, origin: originOf(url) };
    void state.consent.byUser({ type: 'remember_site', site });
  }
}
