import { stored } from '../../browser/storage.ts';
import { urlOf } from '../../ui/contract.ts';

/** A browser that loads the extension from its command line reports an install at every start, hence the record. */
export function startFirstRun(): void {
  chrome.runtime.onInstalled.addListener(async ({ reason }) => {
    const welcomed = stored<boolean>('welcomed', 1);
    if (reason !== 'install' || (await welcomed.load())) return;
    await Promise.all([welcomed.save(true), chrome.tabs.create({ url: urlOf('welcome') })]);
  });
}
