import { chatIdOf, runAgentId } from '../../../../protocol/agents.ts';
import { holderOf } from '../../consent/shares.ts';
import { readTabChats } from '../../ui/panel/tab-chats.ts';
import type { UserServices } from '../state/services.ts';

/** Before the link stops: after that, nothing in this browser could show or stop a task that its panel began. */
export async function stopChats({ link, consent }: UserServices): Promise<void> {
  const holders = consent().shares.map(holderOf);
  const holding = holders.flatMap((id = '') => chatIdOf({ id, name: '' }) ?? []);
  for (const chatId of new Set([...holding, ...(await readTabChats()).values()])) {
    // A scheduled run ends with the link, as interrupted. A stop from here would race with that.
    if (holders.includes(runAgentId(chatId))) continue;
    link.chat('chats/stop', { chatId, release: true }).catch(() => undefined);
  }
}
