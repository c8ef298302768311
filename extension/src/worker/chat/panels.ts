import type { ChatNotice } from '../../../../protocol/chat.ts';
import { CHAT_PORT } from '../../ui/contract.ts';
import type { UserServices } from '../state/services.ts';
import { isOwnPage } from '../surfaces/pages.ts';

const LOST: ChatNotice = { name: 'chat/lost', params: {} };

/** Passes the chat process's notices on to the panels that are open. */
export function servePanels(ready: Promise<UserServices>): void {
  const ports = new Set<chrome.runtime.Port>();
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== CHAT_PORT) return;
    if (!isOwnPage(port.sender)) return port.disconnect();
    ports.add(port);
    port.onDisconnect.addListener(() => ports.delete(port));
    // A panel that comes back after a restart of the worker has missed notices.
    ready.then(({ link }) => {
      if (link.status.state === 'connected' && ports.has(port)) port.postMessage(LOST);
    });
  });
  ready.then(({ link }) =>
    link.onChatNotice((notice) => {
      for (const port of ports) port.postMessage(notice);
      if (ports.size > 0 || notice.name !== 'chats/events') return;
      link.chat('chats/close', { chatId: notice.params.chatId }).catch(() => undefined);
    }),
  );
}
