import type { ChatUsage } from '../../../../protocol/generated/chat-types.ts';
import { plural, t } from '../shared/text.ts';

const number = (value: number, options: Intl.NumberFormatOptions): string =>
  value.toLocaleString(t('language'), options);

export const compact = (count: number): string => number(count, { notation: 'compact' });

export const percent = (share: number): string => number(share, { style: 'percent' });

export function elapsed(ms: number): string {
  const total = Math.max(1, Math.round(ms / 1000));
  const parts = { hours: Math.floor(total / 3600), minutes: Math.floor(total / 60) % 60, seconds: total % 60 };
  const secondsDisplay = total < 60 ? 'always' : 'auto';
  return new Intl.DurationFormat(t('language'), { style: 'narrow', secondsDisplay }).format(parts);
}

function money({ amount, currency }: NonNullable<ChatUsage['cost']>): string {
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: amount < 0.1 ? 4 : 2 };
  // An agent may count in credits, which Intl refuses as a currency.
  if (!/^[A-Z]{3}$/.test(currency)) return `${number(amount, digits)} ${currency}`;
  return number(amount, { style: 'currency', currency, ...digits });
}

/** Time, tokens and cost, as far as they are known. */
export function spent({ ms, inputTokens = 0, outputTokens = 0, cost }: Partial<ChatUsage> & { ms: number }): string {
  const tokens = inputTokens + outputTokens;
  const parts = [elapsed(ms), tokens > 0 && plural('panelTokens', tokens, compact(tokens)), cost && money(cost)];
  return parts.filter(Boolean).join(' · ');
}

export function moment(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return new Date(time).toLocaleString(t('language'), isToday ? { timeStyle: 'short' } : { dateStyle: 'medium' });
}
