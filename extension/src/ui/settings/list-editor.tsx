import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useId, useRef } from 'preact/hooks';
import { IconButton } from '../shared/controls.tsx';
import { type MessageName, oneLine, t } from '../shared/text.ts';
import { addEntries, type EntryKind } from './entries.ts';

interface Props {
  label: string;
  hint?: string;
  example: string;
  kind: EntryKind;
  /** Takes the refused text. */
  refusal: MessageName;
  list: string[];
  onChange(list: string[]): unknown;
}

export function ListEditor({ label, hint, example, kind, refusal, list, onChange }: Props): VNode {
  const id = useId();
  const input = useRef<HTMLInputElement | null>(null);
  const error = useSignal('');
  const add = (event: Event): void => {
    event.preventDefault();
    if (!input.current) return;
    const { list: longer, refused } = addEntries(list, input.current.value, kind);
    if (longer.length > list.length) onChange(longer);
    input.current.value = refused.join(', ');
    error.value = refused.length > 0 ? t(refusal, oneLine(input.current.value)) : '';
  };
  const remove = (entry: string): void => {
    onChange(list.filter((each) => each !== entry));
    input.current?.focus();
  };
  return (
    <form onSubmit={add}>
      <div class="field">
        <div>
          <label for={id}>{label}</label>
          {hint && <p class="hint">{hint}</p>}
        </div>
        <span class="line">
          <input
            id={id}
            ref={input}
            type="text"
            placeholder={example}
            spellcheck={false}
            autocomplete="off"
            aria-invalid={error.value !== ''}
            aria-describedby={`${id}-error`}
            onInput={() => (error.value = '')}
          />
          <button type="submit" aria-label={t('addTo', label)}>
            {t('add')}
          </button>
        </span>
      </div>
      <p class="error" id={`${id}-error`} role="alert">
        {error.value}
      </p>
      {list.length > 0 && (
        <ul class="entries">
          {list.map((entry) => (
            <li key={entry}>
              <bdi>{entry}</bdi>
              <IconButton icon="close" label={t('remove', entry)} onPress={() => remove(entry)} />
            </li>
          ))}
        </ul>
      )}
    </form>
  );
}
