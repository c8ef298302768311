import { chatIdOf } from '../../../../../protocol/agents.ts';
import { ToolError } from '../../../../../protocol/errors.ts';
import { textOf } from '../../client/call-tool.ts';
import { Problem } from '../../state/problem.ts';
import type { ChatServices } from '../services.ts';
import { appliesTo } from '../skills/scope.ts';
import { Skills } from '../skills/store.ts';
import { memoryTexts, RECALL_HINT } from './prompts.ts';
import { Proposals } from './proposals.ts';
import { Memory } from './store.ts';
import { runMemoryTool, urlsInTabList } from './tool.ts';

export function addMemory({ home, link, chats, prompts }: ChatServices): void {
  const stores = { memory: new Memory(home), skills: new Skills(home), proposals: new Proposals(home) };
  const { memory, skills, proposals } = stores;
  const changed = (...areas: (keyof typeof stores)[]): object => {
    for (const area of areas) link.notify(`${area}/changed`, {});
    return {};
  };

  link.handle('memory/list', () => memory.read());
  link.handle('memory/switch', ({ enabled }) => {
    memory.setEnabled(enabled);
    return changed('memory');
  });
  link.handle('memory/save', ({ id, site, text }) => {
    memory.save({ id, site, text });
    return changed('memory');
  });
  link.handle('memory/remove', ({ id }) => {
    memory.remove(id);
    return changed('memory');
  });

  link.handle('proposals/list', () => ({ proposals: proposals.all() }));
  link.handle('proposals/keep', ({ proposal: { id, note, skill }, replace }) => {
    const waiting = proposals.all().find((each) => each.id === id);
    if (!waiting) throw new Problem('That proposal waits no more.', 'It was kept or discarded in another window.');
    if (note) memory.save({ id, agent: waiting.agent, site: note.site, text: note.text });
    // Under another name it must not take the place of the skill that it was proposed for.
    if (skill) skills.save([skill], replace && skill.name === waiting.skill?.name ? [skill.name] : []);
    proposals.remove(id);
    return changed('proposals', skill ? 'skills' : 'memory');
  });
  link.handle('proposals/discard', ({ id }) => {
    proposals.remove(id);
    return changed('proposals');
  });

  link.tool('memory', async (args, agent) => {
    const info = chats.info(chatIdOf(agent) ?? '');
    if (!info) throw new ToolError('NOT_ALLOWED', "Only a Tabduct chat's agent has this memory.", 'Use your own.');
    const urls = async (): Promise<string[]> => urlsInTabList(textOf(await chats.call(info.id, 'list_tabs', {})));
    const text = await runMemoryTool(args, { name: info.agent, urls }, stores);
    if (args.action.startsWith('propose')) changed('proposals');
    return { content: [{ type: 'text', text }] };
  });

  prompts.addContext(({ urls }) => {
    const { enabled, entries } = memory.read();
    const isMoreElsewhere = [...(enabled ? entries : []), ...skills.all()].some((each) => !appliesTo(each, urls));
    return [...memoryTexts(memory.applying(urls)), ...(isMoreElsewhere ? [RECALL_HINT] : [])];
  });
}
