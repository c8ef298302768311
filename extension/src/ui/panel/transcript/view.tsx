import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { chatIdOf } from '../../../../../protocol/agents.ts';
import { now } from '../../shared/clock.ts';
import { IconButton } from '../../shared/controls.tsx';
import { t } from '../../shared/text.ts';
import { titleOf } from '../agents/store.ts';
import type { Chat } from '../chat.ts';
import type { ChatProps } from '../context.ts';
import { elapsed } from '../figures.ts';
import { Mark } from './fold.tsx';
import { RUN_LENGTH, Run } from './run.tsx';

/** A chat opens with its last runs. Near the top one more is drawn, which fits in a frame, and at the very top many. */
const RUNS = { atFirst: 4, nearTop: 1, atTop: 16 };
const AWAY_PX = 80;

type Props = ChatProps & { chat: Chat };

function Working({ chat, view }: Props): VNode {
  const { state, agent = '' } = chat.info.value ?? {};
  const hasCard = view.cards.some((card) => chatIdOf(card.agent) === chat.id);
  const isWaiting = state === 'waiting' || hasCard;
  return (
    <p class="line hint working">
      <Mark progress={isWaiting ? 'pending' : 'in_progress'} />
      <span role="status">{t(isWaiting ? 'panelWaiting' : 'panelWorking', titleOf(agent))}</span>
      <span role="timer">{elapsed(now() - (chat.transcript.asked?.time ?? now()))}</span>
    </p>
  );
}

/** The list scrolls from its end, so the browser itself keeps it there as text streams in, and still as rows are added above. */
export function TranscriptView(props: Props): VNode {
  const { chat } = props;
  const { items, asked } = chat.transcript;
  const scroller = useRef<HTMLElement | null>(null);
  const top = useRef<HTMLDivElement | null>(null);
  const runs = Math.ceil(items.length / RUN_LENGTH);
  const first = useSignal(Math.max(0, runs - RUNS.atFirst));
  const isAway = useSignal(false);
  const start = first.value;

  useEffect(() => {
    if (start === 0 || !top.current) return undefined;
    const more = (entries: IntersectionObserverEntry[]): void => {
      const entry = entries.at(-1);
      if (!entry?.isIntersecting) return;
      const isAtTop = isAway.value && entry.boundingClientRect.top >= 0;
      first.value = Math.max(0, start - (isAtTop ? RUNS.atTop : RUNS.nearTop));
    };
    const observer = new IntersectionObserver(more, { root: scroller.current, rootMargin: '300% 0px' });
    observer.observe(top.current);
    return () => observer.disconnect();
  }, [start]);

  const toEnd = (): void => scroller.current?.scrollTo({ top: 0 });
  useEffect(toEnd, [asked?.seq]);

  const lastEnd = items.findLast(({ type }) => type === 'end' || type === 'message');
  const isRunning = chat.isBusy && lastEnd?.type !== 'end';
  return (
    <div class="transcript">
      <section
        ref={scroller}
        aria-label={t('panelConversation')}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, by keyboard too.
        tabIndex={0}
        onScroll={(event) => (isAway.value = event.currentTarget.scrollTop < -AWAY_PX)}
      >
        <div class="rows">
          <div ref={top} />
          {Array.from({ length: runs - start }, (_, index) => (start + index) * RUN_LENGTH).map((from) => (
            <Run
              key={from}
              props={props}
              items={items.slice(from, from + RUN_LENGTH)}
              liveFrom={isRunning ? asked?.seq : undefined}
              latest={lastEnd?.seq}
            />
          ))}
          {isRunning && <Working {...props} />}
        </div>
      </section>
      {isAway.value && <IconButton icon="down" label={t('panelToEnd')} onPress={toEnd} />}
    </div>
  );
}
