import type { ChatEvent } from '../../../../../protocol/generated/chat-types.ts';
import type { Link } from '../services.ts';

type Follower = number | ((event: ChatEvent) => void);

/** Who hears of a chat's new events: connections, by their number, and listeners in this process. */
export class Followers {
  private readonly byChat = new Map<string, Set<Follower>>();

  constructor(private readonly link: Link) {
    link.onClose((connection) => {
      for (const chatId of this.byChat.keys()) this.disconnect(chatId, connection);
    });
  }

  connect(chatId: string, follower: Follower): void {
    this.byChat.set(chatId, (this.byChat.get(chatId) ?? new Set()).add(follower));
  }

  disconnect(chatId: string, follower: Follower): void {
    const followers = this.byChat.get(chatId);
    if (followers?.delete(follower) && followers.size === 0) this.byChat.delete(chatId);
  }

  tell(chatId: string, event: ChatEvent): void {
    for (const follower of [...(this.byChat.get(chatId) ?? [])]) {
      if (typeof follower === 'number') this.link.notify('chats/events', { chatId, events: [event] }, follower);
      else follower(event);
    }
  }
}
