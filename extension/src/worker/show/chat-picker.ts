import { chatAgentId } from '../../../../protocol/agents.ts';
import { toBase64 } from '../../browser/base64.ts';
import { getTab } from '../../browser/tabs.ts';
import { hideSecrets } from '../../saved/echoes.ts';
import { letUserPick } from '../../tools/show/pick.ts';
import { PICK_PORT, type PickReply, type PickRequest } from '../../ui/panel/show/contract.ts';
import { t } from '../../ui/shared/text.ts';
import type { WorkerState } from '../state/state.ts';
import { isOwnPage } from '../surfaces/pages.ts';
import { errand } from './errand.ts';

/**
 * Only sending a message shares a tab with a chat. Until then the pick reads the page under a share of its own, which
 * lasts as long as the pick and names an agent for which no token exists.
 */
async function pick(state: WorkerState, { tab: id, chatId }: PickRequest, signal: AbortSignal): Promise<PickReply> {
  const tab = await getTab(id);
  if (!tab) return { failed: true };
  const isShared = chatId !== undefined && state.consent.access(chatAgentId(chatId), tab).state === 'open';
  const agent = { id: chatAgentId(isShared ? chatId : crypto.randomUUID()), name: t('showPick') };
  if (!isShared)
    void state.consent.byUser({
      type: 'share_site',
      agent: agent.id,
      tab: id,
      url: tab.url,
      options: { level: 'read' },
    });
  try {
    return await errand({ agent, tabId: state.handleOf(id) }, signal, async (handle) => {
      await handle.page();
      const text = await letUserPick(handle, {});
      return text
        ? {
            picked: {
              data: await toBase64(new Blob([hideSecrets(text)])),
              url: hideSecrets((await handle.info()).url),
            },
          }
        : {};
    });
  } finally {
    if (!isShared) void state.consent.byOther({ type: 'end_agent', agent: agent.id });
  }
}

export function serveChatPicker(ready: Promise<WorkerState>): void {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== PICK_PORT) return;
    if (!isOwnPage(port.sender)) return port.disconnect();
    const closed = new AbortController();
    port.onDisconnect.addListener(() => closed.abort());
    port.onMessage.addListener(async (request: PickRequest) => {
      const reply = await pick(await ready, request, closed.signal).catch((): PickReply => ({ failed: true }));
      if (!closed.signal.aborted) port.postMessage(reply);
    });
  });
}
