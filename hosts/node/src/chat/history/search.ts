import type { ChatParams, ChatResult } from '../../../../../protocol/chat.ts';
import type { ChatEvent, ChatInfo } from '../../../../../protocol/generated/chat-types.ts';
import { settle } from './entries.ts';
import type { ChatStore } from './store.ts';

const DEFAULT_LIMIT = 50;
const EXCERPT_BEFORE = 30;
const EXCERPT_LENGTH = 120;

/** The newest chats in which every word of the query occurs, whatever its case. */
export async function search(
  store: ChatStore,
  infos: ChatInfo[],
  { query = '', before = Number.POSITIVE_INFINITY, limit = DEFAULT_LIMIT }: ChatParams<'chats/list'>,
): Promise<ChatResult<'chats/list'>> {
  const words = query.normalize().split(/\s+/).filter(Boolean);
  const patterns = words.map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'iu'));
  const chats: ChatResult<'chats/list'>['chats'] = [];
  for (const info of infos.filter(({ updated }) => updated < before).sort((a, b) => b.updated - a.updated)) {
    const events = patterns.length > 0 ? await store.readEvents(info.id).catch(() => []) : [];
    const text = [...settle(events).flatMap(wordsOf), info.title].join('\n').normalize();
    if (!patterns.every((pattern) => pattern.test(text))) continue;
    if (chats.length === limit) return { chats, more: true };
    chats.push({ info, excerpt: patterns[0] && excerpt(text, text.search(patterns[0])) });
  }
  return { chats, more: false };
}

function wordsOf(event: ChatEvent): string[] {
  if (event.type === 'text') return [event.text];
  if (event.type !== 'message') return [];
  const { text, page, attachments = [] } = event;
  return [text, ...(page ? [page.title, page.url] : []), ...attachments.map(({ name }) => name)];
}

function excerpt(text: string, at: number): string {
  const start = Math.max(at - EXCERPT_BEFORE, text.lastIndexOf('\n', at) + 1);
  const [line = ''] = text.slice(start, start + EXCERPT_LENGTH).split('\n');
  return `${start > 0 && text[start - 1] !== '\n' ? '…' : ''}${line}`;
}
