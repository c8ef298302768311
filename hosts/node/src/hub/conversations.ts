import { join } from 'node:path';
import type { Agent } from '../../../../protocol/generated/types.ts';
import { StateFile } from '../state/state-file.ts';
import { MAX_CONVERSATIONS } from './limits.ts';
import type { Notices } from './notices.ts';

type Entries = [key: string, tabId: string][];

const isEntries = (value: unknown): value is Entries =>
  Array.isArray(value) &&
  value.every((entry) => Array.isArray(entry) && typeof entry[0] === 'string' && typeof entry[1] === 'string');
const keyOf = ({ id, conversation = '' }: Agent): string => `${id} ${conversation}`;

/** The tab that each conversation last used. It outlives the hub, so a restart does not move an agent to another tab. */
export class Conversations {
  private readonly file: StateFile<Entries>;
  /** Least recently used first. */
  private readonly tabs: Map<string, string>;
  private unsaved = false;

  constructor(
    home: string,
    private readonly notices: Notices,
  ) {
    this.file = new StateFile(join(home, 'conversations.json'), 1, isEntries);
    this.tabs = new Map(this.file.read());
  }

  lastTab(agent: Agent): string | undefined {
    return this.tabs.get(keyOf(agent));
  }

  use(agent: Agent, tabId: string): void {
    const key = keyOf(agent);
    this.unsaved ||= this.tabs.get(key) !== tabId;
    this.tabs.delete(key);
    this.tabs.set(key, tabId);
    for (const oldest of this.tabs.keys()) {
      if (this.tabs.size <= MAX_CONVERSATIONS) break;
      this.tabs.delete(oldest);
    }
  }

  save(): void {
    const write = (): void => this.file.write([...this.tabs], { fsync: false });
    if (this.unsaved) this.unsaved = !this.notices.attempt(this.file.path, write);
  }
}
