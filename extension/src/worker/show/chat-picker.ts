import { toBase64 } from '../../browser/base64.ts';
import { hideSecrets } from '../../saved/echoes.ts';
import { letUserPick } from '../../tools/show/pick.ts';
import { PICK_PORT, type PickReply, type PickRequest } from '../../ui/panel/show/contract.ts';
import type { WorkerState } from '../state/state.ts';
import { isOwnPage } from '../surfaces/pages.ts';
import { readForUser } from './gesture.ts';

function pick(state: WorkerState, { tab }: PickRequest, signal: AbortSignal): Promise<PickReply> {
  return readForUser(state, tab, signal, async (handle) => {
    await handle.page();
    const text = await letUserPick(handle, {});
    if (!text) return {};
    const [data, { url }] = await Promise.all([toBase64(new Blob([hideSecrets(text)])), handle.info()]);
    return { picked: { data, url: hideSecrets(url) } };
  });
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
