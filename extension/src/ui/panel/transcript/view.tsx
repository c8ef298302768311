import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { chatIdOf } from '../../../../../protocol/agents.ts';
import { now } from '../../shared/clock.ts';
import { IconButton } from '../../shared/controls.tsx';
import { t } from '../../shared/text.ts';
import { titleOf } from '../agents/store.ts';
import type { Chat } from '../chat.ts';
import type { ChatProps } from '../context.ts';
import { elapsed } from '../figures.ts';
import { EndRow } from './end.tsx';
import { Mark } from './fold.tsx';
import type { Item } from './items.ts';
import { Row } from './row.tsx';

/** A chat opens with this many rows, and as many more are drawn whenever the user nears the top. */
const ROWS_AT_ONCE = 24;
const AWAY_PX = 80;

type Props = ChatProps & { chat: Chat };

/** Returning the same element makes Preact pass over a row that has not changed. */
function Kept({ item, isLive, isLatest, ...props }: Props & { item: Item; isLive: boolean; isLatest: boolean }): VNode {
  return useMemo(
    () =>
      item.type === 'end' ? (
        <EndRow {...props} end={item} isLatest={isLatest} />
      ) : (
        <Row chatId={props.chat.id} item={{ ...item }} isLive={isLive} />
      ),
    [item.revision, isLive, isLatest, item.type === 'end' && props.view, item.type === 'end' && props.tabs],
  );
}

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
  const { items, turnStart, asked } = chat.transcript;
  const scroller = useRef<HTMLElement | null>(null);
  const top = useRef<HTMLDivElement | null>(null);
  const first = useSignal(Math.max(0, items.length - ROWS_AT_ONCE));
  const isAway = useSignal(false);
  const start = first.value;

  useEffect(() => {
    if (start === 0 || !top.current) return undefined;
    const more = (entries: IntersectionObserverEntry[]): void => {
      if (entries.at(-1)?.isIntersecting) first.value = Math.max(0, start - ROWS_AT_ONCE);
    };
    const observer = new IntersectionObserver(more, { root: scroller.current, rootMargin: '100% 0px' });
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
          {items.slice(start).map((item, index) => (
            <Kept
              {...props}
              key={item.seq}
              item={item}
              isLive={isRunning && start + index >= turnStart}
              isLatest={item === lastEnd}
            />
          ))}
          {isRunning && <Working {...props} />}
        </div>
      </section>
      {isAway.value && <IconButton icon="down" label={t('panelToEnd')} onPress={toEnd} />}
    </div>
  );
}
