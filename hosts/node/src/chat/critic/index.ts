import { chatIdOf } from '../../../../../protocol/agents.ts';
import { Memory } from '../memory/store.ts';
import { chatModelSettings } from '../models/settings.ts';
import type { ChatServices } from '../services.ts';
import { skillText } from '../skills/prompts.ts';
import { Skills } from '../skills/store.ts';
import { review } from './review.ts';

export function addCritic({ home, link, chats }: ChatServices): void {
  const settings = chatModelSettings(home);
  const [memory, skills] = [new Memory(home), new Skills(home)];

  /** `/name` alone would tell the critic nothing of the task. */
  const withSkill = (text: string): string => {
    const skill = skills.find(/^\/(\S+)/.exec(text)?.[1] ?? '');
    return skill ? `${text}\n${skillText(skill)}` : text;
  };

  link.handle('critic/review', ({ agent, site, steps }) =>
    review(settings, () => {
      const chatId = chatIdOf(agent);
      if (!chatId || !chats.info(chatId)) throw new Error('Its task is not known.');
      const requests = chats.events(chatId).flatMap((event) => (event.type === 'message' ? withSkill(event.text) : []));
      const own = memory.applying([site.includes('://') ? site : `https://${site}`]).filter((entry) => !entry.agent);
      return { requests, instructions: own.map(({ text }) => text), site, steps };
    }),
  );
}
