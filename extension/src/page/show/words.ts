import type strings from '../../../strings/show/en.json';
import { flatten, shortened } from '../dom/text.ts';
import { element } from './layer.ts';

const MAX_AGENT_NAME = 40;

export function t(name: keyof typeof strings, ...values: (string | number)[]): string {
  return chrome.i18n.getMessage(name, values.map(String));
}

export function agentName(name: string): string {
  return shortened(flatten(name), MAX_AGENT_NAME);
}

/** What an agent wrote, in quotation marks and unable to reorder what stands near it. */
export function quotation(text: string): HTMLElement {
  const quoted = element('q', '', flatten(text));
  quoted.dir = 'auto';
  return quoted;
}

/** A page can dispatch events, but not trusted ones. */
export function button(name: string, onPress: () => void): HTMLButtonElement {
  const made = element('button', '', name);
  made.addEventListener('click', (event) => event.isTrusted && onPress());
  return made;
}

export function panel(name: string, ...parts: HTMLElement[]): HTMLElement {
  const made = element('div', 'panel', ...parts);
  Object.assign(made, { role: 'dialog', ariaLabel: name, lang: chrome.i18n.getMessage('language') });
  return made;
}
