import { useSignal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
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
  return (
    <li class="share">
      <div class={isSilent ? 'line silenced' : 'line'}>
        <div class="summary">
          {icon}
          <div class="grow">
            <p class="line">
              <bdi class="clip">{title}</bdi>
              {mark && <span class={`chip ${mark}`}>{t(`mark_${mark}`)}</span>}
              {expiresAt !== undefined && <span class="hint time-left">{timeLeft(expiresAt)}</span>}
            </p>
            <p class="hint facts">
              {site && <bdi>{site}</bdi>}
              <span class={`level ${level}`}>{t(`level_${level}`)}</span>
              <bdi>{agents}</bdi>
            </p>
          </div>
          {children && (
            <button
              type="button"
              class="unfold"
              aria-label={t('optionsFor', title)}
              aria-expanded={isOpen.value}
              onClick={() => (isOpen.value = !isOpen.value)}
            >
              <Icon name="chevron" />
            </button>
          )}
        </div>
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
