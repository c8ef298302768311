import { watchTab } from '../../browser/tabs.ts';
import { accessTo } from '../../consent/access.ts';
import { CARD_LIFETIME_MS, type Question } from '../../consent/cards.ts';
import { originOf } from '../../consent/origins.ts';
import type { Visit } from './visit.ts';

/**
 * Holds the tab until the user is done. If the agent cancels or the card runs out, the tab stays held until the user
 * resumes it: they may be in the middle of typing a password.
 */
export async function handOff(visit: Visit, reason: string, until?: string): Promise<void> {
  const { state, job, chromeId: tab } = visit;
  const { access, tab: start } = await visit.look();
  // What the user paused, only the user's Done ends.
  const isOwnHold = access.state !== 'held';
  const origin = access.share.scope === 'tab' ? access.share.origin : originOf(start.url);
  const question: Question = { kind: 'handoff', tab, origin, reason, until };
  visit.isHolding = true;
  const asked = visit.ask(question, ({ approved, unanswered }) => {
    if (approved || (isOwnHold && !unanswered)) void state.consent.byUser({ type: 'hold', tab, held: false });
  });
  const card = state.desk.cards.find((each) => each.question === question);
  if (!card) return asked;
  void state.consent.byOther({ type: 'handoff_started', tab });

  const isDone = async (): Promise<true | undefined> => {
    const now = await visit.look();
    if (now.access.state !== 'held') return true;
    // Only an address that the agent could read anyway is compared, so the condition tells it nothing new.
    const isHome = accessTo({ ...state.consent.current, held: [] }, job.agent.id, now.tab, Date.now()).state === 'open';
    return (
      (isOwnHold && isHome && until !== undefined && now.tab.url !== start.url && now.tab.url.includes(until)) ||
      undefined
    );
  };
  watchTab(tab, CARD_LIFETIME_MS, job.signal, isDone).then(
    (done) => done && state.desk.answer(card.id, { approved: true }),
    () => undefined,
  );
  await asked;
}
