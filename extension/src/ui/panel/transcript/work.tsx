import type { ComponentChildren, VNode } from 'preact';
import { Exact } from '../../cards/exact.tsx';
import { useSteady } from '../../cards/steady.ts';
import { Button } from '../../shared/controls.tsx';
import { oneLine, plural, t } from '../../shared/text.ts';
import { attempt, request } from '../host.ts';
import { Fold, Mark, type Progress } from './fold.tsx';
import type { Permission, Step, Work } from './items.ts';
import { Markdown } from './markdown.tsx';
import { readable, titleOf } from './step-words.ts';

export function Thinking({ text }: { text: string }): VNode {
  return <Fold summary={t('panelThinking')}>{() => <Markdown text={text} />}</Fold>;
}

function progressOf({ status = 'pending' }: Step, isLive: boolean): Progress {
  if (status === 'completed' || status === 'failed') return status;
  return isLive ? 'in_progress' : 'unfinished';
}

function StepRow({ step, isLive }: { step: Step; isLive: boolean }): VNode {
  const summary = (
    <>
      <Mark progress={progressOf(step, isLive)} />
      <bdi class="clip">{titleOf(step)}</bdi>
    </>
  );
  const details = (): VNode => (
    <>
      <Exact text={readable(step.input ?? step.title ?? '')} look="code" />
      {step.output && <Exact text={step.output} look="code" />}
    </>
  );
  return <Fold summary={summary}>{details}</Fold>;
}

function Verdict({ permission: { title, options, answer } }: { permission: Permission }): VNode {
  const kind = options.find(({ id }) => id === answer?.optionId)?.kind;
  const allowed = answer?.auto ? 'panelAllowedUnasked' : 'panelAllowed';
  const name = kind?.startsWith('allow') ? allowed : kind ? 'panelRejected' : 'panelUnanswered';
  return <p class="hint">{t(name, oneLine(title))}</p>;
}

/** The agent's own question. It looks unlike Tabduct's cards, and its answer reaches only the agent. */
function Request({ chatId, permission }: { chatId: string; permission: Permission }): VNode {
  const { id, title, input, options } = permission;
  const steady = useSteady(id);
  const answer = (optionId: string): unknown =>
    steady.check() && attempt(() => request('chats/answer', { chatId, id, optionId }));
  return (
    <fieldset class="request">
      <legend class="hint">{t('panelAgentAsks')}</legend>
      <Exact text={title} look="plain" />
      {input && <Exact text={readable(input)} look="code" />}
      <div class="choices" ref={steady.ref}>
        {options.map((option) => (
          <Button key={option.id} disabled={!steady.isSteady} onPress={() => answer(option.id)}>
            {oneLine(option.name)}
          </Button>
        ))}
      </div>
    </fieldset>
  );
}

export function WorkRow({ chatId, work, isLive }: { chatId: string; work: Work; isLive: boolean }): VNode {
  const steps = work.entries.filter((entry) => entry.type === 'step');
  const open = work.entries.filter((entry) => entry.type === 'permission').filter(({ answer }) => isLive && !answer);
  const failures = steps.filter(({ status }) => status === 'failed').length;
  const latest = steps.at(-1);
  const summary = (
    <>
      <span>{plural('panelSteps', steps.length)}</span>
      {failures > 0 && <span class="error">{plural('panelStepsFailed', failures)}</span>}
      {latest && <bdi class="clip latest">{titleOf(latest)}</bdi>}
    </>
  );
  const entries = (): ComponentChildren =>
    work.entries.map((entry) => {
      if (entry.type === 'step') return <StepRow key={entry.seq} step={{ ...entry }} isLive={isLive} />;
      if (entry.type === 'thought') return <Thinking key={entry.seq} text={entry.text} />;
      return !open.includes(entry) && <Verdict key={entry.seq} permission={{ ...entry }} />;
    });
  return (
    <>
      {latest ? <Fold summary={summary}>{entries}</Fold> : entries()}
      {open.map((permission) => (
        <Request key={permission.id} chatId={chatId} permission={permission} />
      ))}
    </>
  );
}
