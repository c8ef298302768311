import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Attachment } from '../../../../../protocol/generated/chat-types.ts';
import { oneLine, t } from '../../shared/text.ts';
import { titleOf } from '../agents/store.ts';
import { Chip, isPicture, UploadIcon } from '../composer/chips.tsx';
import { request } from '../host.ts';
import { NOTE_VIEWS } from '../parts.ts';
import { Fold, Mark } from './fold.tsx';
import type { End, EventOf, Item } from './items.ts';
import { Markdown } from './markdown.tsx';
import { Thinking, WorkRow } from './work.tsx';

function Attached({ chatId, attachment }: { chatId: string; attachment: Attachment }): VNode {
  const { id, name, mimeType } = attachment;
  const data = useSignal<string | undefined>(undefined);
  useEffect(() => {
    if (!isPicture(mimeType)) return;
    // Without its bytes it keeps the icon of a file.
    request('chats/attachment', { chatId, id }).then(
      (stored) => (data.value = stored.data),
      () => undefined,
    );
  }, [chatId, id]);
  return <Chip icon={<UploadIcon {...attachment} data={data.value} />} name={oneLine(name)} />;
}

function Message({ chatId, message }: { chatId: string; message: EventOf<'message'> }): VNode {
  const { text, attachments = [] } = message;
  return (
    <div class="message">
      <h2 class="unseen">{t('panelTask')}</h2>
      {attachments.length > 0 && (
        <ul class="chips">
          {attachments.map((attachment, index) => (
            <Attached key={index} chatId={chatId} attachment={attachment} />
          ))}
        </ul>
      )}
      <p dir="auto">{text}</p>
    </div>
  );
}

function Plan({ entries, isLive }: Pick<EventOf<'plan'>, 'entries'> & { isLive: boolean }): VNode {
  const done = entries.filter(({ status }) => status === 'completed').length;
  const list = (): VNode => (
    <ul class="plan">
      {entries.map(({ text, status }, index) => (
        <li key={index}>
          <Mark progress={status === 'in_progress' && !isLive ? 'pending' : status} />
          <bdi>{text}</bdi>
        </li>
      ))}
    </ul>
  );
  return (
    <Fold summary={t('panelPlan', done, entries.length)} isOpenAtFirst>
      {list}
    </Fold>
  );
}

interface RowProps {
  chatId: string;
  item: Exclude<Item, End>;
  /** Its turn is still running. */
  isLive: boolean;
}

export function Row({ chatId, item, isLive }: RowProps): VNode {
  switch (item.type) {
    case 'message':
      return <Message chatId={chatId} message={item} />;
    case 'text':
      return <Markdown text={item.text} />;
    case 'thought':
      return <Thinking text={item.text} />;
    case 'plan':
      return <Plan entries={item.entries} isLive={isLive} />;
    case 'work':
      return <WorkRow chatId={chatId} work={item} isLive={isLive} />;
    case 'handover':
      return <p class="hint divider">{t('panelHandedOver', titleOf(item.from), titleOf(item.to))}</p>;
    case 'note': {
      const Note = Object.hasOwn(NOTE_VIEWS, item.topic ?? '') && NOTE_VIEWS[item.topic ?? ''];
      return Note ? <Note note={item} /> : <p class="hint">{item.text}</p>;
    }
  }
}
