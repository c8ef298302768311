import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ChatUsage } from '../../../../../protocol/generated/chat-types.ts';
import { originOf } from '../../../consent/origins.ts';
import { Button, IconButton } from '../../shared/controls.tsx';
import { Icon } from '../../shared/icons.tsx';
import { oneLine, t } from '../../shared/text.ts';
import { sendDraft, stop } from '../actions.ts';
import { AgentPicker } from '../agents/picker.tsx';
import { SignIn } from '../agents/sign-in.tsx';
import { chosenAgent, probes } from '../agents/store.ts';
import type { ChatProps } from '../context.ts';
import { compact, percent, spent } from '../figures.ts';
import { BUILTIN } from '../models/setup.ts';
import { COMPOSER_TOOLS } from '../parts.ts';
import { AddTab, Chips, TabLine } from './chips.tsx';
import { useCompletion } from './completion.tsx';
import { useFileIntake } from './intake.ts';
import { useInterruptedWriting } from './interruption.ts';
import { Options } from './options.tsx';

const NEARLY_FULL = 0.85;

function Usage({ usage }: { usage: ChatUsage }): VNode {
  const { used = 0, size = 0 } = usage.context ?? {};
  const label = t('panelContextUsed', compact(used), compact(size));
  return (
    <p class="line hint usage">
      <span class="clip grow">{usage.ms > 0 && t('panelInAll', spent(usage))}</span>
      {size > 0 && (
        <span class="line" title={label}>
          <meter aria-label={label} value={used} max={size} high={size * NEARLY_FULL} optimum={0} />
          {t('panelContext', percent(used / size))}
        </span>
      )}
    </p>
  );
}

export function Composer(props: ChatProps): VNode {
  const { view, draft, chat } = props;
  const field = useRef<HTMLTextAreaElement | null>(null);
  const chooser = useRef<HTMLInputElement | null>(null);
  const agent = chosenAgent(props);
  const info = chat?.info.value;
  const completion = useCompletion(draft, agent?.commands);
  const isFileOver = useFileIntake(draft);
  useEffect(() => field.current?.focus(), [draft, chat, agent?.name, draft.uploads.value.length]);

  const isWritten = !draft.isEmpty;
  useInterruptedWriting(props);
  // A message can also begin with an attachment, a skill or the Up key.
  useEffect(() => {
    if (isWritten) draft.site.value ??= originOf(props.tab.url);
  }, [draft, isWritten]);
  const isWaiting = draft.isSending.value || draft.filesBeingRead.value > 0 || (chat && !info);
  const canSend = isWritten && !isWaiting && view.status.state === 'connected';
  const send = (): void => {
    if (canSend) void sendDraft(props);
    field.current?.focus();
  };

  const takeKey = ({ key, shiftKey, isComposing, repeat }: KeyboardEvent): boolean => {
    if (isComposing || shiftKey) return false;
    // A key that is held down would also give the second Send that confirms a new site.
    if (key === 'Enter' && repeat) return true;
    if (completion.takeKey(key)) return true;
    if (key === 'Enter') send();
    else if (key === 'Escape' && chat?.isBusy && !document.querySelector(':popover-open')) void stop(chat.id);
    else if (key === 'ArrowUp' && !isWritten) draft.text.value = chat?.transcript.asked?.text ?? '';
    else return false;
    return true;
  };

  const last = chat?.transcript.items.at(-1);
  const isAskedAbove = last?.type === 'end' && last.reason === 'sign_in' && last.asked?.agent === agent?.name;

  const takeChosen = (input: HTMLInputElement): void => {
    void draft.attachFiles(input.files ?? []);
    input.value = '';
  };

  return (
    <div class="composer">
      {agent && probes.value[agent.name] === 'needs_sign_in' && !isAskedAbove && (
        <div class="notice">
          <div>
            <p>{agent.name === BUILTIN ? t('modelsNeeded') : t('panelNeedsSignIn', oneLine(agent.title))}</p>
            <SignIn agent={agent} />
          </div>
        </div>
      )}
      {agent && info && agent.name !== info.agent && <p class="hint">{t('panelWillHandOver', oneLine(agent.title))}</p>}
      <TabLine {...props} />
      <div class={isFileOver ? 'box over' : 'box'}>
        {completion.list}
        <Chips {...props} />
        <textarea
          {...completion.aria}
          ref={field}
          dir="auto"
          aria-label={t('panelMessage')}
          aria-autocomplete="list"
          placeholder={t(chat?.isBusy ? 'panelSteerPlaceholder' : 'panelPlaceholder')}
          value={draft.text.value}
          onInput={(event) => draft.write(event.currentTarget.value, props.tab.url)}
          onKeyDown={(event) => takeKey(event) && event.preventDefault()}
        />
        <div class="line tools">
          <input ref={chooser} type="file" multiple hidden onChange={(event) => takeChosen(event.currentTarget)} />
          <IconButton icon="paperclip" label={t('panelAttach')} onPress={() => chooser.current?.click()} />
          <AddTab {...props} />
          {COMPOSER_TOOLS.map((Tool, index) => (
            <Tool key={index} {...props} />
          ))}
          <Options {...props} />
          <span class="grow" />
          {chat?.isBusy && (
            <Button onPress={() => stop(chat.id)}>
              <Icon name="stop" />
              {t('panelStop')}
            </Button>
          )}
          <Button look="primary" label={t('panelSend')} disabled={!canSend} onPress={send}>
            <Icon name="up" />
          </Button>
        </div>
      </div>
      <AgentPicker {...props} />
      {info && <Usage usage={info.usage} />}
    </div>
  );
}
