import { chatIdOf } from '../../../../protocol/agents.ts';
import { holderOf } from '../../consent/shares.ts';
import { readTabChats } from '../../ui/panel/tab-chats.ts';
import type { UserServices } from '../state/services.ts';

/** Before the link stops: after that, nothing in this browser could show or stop a task that its panel began. */
export async function stopChats({ link, consent }: UserServices): Promise<void> {
  const holding = consent().shares.flatMap((share) => chatIdOf({ id: holderOf(share) ?? '', name: '' }) ?? []);
  for (const chatId of new Set([...holding, ...(await readTabChats()).values()])) {
    link.chat('chats/stop', { chatId, release: true }).catch(() => undefined);
  }
}
