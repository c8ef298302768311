import { Problem } from '../../state/problem.ts';
import { ModelFailure } from './failure.ts';
import { refreshModels } from './list.ts';
import type { ProviderId } from './providers.ts';
import type { AccountForm, ModelSettings } from './settings.ts';

/** Stores a provider only once it has answered, so that a slip replaces no working key. */
export async function addProvider(settings: ModelSettings, provider: ProviderId, form: AccountForm): Promise<void> {
  const account = settings.draft(provider, form);
  try {
    const models = await refreshModels(settings.home, account);
    if (models.length === 0) throw new Problem('The provider lists no model.', 'Install one there, or name one.');
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    if (error.status === 401) throw new Problem(error.message, 'Check the key.');
    // Some servers chat and have no list.
    if (!account.model) throw new Problem(error.message, 'Check the base URL, or name a model if it has no list.');
  }
  settings.save(account);
}
