import { signal } from '@preact/signals';
import type { Upload } from '../../../../../protocol/generated/chat-types.ts';
import type { ChromeTabId } from '../../../consent/state.ts';

/** The message being written. Each tab has its own, so that words meant for one never share another. */
export class Draft {
  readonly text = signal('');
  readonly uploads = signal<Upload[]>([]);

  attach(upload: Upload): void {
    this.uploads.value = [...this.uploads.value, upload];
  }
}

const drafts = new Map<ChromeTabId, Draft>();

export function draftOf(tab: ChromeTabId): Draft {
  const draft = drafts.get(tab) ?? new Draft();
  drafts.set(tab, draft);
  return draft;
}
