import { ToolError } from '../../../../../protocol/errors.ts';
import type { ToolArguments } from '../../../../../protocol/generated/types.ts';
import { Problem } from '../../state/problem.ts';
import { skillIndex, skillText } from '../skills/prompts.ts';
import { appliesTo } from '../skills/scope.ts';
import type { Skills } from '../skills/store.ts';
import { memoryTexts } from './prompts.ts';
import type { Proposals } from './proposals.ts';
import type { Memory } from './store.ts';

export interface Stores {
  memory: Memory;
  skills: Skills;
  proposals: Proposals;
}

export interface Asker {
  name: string;
  /** The addresses of the tabs that it can see now. An agent's own word for where it is counts for nothing. */
  urls(): Promise<string[]>;
}

const PROPOSED = 'Proposed. The user sees it in the side panel, and it counts only once they keep it.';

/** A line of list_tabs is the handle, the title as a JSON string, and then the address, so a title cannot pose as one. */
export function urlsInTabList(list: string): string[] {
  return [...list.matchAll(/^\S+ "(?:[^"\\]|\\.)*" "?(https?:[^\s"]+)/gm)].flatMap(([, url]) => url ?? []);
}

/** The `memory` tool. An agent can read what applies where it is, and can only propose. */
export async function runMemoryTool(args: ToolArguments['memory'], asker: Asker, stores: Stores): Promise<string> {
  try {
    return await run(args, asker, stores);
  } catch (error) {
    throw error instanceof Problem ? new ToolError('INVALID_ARGUMENT', error.message, error.fix) : error;
  }
}

async function run(
  args: ToolArguments['memory'],
  asker: Asker,
  { memory, skills, proposals }: Stores,
): Promise<string> {
  const { action, name = '', description = '', text = '', site } = args;
  switch (action) {
    case 'recall': {
      const urls = await asker.urls();
      const index = skillIndex(skills.all().filter((skill) => appliesTo(skill, urls)));
      return [...memoryTexts(memory.applying(urls)), ...index].join('\n\n') || 'Nothing is kept for these sites.';
    }
    case 'read_skill': {
      const skill = skills.find(name.replace(/^\//, ''));
      if (skill && appliesTo(skill, await asker.urls())) return skillText(skill);
      throw new Problem(`There is no skill ${JSON.stringify(name)} for your sites.`, 'Use action recall to list them.');
    }
    case 'propose_note':
      if (!memory.read().enabled) throw new ToolError('NOT_ALLOWED', 'The user switched memory off.', 'Take no notes.');
      proposals.add({ agent: asker.name, note: { site, text } });
      return PROPOSED;
    case 'propose_skill':
      proposals.add({ agent: asker.name, skill: { name, description, site, body: text } });
      return PROPOSED;
  }
}
