import type messages from '../../../_locales/en/messages.json';

export type MessageName = keyof typeof messages;

export function t(name: MessageName, ...values: (string | number)[]): string {
  return chrome.i18n.getMessage(name, values.map(String));
}
