import { isRecord } from '../../../../protocol/wire/json.ts';

/** What is remembered of this profile. */
export interface Identity {
  instanceId: string;
  label: string;
  /** `unset` until Start or Stop is pressed here. Such a profile joins once Start is pressed in another. */
  wish: 'unset' | 'started' | 'stopped';
}

/** No vowels, so that no id spells a word. */
const ID_LETTERS = 'bcdfghjkmnpqrstvwxz';
const ID_LENGTH = 4;
const MAX_LABEL_LENGTH = 64;

export function newInstanceId(): string {
  const numbers = crypto.getRandomValues(new Uint32Array(ID_LENGTH));
  return Array.from(numbers, (number) => ID_LETTERS[number % ID_LETTERS.length]).join('');
}

/** One line of at most 64 characters. An empty label gives the browser's name. */
export function cleanLabel(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return [...line].slice(0, MAX_LABEL_LENGTH).join('').toWellFormed() || browserName();
}

/** The brands hold Chromium, one made-up name such as "Not A;Brand", and the browser's own if it has one. */
export function browserName(): string {
  const data = 'userAgentData' in navigator ? navigator.userAgentData : undefined;
  const brands: unknown[] = isRecord(data) && Array.isArray(data.brands) ? data.brands : [];
  const names = brands.map((entry) => String(isRecord(entry) && entry.brand));
  return names.find((name) => !/Chromium|Not.A.Brand/i.test(name))?.replace(/^(Google|Microsoft) /, '') ?? 'Chromium';
}
