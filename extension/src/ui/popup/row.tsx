import { useSignal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { Level } from '../../consent/levels.ts';
import { timeLeft } from '../shared/clock.ts';
import { IconButton } from '../shared/controls.tsx';
import { Icon } from '../shared/icons.tsx';
import { t } from '../shared/text.ts';

interface RowProps {
  icon: VNode;
  title: string;
  site?: string;
  level: Level;
  agents: string;
  expiresAt?: number;
  mark?: 'paused' | 'acting';
  wake: boolean;
  isSilent: boolean;
  onWake(wake: boolean): unknown;
  onUnshare(): unknown;
  /** The options that pressing the row unfolds. */
  children?: ComponentChildren;
}

/** One share, in this browser or another. */
export function ShareRow(props: RowProps): VNode {
  const { icon, title, site, level, agents, expiresAt, mark, wake, isSilent, children } = props;
  const isOpen = useSignal(false);
  const facts = useId();
  const summary = (
    <>
      {icon}
      <span class="grow">
        <span class="line">
          <bdi class="clip">{title}</bdi>
          {mark && (
            <span class={`chip ${mark}`} id={`${facts}-mark`}>
              {t(`mark_${mark}`)}
            </span>
          )}
          {expiresAt !== undefined && (
            <span class="hint time-left" id={`${facts}-time`}>
              {timeLeft(expiresAt)}
            </span>
          )}
        </span>
        <span class="hint facts" id={facts}>
          {site && <bdi>{site}</bdi>}
          <span class={`level ${level}`}>{t(`level_${level}`)}</span>
          <bdi>{agents}</bdi>
        </span>
      </span>
    </>
  );
  return (
    <li class="share">
      <div class={isSilent ? 'line silenced' : 'line'}>
        {children ? (
          <button
            type="button"
            class="summary"
            aria-label={t('optionsFor', title)}
            aria-describedby={`${facts}-mark ${facts} ${facts}-time`}
            aria-expanded={isOpen.value}
            onClick={() => (isOpen.value = !isOpen.value)}
          >
            {summary}
            <Icon name="chevron" />
          </button>
        ) : (
          <div class="summary">{summary}</div>
        )}
        <IconButton
          icon={wake ? 'bell' : 'bellOff'}
          label={t('mayWake', title)}
          pressed={wake}
          onPress={() => props.onWake(!wake)}
        />
        <IconButton icon="close" label={t('unshare', title)} onPress={props.onUnshare} />
      </div>
      {isOpen.value && <div class="options">{children}</div>}
    </li>
  );
}
