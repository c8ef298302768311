import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Chat } from '../chat.ts';
import type { ChatProps } from '../context.ts';
import { EndRow } from './end.tsx';
import type { Item } from './items.ts';
import { Row } from './row.tsx';

export const RUN_LENGTH = 6;

interface RunProps {
  props: ChatProps & { chat: Chat };
  items: Item[];
  /** The seq at which the running turn began. */
  liveFrom?: number;
  /** The seq of the latest turn's end, once it has one. */
  latest?: number;
}

/**
 * A few rows in a row. Preact passes over those that have not changed, since it gets the same element back, and the
 * browser over those out of view, so a frame costs about the same however much of the chat is drawn.
 */
export function Run({ props, items, liveFrom = Number.POSITIVE_INFINITY, latest }: RunProps): VNode {
  const state = items.map(({ seq, revision }) => [revision, seq >= liveFrom, seq === latest]).join();
  const draw = (item: Item): VNode =>
    item.type === 'end' ? (
      <EndRow {...props} key={item.seq} end={item} isLatest={item.seq === latest} />
    ) : (
      <Row key={item.seq} chatId={props.chat.id} item={{ ...item }} isLive={item.seq >= liveFrom} />
    );
  return useMemo(() => <div class="run">{items.map(draw)}</div>, [state, props.view, props.tabs]);
}
