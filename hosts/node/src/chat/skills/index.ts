import { Problem } from '../../state/problem.ts';
import type { ChatServices } from '../services.ts';
import { findSkills } from './find.ts';
import { makeSkill, runSkill, skillIndex } from './prompts.ts';
import { appliesTo } from './scope.ts';
import { MAKE_SKILL, printSkillFile } from './skill-file.ts';
import { Skills } from './store.ts';

export function addSkills({ home, link, prompts }: ChatServices): void {
  const skills = new Skills(home);
  const changed = (): object => {
    link.notify('skills/changed', {});
    return {};
  };

  link.handle('skills/list', () => ({ skills: skills.all() }));
  link.handle('skills/find', async ({ source }) => ({ found: await findSkills(source) }));
  link.handle('skills/save', ({ skills: added, replace }) => {
    skills.save(added, replace);
    return changed();
  });
  link.handle('skills/remove', ({ name }) => {
    skills.remove(name);
    return changed();
  });
  link.handle('skills/export', ({ name }) => {
    const skill = skills.find(name);
    if (!skill) throw new Problem(`There is no skill ${name}.`, 'It may have been deleted.');
    return { text: printSkillFile(skill) };
  });

  prompts.addContext(({ urls }) => skillIndex(skills.all().filter((skill) => appliesTo(skill, urls))));
  prompts.addCommand((name, rest) => {
    if (name === MAKE_SKILL) return makeSkill(rest);
    const skill = skills.find(name);
    return skill && runSkill(skill, rest);
  });
}
