import { useSignal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from '../../shared/icons.tsx';
import { t } from '../../shared/text.ts';

interface FoldProps {
  summary: ComponentChildren;
  isOpenAtFirst?: boolean;
  /** Called only while it is open: most of a long chat is folded, and is never built. */
  children(): ComponentChildren;
}

export function Fold({ summary, isOpenAtFirst = false, children }: FoldProps): VNode {
  const isOpen = useSignal(isOpenAtFirst);
  const pressed = useRef<{ line: HTMLElement; top: number } | undefined>(undefined);
  // The transcript grows upwards, which would carry the line away from under the pointer.
  useLayoutEffect(() => {
    const { line, top = 0 } = pressed.current ?? {};
    line?.closest('section')?.scrollBy(0, line.getBoundingClientRect().top - top);
  }, [isOpen.value]);
  const remember = (line: HTMLElement): void => {
    pressed.current = { line, top: line.getBoundingClientRect().top };
  };
  return (
    <details class="fold" open={isOpen.value} onToggle={(event) => (isOpen.value = event.currentTarget.open)}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a control. */}
      <summary onClick={(event) => remember(event.currentTarget)}>
        {summary}
        <Icon name="chevron" />
      </summary>
      {isOpen.value && <div class="folded">{children()}</div>}
    </details>
  );
}

const MARKS = { completed: 'tick', failed: 'warning', unfinished: 'close' } as const;

export type Progress = keyof typeof MARKS | 'pending' | 'in_progress';

export function Mark({ progress }: { progress: Progress }): VNode {
  return (
    <span class={`mark ${progress}`} role="img" aria-label={t(`panelStep_${progress}`)}>
      {progress !== 'pending' && progress !== 'in_progress' && <Icon name={MARKS[progress]} />}
    </span>
  );
}
