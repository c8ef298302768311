import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { spelledOut, t } from '../shared/text.ts';

/** Text from a page or an agent, whole. A long one scrolls, and says so, since blank lines could hide its tail. */
export function Exact({ text, look = 'quote' }: { text: string; look?: 'quote' | 'code' | 'plain' }): VNode {
  const box = useRef<HTMLDivElement | null>(null);
  const scrolls = useSignal(false);
  const shown = useMemo(() => spelledOut(text), [text]);
  useLayoutEffect(() => {
    scrolls.value = !!shown && !!box.current && box.current.scrollHeight > box.current.clientHeight + 1;
  }, [shown, scrolls]);
  return (
    <>
      <div ref={box} class={`exact ${look}`} tabIndex={scrolls.value ? 0 : undefined}>
        {shown || <i class="hint">{t('emptyText')}</i>}
      </div>
      {scrolls.value && <p class="hint">{t('scrollForRest', text.length.toLocaleString(t('language')))}</p>}
    </>
  );
}
