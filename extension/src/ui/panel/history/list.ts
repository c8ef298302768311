import { useSignal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import type { ChatResult } from '../../../../../protocol/chat.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { problem } from '../../shared/worker.ts';
import { onNotice, request } from '../host.ts';

type Found = ChatResult<'chats/list'>;

/** A search reads every log, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 150;

/** The chats that match, kept up to date. `loadMore` adds the next older ones. */
export function useHistory(query = ''): { found?: Found; loadMore(): void } {
  const found = useSignal<Found | undefined>(undefined);
  const cursor = useSignal<{ query: string; before?: number }>({ query });
  const before = cursor.value.query === query ? cursor.value.before : undefined;

  useEffect(() => {
    let isWanted = true;
    const load = async (): Promise<void> => {
      const { chats, more } = await request('chats/list', { query, before });
      const shown = (before !== undefined && found.value?.chats) || [];
      if (isWanted) found.value = { chats: [...shown, ...chats], more };
    };
    if (before === undefined) cursor.value = { query };
    const timer = setTimeout(
      () => load().catch((error) => (problem.value = messageOf(error))),
      query ? TYPING_PAUSE_MS : 0,
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [query, before]);

  useEffect(() => {
    const edit = (change: (chats: Found['chats']) => Found['chats']): void => {
      found.value &&= { ...found.value, chats: change(found.value.chats) };
    };
    const stops = [
      onNotice('chats/deleted', ({ chatId }) => edit((chats) => chats.filter(({ info }) => info.id !== chatId))),
      onNotice('chats/changed', ({ info }) =>
        edit((chats) => chats.map((each) => (each.info.id === info.id ? { ...each, info } : each))),
      ),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);

  return {
    found: found.value,
    loadMore(): void {
      cursor.value = { query, before: Math.min(...(found.value?.chats ?? []).map(({ info }) => info.updated)) };
    },
  };
}
