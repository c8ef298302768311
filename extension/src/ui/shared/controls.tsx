import { useSignal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { Icon, type IconName } from './icons.tsx';
import { type MessageName, t } from './text.ts';

const COPIED_MS = 1500;

interface ButtonProps {
  children: ComponentChildren;
  onPress(): unknown;
  look?: 'primary' | 'quiet' | 'danger';
  label?: string;
  disabled?: boolean;
  pressed?: boolean;
}

export function Button({ children, onPress, look, label, disabled, pressed }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={look}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={once(onPress)}
    >
      {children}
    </button>
  );
}

export function IconButton({
  icon,
  label,
  onPress,
  pressed,
}: { icon: IconName; label: string } & Pick<ButtonProps, 'onPress' | 'pressed'>): VNode {
  return (
    <button
      type="button"
      class="quiet round"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      onClick={once(onPress)}
    >
      <Icon name={icon} />
    </button>
  );
}

/** The first click of a double click often moves the page, and the second would land on some other button. */
function once(onPress: () => unknown): (event: MouseEvent) => void {
  return (event) => void (event.detail <= 1 && onPress());
}

export function CopyButton({ text, label }: { text: string; label: string }): VNode {
  const isCopied = useSignal(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    isCopied.value = true;
    setTimeout(() => (isCopied.value = false), COPIED_MS);
  };
  return (
    <Button label={label} onPress={copy}>
      <span class="copy" aria-live="polite">
        {t(isCopied.value ? 'copied' : 'copy')}
      </span>
    </Button>
  );
}

interface ControlIds {
  id: string;
  'aria-describedby'?: string;
}

/** A line of a form: the label and its hint, then the control. */
export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children(ids: ControlIds): ComponentChildren;
}): VNode {
  const id = useId();
  return (
    <div class="field">
      <div>
        <label for={id}>{label}</label>
        {hint && (
          <p class="hint" id={`${id}-hint`}>
            {hint}
          </p>
        )}
      </div>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
    </div>
  );
}

export function Switch({
  label,
  hint,
  on,
  onChange,
}: {
  label: string;
  hint?: string;
  on: boolean;
  onChange(on: boolean): unknown;
}): VNode {
  return (
    <Field label={label} hint={hint}>
      {(ids) => (
        <input
          {...ids}
          type="checkbox"
          class="switch"
          checked={on}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
      )}
    </Field>
  );
}

export function Check({
  children,
  on,
  onChange,
  disabled,
}: {
  children: ComponentChildren;
  on: boolean;
  disabled?: boolean;
  onChange(on: boolean): unknown;
}): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={on}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

interface SelectProps<Value> extends Partial<ControlIds> {
  value: Value;
  options: [value: Value, text: string][];
  onChange(value: Value): unknown;
  'aria-label'?: string;
}

export function Select<Value extends string | number>({
  value,
  options,
  onChange,
  ...rest
}: SelectProps<Value>): VNode {
  const choose = (index: number): unknown => options[index] && onChange(options[index][0]);
  return (
    <select {...rest} value={String(value)} onChange={(event) => choose(event.currentTarget.selectedIndex)}>
      {options.map(([each, text]) => (
        <option key={each} value={String(each)}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Choice<Value extends string | number>({
  label,
  hint,
  ...select
}: SelectProps<Value> & { label: string; hint?: string }): VNode {
  return (
    <Field label={label} hint={hint}>
      {(ids) => <Select {...ids} {...select} />}
    </Field>
  );
}

/** A message whose values come from a page or an agent. Each is set off, so that none can pass for our own words. */
export function Sentence({ of: [name, ...values] }: { of: [MessageName, ...string[]] }): VNode {
  const parts = t(name, ...values.map((_, index) => `{${index}}`)).split(/\{(\d)\}/);
  return <>{parts.map((part, index) => (index % 2 ? <bdi key={part}>{values[Number(part)]}</bdi> : part))}</>;
}
