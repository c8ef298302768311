import { existsSync, readdirSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChatEvent, ChatInfo } from '../../../../../protocol/generated/chat-types.ts';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { workFolder } from '../../state/home.ts';
import { StateFile } from '../../state/state-file.ts';
import type { EntryOf } from './entries.ts';
import { ChatLog, parseLog } from './log.ts';

const ID = /^[a-z0-9-]{8,40}$/;
const TITLE_LENGTH = 80;

const isInfo = (value: unknown): value is ChatInfo =>
  isRecord(value) &&
  [value.id, value.title, value.agent].every((text) => typeof text === 'string') &&
  typeof value.updated === 'number' &&
  isRecord(value.settings) &&
  isRecord(value.usage);

/** The summary of a chat that starts with this message. */
export function newInfo(
  id: string,
  message: Omit<EntryOf<'message'>, 'type'> & Pick<ChatInfo, 'schedule'>,
  time: number,
): ChatInfo {
  const { text, agent, page, schedule } = message;
  const name = schedule?.name ?? text;
  const words = [...(name.trim() || page?.title || 'Chat').slice(0, 4 * TITLE_LENGTH).replace(/\s+/g, ' ')];
  const title = words.length > TITLE_LENGTH ? `${words.slice(0, TITLE_LENGTH - 1).join('')}…` : words.join('');
  return {
    id,
    title,
    agent,
    kind: 'panel',
    created: time,
    updated: time,
    state: 'idle',
    page,
    settings: {},
    usage: { ms: 0, inputTokens: 0, outputTokens: 0 },
  };
}

/** The chats on disk. Each has a folder with its log, and a summary so that the history lists without reading logs. */
export class ChatStore {
  private readonly root: string;

  constructor(private readonly home: string) {
    this.root = join(home, 'chats');
  }

  ids(): string[] {
    return existsSync(this.root) ? readdirSync(this.root).filter((name) => ID.test(name)) : [];
  }

  log(id: string): ChatLog {
    return new ChatLog(this.logPath(id));
  }

  /** For a search through many chats, which must not hold up those that run. */
  async readEvents(id: string): Promise<ChatEvent[]> {
    return parseLog(this.logPath(id), await readFile(this.logPath(id)));
  }

  /** A summary that is lost is made anew from the log. */
  readInfo(id: string): ChatInfo | undefined {
    if (!ID.test(id) || !existsSync(this.logPath(id))) return undefined;
    const info = this.infoFile(id).read();
    if (info) return { ...info, id };
    const events = this.log(id).read();
    const first = events.find((event) => event.type === 'message');
    const last = events.findLast((event) => event.type === 'message');
    // As running, so that a turn with no end gets one.
    return (
      first && last && { ...newInfo(id, first, first.time), agent: last.agent, updated: last.time, state: 'running' }
    );
  }

  writeInfo(info: ChatInfo): void {
    this.infoFile(info.id).write(info, { fsync: false });
  }

  async delete(id: string): Promise<void> {
    if (!ID.test(id)) return;
    for (const folder of [workFolder(this.home, id), join(this.root, id)]) {
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  private logPath(id: string): string {
    return join(this.root, id, 'log.jsonl');
  }

  private infoFile(id: string): StateFile<ChatInfo> {
    return new StateFile(join(this.root, id, 'info.json'), 1, isInfo);
  }
}
