import type { GroupLook, StripTab } from '../../browser/groups.ts';

/** Where a tab is or belongs: the shared group, one agent's group, or none of ours. */
export type Place = 'shared' | `agent:${string}` | 'outside';

const BOLT = '⚡';
/** People do not type a no-break space, so a group of their own such as "⚡ Urgent" is never taken for ours. */
const AGENT_PREFIX = `${BOLT}\u00a0`;

export function lookOf(agentName?: string): GroupLook {
  return agentName === undefined
    ? { title: BOLT, color: 'blue' }
    : { title: AGENT_PREFIX + agentName, color: 'purple' };
}

export function isOurTitle(title = ''): boolean {
  return title === BOLT || title.startsWith(AGENT_PREFIX);
}

export interface Move {
  tab: Pick<StripTab, 'isGroupable' | 'isInHand'>;
  /** Left out for a tab that is new since the last look. */
  from?: Place;
  to: Place;
  /** Where its shares say that it belongs. */
  home: Place;
}

/** What a tab's move says of the user's wish. Chrome does not tell who moved it. */
export function meaningOf({ tab, from, to, home }: Move): 'share' | 'offer' | 'unshare' | undefined {
  // A tab that is born in a group was put there by Chrome: a link from a member, a duplicate, a reopened tab.
  if (from === undefined || from === to) return undefined;
  // Pinning a tab takes it out of its group too.
  if (to === 'outside') return tab.isGroupable && home !== 'outside' ? 'unshare' : undefined;
  if (home === to || home === 'shared') return undefined;
  return to === 'shared' && tab.isInHand ? 'share' : 'offer';
}
