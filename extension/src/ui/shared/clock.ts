import { signal } from '@preact/signals';
import { t } from './text.ts';

const tick = signal(0);
setInterval(() => tick.value++, 1000);

/** The time. A component that reads it is drawn again each second. */
export function now(): number {
  void tick.value;
  return Date.now();
}

export function countdown(until: number): string {
  const seconds = Math.max(0, Math.ceil((until - now()) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

export function duration(minutes: number): string {
  const hours = Math.floor(minutes / 60);
  const parts = [hours > 0 && t('hours', hours), minutes % 60 > 0 && t('minutes', minutes % 60)];
  return parts.filter(Boolean).join(' ');
}

export function timeLeft(until: number): string {
  const minutes = Math.ceil((until - now()) / 60_000);
  return t('timeLeft', minutes > 5 ? duration(minutes) : countdown(until));
}
