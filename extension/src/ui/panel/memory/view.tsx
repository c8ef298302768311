import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { MemoryEntry } from '../../../../../protocol/generated/chat-types.ts';
import { Button, Switch } from '../../shared/controls.tsx';
import { oneLine, spelledOut, t } from '../../shared/text.ts';
import { useList } from '../editing/answer.ts';
import { KeptRow } from '../editing/row.tsx';
import { attempt, request } from '../host.ts';
import type { PanelProps } from '../parts.ts';
import { MemoryEditor } from './editor.tsx';
import { Proposed } from './proposals.tsx';

const NAME_CHARS = 40;

function Entries({ entries, onEdit }: { entries: MemoryEntry[]; onEdit(entry: MemoryEntry): unknown }): VNode {
  return (
    <ul>
      {entries.map((entry) => (
        <KeptRow
          key={entry.id}
          name={oneLine(entry.text).slice(0, NAME_CHARS).toWellFormed()}
          actions={[[t('editEdit'), () => onEdit(entry)]]}
          onDelete={() => request('memory/remove', { id: entry.id })}
        >
          <p class="words">{spelledOut(entry.text)}</p>
          <p class="hint">{entry.site ?? t('editAllSites')}</p>
        </KeptRow>
      ))}
    </ul>
  );
}

export function MemoryView({ tab }: PanelProps): VNode | null {
  const memory = useList('memory');
  const editing = useSignal<{ entry?: MemoryEntry } | undefined>(undefined);
  if (!memory) return null;
  if (editing.value) {
    const { entry } = editing.value;
    return (
      <MemoryEditor
        title={t(entry?.agent ? 'memoryEditNote' : entry ? 'memoryEditInstruction' : 'memoryNew')}
        entry={entry}
        url={tab.url}
        onSave={(written) => request('memory/save', { id: entry?.id, ...written })}
        onClose={() => (editing.value = undefined)}
      />
    );
  }
  const edit = (entry?: MemoryEntry): unknown => (editing.value = { entry });
  const notes = memory.entries.filter(({ agent }) => agent);
  return (
    <>
      <Proposed view="memory" url={tab.url} />
      <Switch
        label={t('memorySwitch')}
        hint={t('memorySwitchHint')}
        on={memory.enabled}
        onChange={(enabled) => attempt(() => request('memory/switch', { enabled }))}
      />
      <section class="kept-section">
        <div class="line">
          <h2 class="grow">{t('memoryInstructions')}</h2>
          <Button onPress={() => edit()}>{t('memoryNew')}</Button>
        </div>
        <Entries entries={memory.entries.filter(({ agent }) => !agent)} onEdit={edit} />
      </section>
      <section class="kept-section">
        <h2>{t('memoryNotes')}</h2>
        {notes.length > 0 ? <Entries entries={notes} onEdit={edit} /> : <p class="hint">{t('memoryNoNotes')}</p>}
      </section>
    </>
  );
}
