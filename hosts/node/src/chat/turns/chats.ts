import type { ChatParams, ChatResult } from '../../../../../protocol/chat.ts';
import type { ChatEvent, ChatInfo, ChatMessage } from '../../../../../protocol/generated/chat-types.ts';
import type { CallResult } from '../../../../../protocol/generated/types.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { log } from '../../hub/notices.ts';
import { Problem } from '../../state/problem.ts';
import type { EntryOf } from '../history/entries.ts';
import { toMarkdown } from '../history/export.ts';
import { search } from '../history/search.ts';
import { ChatStore, newInfo } from '../history/store.ts';
import type { ChatOwner, ChatRunner, Turn } from '../services.ts';
import { Chat, type ChatParts } from './chat.ts';

/** A coding agent takes hundreds of megabytes, so few wait for a next message, and not for long. */
const MAX_RESTING = 3;
const REST_MS = 10 * 60_000;
const SWEEP_MS = 30_000;

/** Every chat, loaded from disk on first use. */
export class Chats implements ChatRunner {
  private readonly store: ChatStore;
  private readonly loaded = new Map<string, Chat>();

  constructor(private readonly parts: ChatParts) {
    this.store = new ChatStore(parts.home);
    setInterval(() => this.sweep(), SWEEP_MS).unref();
  }

  get(chatId: string): Chat {
    const chat = this.find(chatId);
    if (chat?.exists) return chat;
    throw new Problem('That chat is not in the history.', 'Start a new chat.');
  }

  async send(message: ChatMessage, owner: ChatOwner): Promise<Turn> {
    const { chatId } = message;
    const chat = this.find(chatId) ?? new Chat(this.parts, this.store, newInfo(chatId, message, Date.now()), false);
    this.loaded.set(chatId, chat);
    const turn = await chat.send(message, owner);
    void turn.ended.then(({ reason }) => {
      if (reason === 'steered') return;
      if (owner.kind === 'schedule') void chat.rest();
      this.sweep();
    });
    return turn;
  }

  async stop(chatId: string): Promise<void> {
    await this.loaded.get(chatId)?.stop();
  }

  /** Ends the chat's agent now, rather than when it has waited long enough. */
  async rest(chatId: string): Promise<void> {
    await this.loaded.get(chatId)?.rest();
  }

  answer(chatId: string, id: string, optionId: string): void {
    this.get(chatId).answer(id, optionId);
  }

  info(chatId: string): ChatInfo | undefined {
    const chat = this.find(chatId);
    return chat?.exists ? chat.info : undefined;
  }

  events(chatId: string, after?: number): ChatEvent[] {
    return this.find(chatId)?.log.read(after) ?? [];
  }

  follow(chatId: string, listener: (event: ChatEvent) => void): () => void {
    this.parts.followers.connect(chatId, listener);
    return () => this.parts.followers.disconnect(chatId, listener);
  }

  call(chatId: string, tool: string, args: object): Promise<CallResult> {
    return this.get(chatId).call(tool, args);
  }

  note(chatId: string, note: Omit<EntryOf<'note'>, 'type'>): void {
    this.get(chatId).note({ type: 'note', ...note });
  }

  transcript(chatId: string): string {
    const chat = this.get(chatId);
    return toMarkdown(chat.info, chat.log.read());
  }

  list(filter: ChatParams<'chats/list'>): Promise<ChatResult<'chats/list'>> {
    const infos = this.store.ids().flatMap((id) => {
      try {
        return this.info(id) ?? [];
      } catch (error) {
        log(`A chat is left out of the history: ${messageOf(error)}`);
        return [];
      }
    });
    return search(this.store, infos, filter);
  }

  async delete(chatId: string): Promise<void> {
    await this.find(chatId)?.close();
    await this.store.delete(chatId);
    this.loaded.delete(chatId);
    this.parts.link.notify('chats/deleted', { chatId });
  }

  abandonAll(): void {
    for (const chat of this.loaded.values()) chat.abandon();
  }

  private find(chatId: string): Chat | undefined {
    const info = this.loaded.has(chatId) ? undefined : this.store.readInfo(chatId);
    if (info) this.loaded.set(chatId, new Chat(this.parts, this.store, info, true));
    return this.loaded.get(chatId);
  }

  private sweep(): void {
    const resting = [...this.loaded.values()].filter((chat) => chat.isResting);
    for (const [place, chat] of resting.sort((a, b) => b.info.updated - a.info.updated).entries()) {
      if (place >= MAX_RESTING || Date.now() - chat.info.updated > REST_MS) void chat.rest();
    }
  }
}
