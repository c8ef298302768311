import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import type { MemoryEntry } from '../../../../../protocol/generated/chat-types.ts';
import { Problem } from '../../state/problem.ts';
import { shapedFile } from '../../state/shape.ts';
import type { StateFile } from '../../state/state-file.ts';
import { appliesTo, parseScope } from '../skills/scope.ts';

/** Every chat on a site pays for all of that site's text. */
const MAX_CHARS_PER_SITE = 20_000;

const Stored = z.object({
  enabled: z.boolean(),
  entries: z.array(
    z.object({ id: z.string(), agent: z.string().optional(), site: z.string().optional(), text: z.string() }),
  ),
});
type Stored = z.infer<typeof Stored>;
type Written = Pick<MemoryEntry, 'site' | 'text'>;

export function checkEntry({ site, text }: Written): Written {
  if (!text.trim()) throw new Problem('The text is empty.', 'Write something.');
  return { site: parseScope(site), text: text.replace(/\r\n?/g, '\n').trim() };
}

/** The user's standing instructions, and the agents' notes that the user has kept. */
export class Memory {
  private readonly file: StateFile<Stored>;

  constructor(home: string) {
    this.file = shapedFile(join(home, 'memory.json'), 1, Stored);
  }

  read(): Stored {
    return this.file.read() ?? { enabled: true, entries: [] };
  }

  /** What an agent on these pages may be told. */
  applying(urls: string[]): MemoryEntry[] {
    const { enabled, entries } = this.read();
    return enabled ? entries.filter((entry) => appliesTo(entry, urls)) : [];
  }

  setEnabled(enabled: boolean): void {
    this.file.write({ ...this.read(), enabled });
  }

  /** Changes the entry with that id, or else adds one. */
  save({ id = randomUUID(), agent, ...written }: Written & Partial<MemoryEntry>): void {
    const stored = this.read();
    const byId = new Map(stored.entries.map((each) => [each.id, each]));
    const entry = { agent, ...byId.get(id), id, ...checkEntry(written) };
    const entries = [...byId.set(id, entry).values()];
    const size = entries.reduce((sum, { site, text }) => sum + (site === entry.site ? text.length : 0), 0);
    if (size > MAX_CHARS_PER_SITE) {
      const cause = `Memory for ${entry.site ?? 'all sites'} would pass ${MAX_CHARS_PER_SITE} characters.`;
      throw new Problem(cause, 'Shorten or delete some, or make it a skill.');
    }
    this.file.write({ ...stored, entries });
  }

  remove(id: string): void {
    const stored = this.read();
    this.file.write({ ...stored, entries: stored.entries.filter((entry) => entry.id !== id) });
  }
}
