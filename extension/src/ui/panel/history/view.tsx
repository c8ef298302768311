import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Button } from '../../shared/controls.tsx';
import { t } from '../../shared/text.ts';
import type { PanelProps } from '../parts.ts';
import { HistoryEntry } from './entry.tsx';
import { useHistory } from './list.ts';

const MAX_QUERY_LENGTH = 500;

export function HistoryView(props: PanelProps): VNode {
  const query = useSignal('');
  const field = useRef<HTMLInputElement | null>(null);
  const { found, loadMore } = useHistory(query.value.trim());
  useEffect(() => field.current?.focus(), []);
  return (
    <>
      <input
        ref={field}
        type="search"
        maxLength={MAX_QUERY_LENGTH}
        aria-label={t('panelSearch')}
        placeholder={t('panelSearch')}
        onInput={(event) => (query.value = event.currentTarget.value)}
      />
      <ul>
        {found?.chats.map((chat) => (
          <HistoryEntry {...props} {...chat} key={chat.info.id} />
        ))}
      </ul>
      {found?.chats.length === 0 && (
        <p class="hint" role="status">
          {t(query.value ? 'panelNoMatch' : 'panelNoChats')}
        </p>
      )}
      {found?.more && <Button onPress={loadMore}>{t('panelOlder')}</Button>}
    </>
  );
}
