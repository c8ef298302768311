import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ChatProps } from '../context.ts';

/** A page or an agent can change the tab in front under the user's fingers, by opening one or closing this one. */
export function useInterruptedWriting(props: ChatProps): void {
  const shown = useRef(props);
  useLayoutEffect(() => {
    const [before, { tabs, chatId, draft }] = [shown.current, props];
    shown.current = props;
    if (before.draft === draft || !before.draft.isBeingWritten) return;
    const isSameChat = chatId !== undefined && chatId === before.chatId;
    draft.takeOver(before.draft, { withContent: isSameChat || !tabs.byId.has(before.tab.id) });
  });
}
