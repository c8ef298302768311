import type { VNode } from 'preact';
import type { EndReason } from '../../../../../protocol/generated/chat-types.ts';
import { Exact } from '../../cards/exact.tsx';
import { Button, IconButton } from '../../shared/controls.tsx';
import { WithCode } from '../../shared/status.tsx';
import { oneLine, spelledOut, t } from '../../shared/text.ts';
import { sendMessage } from '../actions.ts';
import { SignIn } from '../agents/sign-in.tsx';
import { agentNamed, installedAgents, titleOf } from '../agents/store.ts';
import type { ChatProps } from '../context.ts';
import { spent } from '../figures.ts';
import { attempt } from '../host.ts';
import { BUILTIN } from '../models/setup.ts';
import { TASK_EXTRAS } from '../parts.ts';
import { copy } from './copy.ts';
import type { End } from './items.ts';

type EndProps = ChatProps & { end: End; isLatest: boolean };

const BY_THE_USER: EndReason[] = ['stopped', 'steered'];

/** One click goes on with the same agent or with any other, which is then handed the conversation. */
function Continue(props: EndProps): VNode {
  const former = props.end.asked?.agent;
  const agents = installedAgents().toSorted((a, b) => Number(b.name === former) - Number(a.name === former));
  return (
    <div class="choices">
      {agents.map(({ name, title }) => (
        <Button
          key={name}
          disabled={props.draft.isSending.value}
          onPress={() => sendMessage(props, { text: t('panelContinueMessage'), agent: name })}
        >
          {t('panelContinueWith', oneLine(title))}
        </Button>
      ))}
    </div>
  );
}

function Trouble(props: EndProps): VNode {
  const { reason, message, fix, asked } = props.end;
  const agent = agentNamed(asked?.agent);
  const isOwn = asked?.agent === BUILTIN;
  const lacksModel = reason === 'sign_in' && isOwn;
  // The built-in agent's errors name their own fix. For a missing model, the heading and the button say all of it.
  const advice = lacksModel ? '' : [isOwn && message, fix].filter(Boolean).join(' ');
  return (
    <div class="trouble">
      <strong>{lacksModel ? t('modelsNeeded') : t(`panelEnd_${reason}`, titleOf(asked?.agent ?? ''))}</strong>
      {message && !isOwn && <Exact text={message} look="plain" />}
      {advice && (
        <p>
          <WithCode text={spelledOut(advice)} />
        </p>
      )}
      {props.isLatest && reason === 'sign_in' && agent && <SignIn agent={agent} />}
      {props.isLatest && <Continue {...props} />}
    </div>
  );
}

export function EndRow(props: EndProps): VNode {
  const { end, isLatest, draft } = props;
  const { reason, answer, asked } = end;
  const isDone = reason === 'done';
  const isByUser = BY_THE_USER.includes(reason);
  const task = { startedAt: asked?.time ?? end.time - end.ms, endedAt: end.time, isDone, isLatest };
  const goAhead = (): unknown => sendMessage(props, { text: t('panelGoAhead'), goAhead: true });
  return (
    <div class="end" data-reason={reason}>
      {!isDone && !isByUser && <Trouble {...props} />}
      {isDone && isLatest && asked?.planOnly && (
        <div class="line">
          <Button look="primary" disabled={draft.isSending.value} onPress={goAhead}>
            {t('panelGoAhead')}
          </Button>
          <span class="hint">{t('panelGoAheadHint')}</span>
        </div>
      )}
      <div class="line figures">
        <span class="hint grow">{[isByUser && t(`panelEnd_${reason}`), spent(end)].filter(Boolean).join(' · ')}</span>
        {answer && (
          <>
            <IconButton
              icon="copy"
              label={t('panelCopy_markdown')}
              onPress={() => attempt(() => copy(answer, 'markdown'))}
            />
            <IconButton icon="quote" label={t('panelCopy_text')} onPress={() => attempt(() => copy(answer, 'text'))} />
          </>
        )}
      </div>
      {reason !== 'steered' && TASK_EXTRAS.map((Extra, index) => <Extra key={index} {...props} task={task} />)}
    </div>
  );
}
