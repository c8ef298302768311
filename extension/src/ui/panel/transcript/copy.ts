import { signal } from '@preact/signals';
import { inert } from './inert.ts';
import { plainText } from './sanitize.ts';

const SHOWN_MS = 1500;

export const COPY_FORMS = ['markdown', 'text'] as const;

/** True for a moment after a copy. */
export const isCopied = signal(false);

export async function copy(markdown: string, form: (typeof COPY_FORMS)[number]): Promise<void> {
  await navigator.clipboard.writeText(form === 'text' ? plainText(markdown) : inert(markdown));
  isCopied.value = true;
  setTimeout(() => (isCopied.value = false), SHOWN_MS);
}
