import type { ControlFacts, FormFacts, StepFacts } from '../../step.ts';

type More = Partial<ControlFacts>;

export const SITE = 'https://app.example';

export function control(role: string, name: string, more: More = {}): ControlFacts {
  return { ref: 'e1', role, name, ...more };
}

export function click(role: string, name: string, more: More = {}): StepFacts {
  return { action: 'click', control: control(role, name, more) };
}

export function button(name: string, more: More = {}): StepFacts {
  return click('button', name, more);
}

export function link(name: string, path = '/page'): StepFacts {
  return click('link', name, { href: SITE + path });
}

export function icon(...hints: string[]): StepFacts {
  return button('', { hints });
}

/** A posted form. A value in brackets, `(filled)` or `(empty)`, marks a secret field. */
export function form(path: string, values: Record<string, string> = {}, more: Partial<FormFacts> = {}): FormFacts {
  const fields = Object.entries(values).map(([label, value]) => ({
    ref: 'e2',
    label,
    value,
    secret: value.startsWith('('),
  }));
  return { action: SITE + path, method: 'post', search: false, fields, ...more };
}

export function submit(name: string, sent: FormFacts): StepFacts {
  return button(name, { submits: true, form: sent });
}

export function field(name: string, more: More = {}): ControlFacts {
  return control('textbox', name, { editable: true, ...more });
}

export function press(key: string, on: ControlFacts, triggers?: StepFacts): StepFacts {
  return { action: 'press', key, control: on, triggers: triggers?.control };
}

/** Buttons, from their names separated by `|`. */
export function buttons(names: string): StepFacts[] {
  return names.split('|').map((name) => button(name.trim()));
}

/** Plain links, from their names separated by `|`. */
export function links(names: string): StepFacts[] {
  return names.split('|').map((name) => link(name.trim()));
}

/** Steps by language, labelled by whether a person would want to be asked. */
export type LabelledSet = Record<string, { risky: StepFacts[]; ordinary: StepFacts[] }>;
