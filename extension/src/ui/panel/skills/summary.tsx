import type { VNode } from 'preact';
import type { Skill } from '../../../../../protocol/generated/chat-types.ts';
import { spelledOut, t } from '../../shared/text.ts';

/** Agents are told the description too, so it is shown whole. */
export function SkillSummary({ skill }: { skill: Skill }): VNode {
  return (
    <>
      <p class="words">{spelledOut(skill.description)}</p>
      <p class="hint">{skill.site ?? t('editAllSites')}</p>
    </>
  );
}
