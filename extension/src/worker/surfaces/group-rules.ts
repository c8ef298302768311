import { kindOf } from '../../../../protocol/agents.ts';
import type { GroupLook, StripTab } from '../../browser/groups.ts';

/** Where a tab is or belongs: the shared group, one agent's group, or none of ours. */
export type Place = 'shared' | `agent:${string}` | 'outside';

const BOLT = '⚡';
/** People do not type a no-break space, so a group of their own such as "⚡ Urgent" is never taken for ours. */
const AGENT_PREFIX = `${BOLT}\u00a0`;

/** Chats' groups all have one name, so their colours tell them apart. */
const CHAT_COLORS = ['green', 'cyan', 'orange', 'pink', 'yellow'] as const;

export function agentOf(place: Place): string | undefined {
  return place.startsWith('agent:') ? place.slice('agent:'.length) : undefined;
}

export function isChats(place: Place): boolean {
  return kindOf(agentOf(place) ?? '') === 'chat';
}

/** `others` are the places that have a group already. */
export function lookOf(place: Place, agentName: string, others: Place[]): GroupLook {
  if (place === 'shared') return { title: BOLT, color: 'blue' };
  const color = isChats(place) && CHAT_COLORS[others.filter(isChats).length % CHAT_COLORS.length];
  return { title: AGENT_PREFIX + agentName, color: color || 'purple' };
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
  if (home === to) return undefined;
  if (isChats(to)) return tab.isInHand ? 'share' : undefined;
  if (home === 'shared') return undefined;
  return to === 'shared' && tab.isInHand ? 'share' : 'offer';
}
