import type { VNode } from 'preact';
import { t } from '../../shared/text.ts';
import { sendMessage } from '../actions.ts';
import type { ChatProps } from '../context.ts';
import { request } from '../host.ts';
import { MenuItem } from '../menu.tsx';
import type { SlashCommand } from '../parts.ts';

const MAKE_SKILL = 'make-skill';

export function MakeSkill(props: ChatProps): VNode {
  return <MenuItem onPress={() => sendMessage(props, { text: `/${MAKE_SKILL}` })}>{t('skillsMake')}</MenuItem>;
}

export async function skillCommands(): Promise<SlashCommand[]> {
  const { skills } = await request('skills/list', {});
  return [...skills, { name: MAKE_SKILL, description: t('skillsMake') }];
}
