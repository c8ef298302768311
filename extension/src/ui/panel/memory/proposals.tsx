import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { Proposal } from '../../../../../protocol/generated/chat-types.ts';
import { Exact } from '../../cards/exact.tsx';
import { Button, Sentence } from '../../shared/controls.tsx';
import { plural, t } from '../../shared/text.ts';
import { titleOf } from '../agents/store.ts';
import { useList } from '../editing/answer.ts';
import { attempt, request } from '../host.ts';
import { shownView, showView } from '../route.ts';
import { SkillEditor } from '../skills/editor.tsx';
import { SkillSummary } from '../skills/summary.tsx';
import { MemoryEditor } from './editor.tsx';

const viewOf = ({ skill }: Proposal): 'skills' | 'memory' => (skill ? 'skills' : 'memory');

/** Says, outside the transcript, that something waits. */
export function ProposalNotices(): VNode {
  const proposals = useList('proposals')?.proposals ?? [];
  const notices = (['memory', 'skills'] as const).map((view) => {
    const count = proposals.filter((proposal) => viewOf(proposal) === view).length;
    if (count === 0 || shownView.value === view) return null;
    return (
      <div key={view} class="notice" role="status">
        <p>{plural(`${view}Waiting`, count)}</p>
        <Button label={t(`${view}Review`)} onPress={() => showView(view)}>
          {t('editReview')}
        </Button>
      </div>
    );
  });
  return <>{notices}</>;
}

interface ProposedProps {
  view: 'skills' | 'memory';
  url: string;
  /** The names of the skills that are kept already. */
  taken?: string[];
}

export function Proposed({ view, ...props }: ProposedProps): VNode {
  const proposals = useList('proposals')?.proposals.filter((proposal) => viewOf(proposal) === view);
  return (
    <>
      {proposals?.map((proposal) => (
        <ProposalCard key={proposal.id} proposal={proposal} {...props} />
      ))}
    </>
  );
}

function ProposalCard({ proposal, url, taken = [] }: Omit<ProposedProps, 'view'> & { proposal: Proposal }): VNode {
  const { id, note, skill } = proposal;
  const isEditing = useSignal(false);
  const replaces = !!skill && taken.includes(skill.name);
  const keep = (edits: Partial<Proposal> = {}): Promise<unknown> =>
    request('proposals/keep', { proposal: { ...proposal, ...edits }, replace: replaces });
  const editor = { url, onClose: () => (isEditing.value = false) };
  if (isEditing.value && skill)
    return <SkillEditor {...editor} skill={skill} onSave={(edited) => keep({ skill: edited })} />;
  if (isEditing.value) {
    return (
      <MemoryEditor {...editor} title={t('memoryEditNote')} entry={note} onSave={(edited) => keep({ note: edited })} />
    );
  }
  const agent = titleOf(proposal.agent);
  return (
    <div class="proposal">
      <h2>
        <Sentence of={skill ? ['skillsProposed', agent, `/${skill.name}`] : ['memoryProposed', agent]} />
      </h2>
      {skill ? <SkillSummary skill={skill} /> : <p class="hint">{note?.site ?? t('editAllSites')}</p>}
      <Exact text={skill?.body ?? note?.text ?? ''} />
      {replaces && <p class="error">{t('skillsReplaces')}</p>}
      <p class="hint">{t('memoryProposalHint')}</p>
      <div class="line">
        <Button onPress={() => attempt(() => request('proposals/discard', { id }))}>{t('memoryDiscard')}</Button>
        <Button onPress={() => (isEditing.value = true)}>{t('editEdit')}</Button>
        <Button look="primary" onPress={() => attempt(keep)}>
          {t('panelKeep')}
        </Button>
      </div>
    </div>
  );
}
