import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useId, useMemo } from 'preact/hooks';
import { levelOn, ownerOf, type TabAt } from '../../consent/access.ts';
import type { Answer, Card, Question } from '../../consent/cards.ts';
import { originOf, siteOf } from '../../consent/origins.ts';
import type { Consent } from '../../consent/state.ts';
import { countdown } from '../shared/clock.ts';
import { Button, Check, Select, Sentence } from '../shared/controls.tsx';
import { Favicon } from '../shared/icons.tsx';
import { isShareable } from '../shared/sharing.ts';
import { showTab, type Tabs } from '../shared/tabs.ts';
import { t } from '../shared/text.ts';
import { send } from '../shared/worker.ts';
import { Exact } from './exact.tsx';
import { headlineOf } from './headline.ts';
import { ProposedSchedule, ProposedTask } from './proposals.tsx';
import { useSteady } from './steady.ts';
import { Steps } from './steps.tsx';

const NO_TAB = -1;

/** The box that a card offers beside Approve, and what ticking it means. */
function memoryOf(question: Question): { label: string; remember: Answer['remember'] } | undefined {
  if (question.kind === 'steps' && question.waivable) return { label: t('rememberShare'), remember: 'share' };
  if (question.kind === 'sites' && question.rememberable) return { label: t('rememberSites'), remember: 'always' };
  if (question.kind === 'delegate') return { label: t('rememberDelegation'), remember: 'always' };
  return question.kind === 'devtools' ? { label: t('rememberDevtools'), remember: 'always' } : undefined;
}

function Countdown({ until }: { until: number }): VNode {
  return (
    <span class="countdown" role="timer" title={t('countdownHint')}>
      {countdown(until)}
    </span>
  );
}

export function CardView({ card, tabs, consent }: { card: Card; tabs: Tabs; consent: Consent }): VNode {
  const { question } = card;
  const heading = useId();
  const remembers = useSignal(false);
  const picked = useSignal(tabs.current?.id ?? NO_TAB);

  const memory = memoryOf(question);
  const tab = 'tab' in question ? tabs.byId.get(question.tab ?? NO_TAB) : undefined;
  // A tab that another agent opened would stay hidden from this one.
  const isPickable = ({ id, url }: TabAt): boolean =>
    isShareable(consent, url) && (ownerOf(consent, id) ?? card.agent.id) === card.agent.id;
  const choices = question.kind === 'pick_tab' ? [...tabs.byId.values()].filter(isPickable) : undefined;
  const choice = choices?.find(({ id }) => id === picked.value);
  const level = levelOn(consent, {}, choice?.url ?? '');
  const asked = useMemo(() => JSON.stringify(question), [question]);
  const steady = useSteady(asked + (choice ? originOf(choice.url) : ''));

  const answer = (approved: boolean): void => {
    const remember = approved && remembers.value ? memory?.remember : undefined;
    if (steady.check()) send({ type: 'answer', card: card.id, answer: { approved, remember, tab: choice?.id } });
  };

  return (
    <article class="card" aria-labelledby={heading}>
      <div class="card-head">
        <h2 id={heading}>
          <Sentence of={headlineOf(card)} />
        </h2>
        <Countdown until={card.expiresAt} />
      </div>
      {tab && (
        <button type="button" class="tab-link" aria-label={t('showTab', tab.title)} onClick={() => showTab(tab.id)}>
          <Favicon url={tab.url} />
          <bdi class="clip">{tab.title}</bdi>
        </button>
      )}
      {question.kind === 'steps' && <Steps steps={question.steps} origin={question.origin} />}
      {question.kind === 'sites' && <Exact text={question.urls.join('\n')} look="code" />}
      {'doubt' in question && question.doubt !== undefined && (
        <>
          <p class="hint">{t('criticSays')}</p>
          <Exact text={question.doubt} />
        </>
      )}
      {question.kind === 'schedule' && <ProposedSchedule plan={question.plan} />}
      {question.kind === 'delegate' && <ProposedTask task={question.task} agent={question.agent} />}
      {'reason' in question && question.reason && (
        <>
          {question.kind !== 'devtools' && <p class="hint">{t('agentSays')}</p>}
          <Exact text={question.reason} look={question.kind === 'devtools' ? 'plain' : 'quote'} />
        </>
      )}
      {question.kind !== 'steps' && <p class="hint">{t(`cardHint_${question.kind}`, t(`level_${level}`))}</p>}
      {question.kind === 'handoff' && question.until && (
        <>
          <p class="hint">{t('handoffUntil')}</p>
          <Exact text={question.until} look="code" />
        </>
      )}
      {choices && (
        <Select
          aria-label={t('tabToShare')}
          value={choice?.id ?? NO_TAB}
          options={[
            [NO_TAB, t('chooseTab')],
            ...choices.map(({ id, title, url }): [number, string] => [id, `${siteOf(url)} – ${title}`]),
          ]}
          onChange={(id) => (picked.value = id)}
        />
      )}
      {memory && (
        <Check on={remembers.value} onChange={(on) => (remembers.value = on)}>
          {memory.label}
        </Check>
      )}
      <div class="answers" ref={steady.ref}>
        <Button disabled={!steady.isSteady} onPress={() => answer(false)}>
          {t('deny')}
        </Button>
        <Button look="primary" disabled={!steady.isSteady || (choices && !choice)} onPress={() => answer(true)}>
          {t(question.kind === 'handoff' ? 'done' : 'approve')}
        </Button>
      </div>
    </article>
  );
}
