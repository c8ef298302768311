import { type Signal, useSignal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useRef } from 'preact/hooks';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { isWeb, parseAddress } from '../../../consent/origins.ts';
import { Button } from '../../shared/controls.tsx';
import { WithCode } from '../../shared/status.tsx';
import { t } from '../../shared/text.ts';

interface FormProps {
  title: string;
  submit?: string;
  /** A failure is shown in the form, which keeps what was typed. */
  onSubmit(): Promise<unknown>;
  onCancel(): unknown;
  children: ComponentChildren;
}

export function Form({ title, submit = t('editSave'), onSubmit, onCancel, children }: FormProps): VNode {
  const form = useRef<HTMLFormElement | null>(null);
  const isBusy = useSignal(false);
  const failure = useSignal('');
  useEffect(() => form.current?.querySelector<HTMLElement>('input, textarea')?.focus(), []);
  const send = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (isBusy.value) return;
    isBusy.value = true;
    failure.value = '';
    await onSubmit().catch((error: unknown) => (failure.value = messageOf(error)));
    isBusy.value = false;
  };
  return (
    <form ref={form} class="editing" aria-label={title} onSubmit={send}>
      <h2>{title}</h2>
      {children}
      {failure.value && (
        <p class="error" role="alert">
          <WithCode text={failure.value} />
        </p>
      )}
      <div class="line">
        <span class="hint grow" role="status">
          {isBusy.value && t('editBusy')}
        </span>
        <Button onPress={onCancel}>{t('editCancel')}</Button>
        <button type="submit" class="primary">
          {submit}
        </button>
      </div>
    </form>
  );
}

interface EntryProps {
  label: string;
  value: Signal<string>;
  hint?: string;
  placeholder?: string;
  rows?: number;
  isSecret?: boolean;
  /** Words, not a name or an address. */
  isProse?: boolean;
  /** Stands beside the field. */
  children?: ComponentChildren;
}

export function Entry({
  label,
  value,
  hint,
  placeholder,
  rows,
  isSecret,
  isProse = false,
  children,
}: EntryProps): VNode {
  const id = useId();
  const shared = {
    id,
    placeholder,
    value: value.value,
    spellcheck: isProse,
    autocomplete: 'off',
    'aria-describedby': hint && `${id}-hint`,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => (value.value = currentTarget.value),
  };
  const field = isSecret ? <input {...shared} type="password" /> : <input {...shared} type="text" />;
  return (
    <div class="entry">
      <label for={id}>{label}</label>
      <div class="line">
        {rows ? <textarea {...shared} rows={rows} dir="auto" /> : field}
        {children}
      </div>
      {hint && (
        <p class="hint" id={`${id}-hint`}>
          {hint}
        </p>
      )}
    </div>
  );
}

/** `url` is that of the tab in front. */
export function SiteEntry({ value, url }: { value: Signal<string>; url: string }): VNode {
  const address = parseAddress(url);
  return (
    <Entry label={t('editSite')} value={value} placeholder={t('editAllSites')}>
      {isWeb(address) && <Button onPress={() => (value.value = address.host)}>{t('editThisSite')}</Button>}
    </Entry>
  );
}
