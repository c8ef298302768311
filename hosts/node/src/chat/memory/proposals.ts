import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import type { Proposal } from '../../../../../protocol/generated/chat-types.ts';
import { Problem } from '../../state/problem.ts';
import { shapedFile } from '../../state/shape.ts';
import type { StateFile } from '../../state/state-file.ts';
import { checkSkill } from '../skills/skill-file.ts';
import { StoredSkill } from '../skills/store.ts';
import { checkEntry } from './store.ts';

const MAX_WAITING = 20;
/** Short enough that the user will read it. */
const MAX_NOTE = 1000;

const Stored = z.object({
  id: z.string(),
  agent: z.string(),
  note: z.object({ site: z.string().optional(), text: z.string() }).optional(),
  skill: StoredSkill.optional(),
});

/** What agents have written and the user has not seen yet. Nothing here ever reaches a prompt. */
export class Proposals {
  private readonly file: StateFile<Proposal[]>;

  constructor(home: string) {
    this.file = shapedFile<Proposal[]>(join(home, 'proposals.json'), 1, z.array(Stored));
  }

  all(): Proposal[] {
    return this.file.read() ?? [];
  }

  /** A proposal never changes once it waits, so what the user reads is what they keep. */
  add({ agent, note, skill }: Omit<Proposal, 'id'>): void {
    if (note && note.text.length > MAX_NOTE)
      throw new Problem(`A note has at most ${MAX_NOTE} characters.`, 'Shorten it.');
    const added = { id: randomUUID(), agent, note: note && checkEntry(note), skill: skill && checkSkill(skill) };
    const waiting = this.all();
    const contentOf = (each: Proposal): string => JSON.stringify([each.note, each.skill]);
    if (waiting.some((each) => contentOf(each) === contentOf(added))) return;
    if (waiting.length >= MAX_WAITING) {
      throw new Problem(`${MAX_WAITING} proposals wait for the user already.`, 'Propose no more for now.');
    }
    this.file.write([...waiting, added]);
  }

  remove(id: string): void {
    this.file.write(this.all().filter((proposal) => proposal.id !== id));
  }
}
