import { readAttachment } from './history/attachments.ts';
import { exportChat } from './history/export.ts';
import type { Link } from './services.ts';
import type { Chats } from './turns/chats.ts';
import type { Followers } from './turns/followers.ts';

/** Answers the requests of protocol/schemas/chat/chats.json. */
export function addChatRequests(link: Link, chats: Chats, followers: Followers): void {
  const senders = new Map<string, number>();
  // With its browser gone, no next message is coming. A task that runs goes on.
  link.onClose((connection) => {
    for (const [chatId, sender] of senders)
      if (sender === connection && senders.delete(chatId)) void chats.rest(chatId);
  });
  // A run's grant and its time limit are its browser's, so unlike a chat it does not go on without that browser.
  const runs = new Map<string, number>();
  link.onClose((closed) => {
    for (const [chatId, connection] of runs) if (connection === closed) void chats.stop(chatId);
  });

  link.handle('chats/send', async (message, { connection, instanceId }) => {
    const { chatId, schedule } = message;
    senders.set(chatId, connection);
    followers.connect(chatId, connection);
    const { info, ended } = await chats.send(message, { kind: schedule ? 'schedule' : 'panel', schedule, instanceId });
    if (schedule) runs.set(chatId, connection);
    void ended.then(() => runs.delete(chatId));
    return info;
  });
  link.handle('chats/open', ({ chatId, after }, { connection }) => {
    const { info, log } = chats.get(chatId);
    followers.connect(chatId, connection);
    return { info, events: log.read(after) };
  });
  link.handle('chats/close', ({ chatId }, { connection }) => {
    followers.disconnect(chatId, connection);
    return {};
  });
  link.handle('chats/stop', async ({ chatId, release }) => {
    await chats.stop(chatId);
    if (release) await chats.rest(chatId);
    return {};
  });
  link.handle('chats/answer', ({ chatId, id, optionId }) => {
    chats.answer(chatId, id, optionId);
    return {};
  });
  link.handle('chats/configure', ({ chatId, settings }) => chats.get(chatId).configure(settings));
  link.handle('chats/list', (filter) => chats.list(filter));
  link.handle('chats/export', ({ chatId, format }) => {
    const { info, log } = chats.get(chatId);
    return exportChat(info, log.read(), format);
  });
  link.handle('chats/attachment', async ({ chatId, id }) => ({
    data: (await readAttachment(chats.get(chatId).ownFolder, id)).toString('base64'),
  }));
  link.handle('chats/delete', async ({ chatId }) => {
    await chats.delete(chatId);
    return {};
  });
}
