import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { FoundSkill, Skill } from '../../../../../protocol/generated/chat-types.ts';
import { Exact } from '../../cards/exact.tsx';
import { Button, Check } from '../../shared/controls.tsx';
import { oneLine, plural, t } from '../../shared/text.ts';
import { Entry, Form, SiteEntry } from '../editing/form.tsx';
import { request } from '../host.ts';
import { SkillSummary } from './summary.tsx';

interface ImportProps {
  /** The names of the skills that are kept already. */
  taken: string[];
  url: string;
  /** The chat's working folder, if the user has set one. */
  folder?: string;
  onClose(): unknown;
}

export function SkillImport(props: ImportProps): VNode {
  const source = useSignal('');
  const found = useSignal<FoundSkill[] | undefined>(undefined);
  const { folder } = props;
  const find = async (): Promise<void> => {
    found.value = (await request('skills/find', { source: source.value })).found;
  };
  if (found.value) return <Picker {...props} found={found.value} onBack={() => (found.value = undefined)} />;
  return (
    <Form title={t('skillsImport')} submit={t('skillsFind')} onSubmit={find} onCancel={props.onClose}>
      <Entry label={t('skillsSource')} value={source} hint={t('skillsSourceHint')} rows={4} />
      {folder && <Button onPress={() => (source.value = folder)}>{t('skillsWorkingFolder')}</Button>}
    </Form>
  );
}

function Picker({
  found,
  taken,
  url,
  onClose,
  onBack,
}: ImportProps & { found: FoundSkill[]; onBack(): unknown }): VNode {
  const picked = useSignal(found.length === 1 ? found : []);
  const site = useSignal('');
  const tied = (skill: Skill): Skill => ({ ...skill, site: site.value.trim() || skill.site });
  const save = async (): Promise<void> => {
    const skills = picked.value.flatMap(({ skill }) => (skill ? tied(skill) : []));
    if (skills.length === 0) throw new Error(t('skillsPickOne'));
    await request('skills/save', {
      skills,
      replace: taken.filter((name) => skills.some((each) => each.name === name)),
    });
    onClose();
  };
  const pick = (entry: FoundSkill, on: boolean): void => {
    picked.value = on ? [...picked.value, entry] : picked.value.filter((each) => each !== entry);
  };
  return (
    <Form title={plural('skillsFound', found.length)} submit={t('add')} onSubmit={save} onCancel={onBack}>
      <p class="hint">{t('skillsReadFirst')}</p>
      <ul>
        {found.map((entry) => (
          <li key={entry.origin} class="kept">
            <div>
              <Check on={picked.value.includes(entry)} disabled={!entry.skill} onChange={(on) => pick(entry, on)}>
                <b>{oneLine(entry.skill?.name ?? entry.origin)}</b>
              </Check>
              <Candidate
                {...entry}
                skill={entry.skill && tied(entry.skill)}
                taken={taken}
                isPicked={picked.value.includes(entry)}
              />
            </div>
          </li>
        ))}
      </ul>
      <SiteEntry value={site} url={url} />
    </Form>
  );
}

function Candidate({
  skill,
  fault,
  otherFiles,
  taken,
  isPicked,
}: FoundSkill & { taken: string[]; isPicked: boolean }): VNode {
  const isOpen = useSignal(isPicked);
  // Nothing is added that was not shown.
  useEffect(() => {
    if (isPicked) isOpen.value = true;
  }, [isPicked, isOpen]);
  if (!skill) return <p class="error">{fault}</p>;
  return (
    <>
      <SkillSummary skill={skill} />
      {taken.includes(skill.name) && <p class="error">{t('skillsReplaces')}</p>}
      {!!otherFiles && <p class="hint">{plural('skillsOtherFiles', otherFiles)}</p>}
      <details open={isOpen.value} onToggle={(event) => (isOpen.value = event.currentTarget.open)}>
        <summary>{t('skillsBody')}</summary>
        {isOpen.value && <Exact text={skill.body} />}
      </details>
    </>
  );
}
