import { join } from 'node:path';
import * as z from 'zod';
import type { Skill } from '../../../../../protocol/generated/chat-types.ts';
import { Problem } from '../../state/problem.ts';
import { shapedFile } from '../../state/shape.ts';
import type { StateFile } from '../../state/state-file.ts';
import { checkSkill } from './skill-file.ts';

export const MAX_SKILLS = 200;

export const StoredSkill = z.object({
  name: z.string(),
  description: z.string(),
  site: z.string().optional(),
  body: z.string(),
  extra: z.record(z.string(), z.unknown()).optional(),
});

/** The skills that the user has seen and kept. */
export class Skills {
  private readonly file: StateFile<Skill[]>;

  constructor(home: string) {
    this.file = shapedFile<Skill[]>(join(home, 'skills.json'), 1, z.array(StoredSkill));
  }

  all(): Skill[] {
    return this.file.read() ?? [];
  }

  find(name: string): Skill | undefined {
    const wanted = name.normalize().toLowerCase();
    return this.all().find((skill) => skill.name === wanted);
  }

  /** Stores all or none. Only the skills that `replace` names are overwritten. */
  save(added: Skill[], replace: string[] = []): void {
    const skills = this.all().filter(({ name }) => !replace.includes(name));
    for (const skill of added.map(checkSkill)) {
      if (skills.some(({ name }) => name === skill.name)) {
        throw new Problem(`There is already a skill named ${skill.name}.`, 'Give one of them another name.');
      }
      skills.push(skill);
    }
    if (skills.length > MAX_SKILLS) throw new Problem(`At most ${MAX_SKILLS} skills are kept.`, 'Delete some.');
    this.file.write(skills.sort((a, b) => a.name.localeCompare(b.name)));
  }

  remove(name: string): void {
    this.save([], [name]);
  }
}
