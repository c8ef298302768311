import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { Skill } from '../../../../../protocol/generated/chat-types.ts';
import { t } from '../../shared/text.ts';
import { Entry, Form, SiteEntry } from '../editing/form.tsx';

interface EditorProps {
  skill?: Skill;
  url: string;
  onSave(skill: Skill): Promise<unknown>;
  onClose(): unknown;
}

export function SkillEditor({ skill, url, onSave, onClose }: EditorProps): VNode {
  const name = useSignal(skill?.name ?? '');
  const description = useSignal(skill?.description ?? '');
  const site = useSignal(skill?.site ?? '');
  const body = useSignal(skill?.body ?? '');
  const save = (): Promise<unknown> =>
    onSave({ ...skill, name: name.value, description: description.value, site: site.value, body: body.value });
  return (
    <Form title={t(skill ? 'skillsEdit' : 'skillsNew')} onSubmit={() => save().then(onClose)} onCancel={onClose}>
      <Entry label={t('skillsName')} value={name} />
      <Entry label={t('skillsDescription')} value={description} hint={t('skillsDescriptionHint')} rows={2} isProse />
      <SiteEntry value={site} url={url} />
      <Entry label={t('skillsBody')} value={body} rows={10} isProse />
    </Form>
  );
}
