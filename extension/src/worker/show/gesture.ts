import { getTab } from '../../browser/tabs.ts';
import { t } from '../../ui/shared/text.ts';
import { tabNotFound } from '../gate/refusals.ts';
import type { WorkerState } from '../state/state.ts';
import { type ErrandWork, errand } from './errand.ts';

/** Reads a tab, shared or not, for a message that the user is writing. The site filter, Pause and the masks apply. */
export async function readForUser<T>(
  state: WorkerState,
  chromeId: number,
  signal: AbortSignal,
  work: ErrandWork<T>,
): Promise<T> {
  const tab = await getTab(chromeId);
  if (!tab) throw tabNotFound();
  const tabId = state.handleOf(chromeId);
  return state.consent.forGesture(tab, (id) => errand({ agent: { id, name: t('name') }, tabId }, signal, work));
}
