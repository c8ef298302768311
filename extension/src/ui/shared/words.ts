import { kindOf } from '../../../../protocol/agents.ts';
import { LEVELS, type Level } from '../../consent/levels.ts';
import type { View } from '../contract.ts';
import { oneLine, t } from './text.ts';

export const LEVEL_OPTIONS = LEVELS.map((level): [Level, string] => [level, t(`level_${level}`)]);

const UNNAMED = { client: 'someAgent', chat: 'chatAgent', run: 'runAgent' } as const;

/** Left out, `names` means every agent. */
export function listAgents(names: string[] | undefined): string {
  return names ? new Intl.ListFormat(t('language')).format(names.map(oneLine)) : t('allAgents');
}

export function nameAgents(view: Pick<View, 'agents'>, ids: string[] | undefined): string {
  return listAgents(ids?.map((id) => view.agents.find((agent) => agent.id === id)?.name ?? t(UNNAMED[kindOf(id)])));
}
