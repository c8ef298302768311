import type { AuditEvent } from '../../../../protocol/generated/types.ts';
import type { Card } from '../../consent/cards.ts';
import { siteOf } from '../../consent/origins.ts';
import type { Settings, Share } from '../../consent/state.ts';
import { originsOf } from '../../schedules/check.ts';
import type { Plan } from '../../schedules/schedule.ts';
import type { Link } from '../link/contract.ts';
import type { Decision } from './card-desk.ts';
import type { ConsentEvent } from './consent-store.ts';

const KEPT_EVENTS = 500;
/** An event takes the same way as its call's result, which someone is waiting for. */
const RESULT_HEAD_START_MS = 10;

/** Who was given what, and what they did: kept here for the activity view, and sent to the host for its file. */
export class AuditTrail {
  readonly events: AuditEvent[] = [];
  private readonly listeners: (() => void)[] = [];

  constructor(
    private readonly link: Link,
    private readonly handleOf: (chromeId: number) => string,
  ) {}

  record(details: Omit<AuditEvent, 'time'>): void {
    const event = { time: Date.now(), ...details };
    if (this.events.push(event) > KEPT_EVENTS) this.events.shift();
    setTimeout(() => this.link.audit(event), RESULT_HEAD_START_MS);
    this.announce();
  }

  recordDecision({ agent, question }: Card, { approved, unanswered }: Decision): void {
    const urls = 'urls' in question ? question.urls : 'origin' in question ? [question.origin] : [];
    this.record({
      kind: 'decision',
      action: question.kind,
      agent: agent.name,
      tabId: 'tab' in question && question.tab !== undefined ? this.handleOf(question.tab) : undefined,
      site: urls.map(siteOf).join(' ') || undefined,
      outcome: approved ? 'approved' : unanswered ? 'unanswered' : 'denied',
    });
  }

  recordSchedule(kind: 'grant' | 'revocation', { agent, sites, level }: Plan): void {
    const site = originsOf(sites).map(siteOf).join(' ');
    this.record({ kind, action: 'schedule', agent, site, outcome: kind === 'grant' ? level : undefined });
  }

  recordConsent({ before, after, cause }: ConsentEvent): void {
    const [had, has] = [before, after].map(({ shares }) => new Map(shares.map((share) => [share.id, share])));
    for (const share of before.shares) if (!has?.has(share.id)) this.recordShare('revocation', cause, share);
    for (const share of after.shares) {
      const isChanged = (cause === 'update_share' || cause === 'waive') && had?.get(share.id) !== share;
      if (isChanged || !had?.has(share.id)) this.recordShare('grant', cause, share);
    }
    for (const [kind, from, to] of [
      ['revocation', before, after],
      ['grant', after, before],
    ] as const) {
      for (const site of from.always.filter((each) => !to.always.includes(each))) {
        this.record({ kind, action: 'always', agent: site.agentName, site: siteOf(site.origin) });
      }
      for (const { callerName, agent } of from.delegations.filter((each) => !to.delegations.includes(each))) {
        this.record({ kind, action: 'delegation', agent: `${agent} for ${callerName}` });
      }
      for (const tab of to.held.filter((each) => !from.held.includes(each) && cause !== 'tab_closed')) {
        this.record({ kind, action: kind === 'grant' ? 'resume' : 'pause', tabId: this.handleOf(tab) });
      }
    }
    const changed = before.settings === after.settings ? [] : changedSettings(before.settings, after.settings);
    if (changed.length > 0 || cause === 'preset')
      this.record({ kind: 'decision', action: [`${cause}:`, ...changed].join(' ') });
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  announce(): void {
    for (const listener of this.listeners) listener();
  }

  private recordShare(kind: 'grant' | 'revocation', action: string, share: Share): void {
    this.record({
      kind,
      action,
      agent: agentNames(this.link, share)?.join(', '),
      tabId: share.scope === 'tab' ? this.handleOf(share.tab) : undefined,
      site: share.scope === 'everything' ? '*' : siteOf(share.origin),
      outcome: kind === 'grant' ? share.level : undefined,
    });
  }
}

/** Lists are only named: they hold paths, and sites that agents must not learn of. */
function changedSettings(before: Settings, after: Settings): string[] {
  const old = new Map(Object.entries(before).map(([name, value]) => [name, JSON.stringify(value)]));
  return Object.entries(after)
    .filter(([name, value]) => JSON.stringify(value) !== old.get(name))
    .map(([name, value]) => (typeof value === 'object' ? name : `${name}=${value}`));
}

export function agentNames(link: Link, share: Share): string[] | undefined {
  return share.agents?.map((id) => link.agents.find((agent) => agent.id === id)?.name ?? id);
}
