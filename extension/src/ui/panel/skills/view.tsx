import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { Skill } from '../../../../../protocol/generated/chat-types.ts';
import { Button } from '../../shared/controls.tsx';
import { t } from '../../shared/text.ts';
import { chatById } from '../chat.ts';
import { useList } from '../editing/answer.ts';
import { KeptRow } from '../editing/row.tsx';
import { saveFile } from '../history/files.ts';
import { attempt, request } from '../host.ts';
import { Proposed } from '../memory/proposals.tsx';
import type { PanelProps } from '../parts.ts';
import { showChat } from '../route.ts';
import { SkillEditor } from './editor.tsx';
import { SkillImport } from './import.tsx';
import { SkillSummary } from './summary.tsx';

async function exportSkill(name: string): Promise<void> {
  saveFile(`${name}.SKILL.md`, (await request('skills/export', { name })).text, 'text/markdown');
}

export function SkillsView({ tab, chatId, draft }: PanelProps): VNode | null {
  const skills = useList('skills')?.skills;
  const doing = useSignal<'import' | { skill?: Skill } | undefined>(undefined);
  const close = (): unknown => (doing.value = undefined);
  if (!skills) return null;
  const taken = skills.map(({ name }) => name);

  if (doing.value === 'import') {
    const { folder } = (chatId && chatById(chatId).info.value?.settings) || draft.settings.value;
    return <SkillImport taken={taken} url={tab.url} folder={folder} onClose={close} />;
  }
  if (doing.value) {
    const { skill } = doing.value;
    const save = (edited: Skill): Promise<unknown> =>
      request('skills/save', { skills: [edited], replace: skill && [skill.name] });
    return <SkillEditor skill={skill} url={tab.url} onSave={save} onClose={close} />;
  }

  const use = (name: string): void => {
    draft.text.value = `/${name} ${draft.text.value}`;
    showChat();
  };
  return (
    <>
      <Proposed view="skills" taken={taken} url={tab.url} />
      <p class="hint">{t('skillsHint')}</p>
      <div class="line">
        <Button onPress={() => (doing.value = {})}>{t('skillsNew')}</Button>
        <Button onPress={() => (doing.value = 'import')}>{t('skillsImport')}</Button>
      </div>
      <ul>
        {skills.map((skill) => (
          <KeptRow
            key={skill.name}
            name={skill.name}
            actions={[
              [t('panelUse'), () => use(skill.name)],
              [t('editEdit'), () => (doing.value = { skill })],
              [t('skillsExport'), () => attempt(() => exportSkill(skill.name))],
            ]}
            onDelete={() => request('skills/remove', { name: skill.name })}
          >
            <b>/{skill.name}</b>
            <SkillSummary skill={skill} />
          </KeptRow>
        ))}
      </ul>
    </>
  );
}
