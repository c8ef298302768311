import { useSignal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useRef } from 'preact/hooks';
import type { SavedChange } from '../../contract.ts';
import { Button } from '../../shared/controls.tsx';
import { t } from '../../shared/text.ts';
import { send } from '../../shared/worker.ts';

export interface FormField<Name extends string> {
  name: Name;
  label: string;
  kind: 'text' | 'password' | 'code';
  hint?: string;
  value?: string;
  isFixed?: boolean;
}

export interface Fault<Name extends string> {
  field: Name;
  message: string;
}

interface FormProps<Name extends string> {
  fields: FormField<Name>[];
  /** Gets each field's text, trimmed. */
  read(textOf: (field: Name) => string): SavedChange | Fault<Name>;
  onClose(): void;
}

export const changeSaved = (change: SavedChange): ReturnType<typeof send> => send({ type: 'saved', change });

/** It stays open, with all that was typed, until the change is stored. */
export function SavedForm<Name extends string>({ fields, read, onClose }: FormProps<Name>): VNode {
  const id = useId();
  const form = useRef<HTMLFormElement | null>(null);
  const fault = useSignal<Fault<Name> | undefined>(undefined);
  const focus = (selector: string): void => form.current?.querySelector<HTMLElement>(selector)?.focus();
  useEffect(() => focus(':read-write'), []);
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const data = new FormData(form.current ?? undefined);
    const outcome = read((field) => String(data.get(field)).trim());
    fault.value = 'field' in outcome ? outcome : undefined;
    if ('field' in outcome) focus(`[name=${outcome.field}]`);
    else if (!(await changeSaved(outcome)).error) onClose();
  };
  return (
    <form ref={form} class="saved-form" onSubmit={submit}>
      {fields.map(({ name, label, kind, hint, value, isFixed }) => {
        const error = fault.value?.field === name ? fault.value.message : '';
        const control = {
          id: id + name,
          name,
          defaultValue: value,
          readOnly: isFixed,
          spellcheck: false,
          autocomplete: 'off',
          'aria-invalid': error !== '',
          'aria-describedby': `${id}${name}-notes`,
        };
        return (
          <div key={name}>
            <label for={control.id}>{label}</label>
            {kind === 'code' && <textarea {...control} rows={6} />}
            {kind === 'text' && <input {...control} type="text" />}
            {kind === 'password' && <input {...control} type="password" />}
            <div id={control['aria-describedby']}>
              {hint && <p class="hint">{hint}</p>}
              <p class="error" role="alert">
                {error}
              </p>
            </div>
          </div>
        );
      })}
      <p class="line">
        <button type="submit" class="primary">
          {t('savedSave')}
        </button>
        <Button onPress={onClose}>{t('savedCancel')}</Button>
      </p>
    </form>
  );
}

/** Shows a form in place of its children while that is open, and then gives the focus back to their first button. */
export function Editable({
  form,
  children,
}: {
  form(close: () => void): ComponentChildren;
  children(open: () => void): ComponentChildren;
}): VNode {
  const box = useRef<HTMLDivElement | null>(null);
  const state = useSignal<'new' | 'open' | 'closed'>('new');
  useEffect(() => {
    if (state.value === 'closed') box.current?.querySelector('button')?.focus();
  }, [state.value]);
  return (
    <div ref={box} class="saved-row">
      {state.value === 'open' ? form(() => (state.value = 'closed')) : children(() => (state.value = 'open'))}
    </div>
  );
}

/** Deleting cannot be undone, so it takes a second press. */
export function RowButtons({ name, onEdit, onDelete }: { name: string; onEdit(): void; onDelete(): unknown }): VNode {
  const isAsking = useSignal(false);
  return (
    <span class="line" onFocusOut={() => (isAsking.value = false)}>
      <Button label={t('savedEditNamed', name)} onPress={onEdit}>
        {t('savedEdit')}
      </Button>
      <Button
        look="danger"
        label={t(isAsking.value ? 'savedConfirmNamed' : 'savedDeleteNamed', name)}
        onPress={isAsking.value ? onDelete : () => (isAsking.value = true)}
      >
        {t(isAsking.value ? 'savedConfirm' : 'savedDelete')}
      </Button>
    </span>
  );
}
