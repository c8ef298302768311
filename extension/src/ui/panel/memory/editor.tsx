import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { MemoryEntry } from '../../../../../protocol/generated/chat-types.ts';
import { t } from '../../shared/text.ts';
import { Entry, Form, SiteEntry } from '../editing/form.tsx';

export type Written = Pick<MemoryEntry, 'site' | 'text'>;

interface EditorProps {
  title: string;
  entry?: Written;
  url: string;
  onSave(written: Written): Promise<unknown>;
  onClose(): unknown;
}

export function MemoryEditor({ title, entry, url, onSave, onClose }: EditorProps): VNode {
  const text = useSignal(entry?.text ?? '');
  const site = useSignal(entry?.site ?? '');
  return (
    <Form
      title={title}
      onSubmit={() => onSave({ text: text.value, site: site.value }).then(onClose)}
      onCancel={onClose}
    >
      <Entry label={t('memoryText')} value={text} rows={5} isProse />
      <SiteEntry value={site} url={url} />
    </Form>
  );
}
