import { batch, signal } from '@preact/signals';
import type { ChatEvent, ChatInfo } from '../../../../protocol/generated/chat-types.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { onNotice, request } from './host.ts';
import { Transcript } from './transcript/items.ts';

/** Going back to one of these tabs draws its chat at once. */
const KEPT_CHATS = 8;

/** The panel's copy of a chat's log. */
export class Chat {
  readonly info = signal<ChatInfo | undefined>(undefined);
  readonly failure = signal<string | undefined>(undefined);
  readonly isLoaded = signal(false);
  private readonly log = new Transcript();
  private readonly seq = signal(0);
  private isLoading = false;
  private isBehind = false;

  constructor(readonly id: string) {}

  /** A component that reads it is drawn again with each event. */
  get transcript(): Transcript {
    void this.seq.value;
    return this.log;
  }

  get isBusy(): boolean {
    return (this.info.value?.state ?? 'idle') !== 'idle';
  }

  /** Reads what it lacks, and follows from there. */
  async load(): Promise<void> {
    this.isBehind = this.isLoading;
    if (this.isLoading) return;
    this.isLoading = true;
    try {
      const { info, events } = await request('chats/open', { chatId: this.id, after: this.log.seq });
      this.log.add(events);
      batch(() => {
        this.failure.value = undefined;
        this.seq.value = this.log.seq;
        this.info.value = info;
        this.isLoaded.value = true;
      });
    } catch (error) {
      this.failure.value = messageOf(error);
    }
    this.isLoading = false;
    if (this.isBehind) await this.load();
  }

  receive(events: ChatEvent[]): void {
    // Only the log itself can tell a missed event from one that was damaged on disk.
    if ((events[0]?.seq ?? 0) > this.log.seq + 1) void this.load();
    else this.log.add(events);
    this.seq.value = this.log.seq;
  }

  update(info: ChatInfo): void {
    // An idle chat may have lost its following, and an answer that is on its way may be older than this notice.
    if (!this.isBusy || this.isLoading || this.failure.value) void this.load();
    this.info.value = info;
  }
}

const chats = new Map<string, Chat>();

function keep(chat: Chat): Chat {
  chats.delete(chat.id);
  chats.set(chat.id, chat);
  for (const id of [...chats.keys()].slice(0, -KEPT_CHATS)) chats.delete(id);
  return chat;
}

export function chatById(id: string): Chat {
  const known = chats.get(id);
  const chat = keep(known ?? new Chat(id));
  if (!known) void chat.load();
  return chat;
}

/** One that the host hears of with its first message. */
export function newChat(): Chat {
  return keep(new Chat(crypto.randomUUID()));
}

export function reloadChats(): void {
  for (const chat of chats.values()) void chat.load();
}

onNotice('chats/events', ({ chatId, events }) => chats.get(chatId)?.receive(events));
onNotice('chats/changed', ({ info }) => chats.get(info.id)?.update(info));
onNotice('chats/deleted', ({ chatId }) => chats.delete(chatId));
// A process that dies as it starts has failed these already, and is not started again and again.
onNotice('chat/lost', () => {
  for (const chat of chats.values()) if (chat.isBusy && !chat.failure.value) void chat.load();
});
