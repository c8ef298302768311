import type { Card } from '../../consent/cards.ts';
import { siteOf } from '../../consent/origins.ts';
import { type MessageName, oneLine } from '../shared/text.ts';

/** Who asks for what, and where: a message and its values. */
export function headlineOf({ agent, question }: Card): [MessageName, ...string[]] {
  const name = oneLine(agent.name);
  if (question.kind === 'pick_tab') return ['card_pick_tab', name];
  if (question.kind === 'schedule') return ['card_schedule', name];
  if (question.kind === 'delegate') return ['card_delegate', name, oneLine(question.title)];
  if (question.kind !== 'sites') return [`card_${question.kind}`, name, siteOf(question.origin)];
  const [first = '', ...more] = new Set(question.urls.map(siteOf));
  return more.length === 0 ? ['card_site', name, first] : ['card_sites', name, String(more.length + 1)];
}
