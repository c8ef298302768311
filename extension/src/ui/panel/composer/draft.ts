import { signal } from '@preact/signals';
import type { ChatSettings, Upload } from '../../../../../protocol/generated/chat-types.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
// biome-ignore lint/style/noRestrictedImports: it calls no browser API.
import { toBase64 } from '../../../browser/base64.ts';
import type { ChromeTabId } from '../../../consent/state.ts';
import { oneLine, t } from '../../shared/text.ts';
import { problem } from '../../shared/worker.ts';
import { loadText, saveText } from '../stash.ts';

/** The chat process's limits for one message. */
export const LIMITS = { characters: 200_000, uploads: 20, mebibytes: 20, nameLength: 255, otherPages: 100 };

const sizeOf = ({ data }: Upload): number => Math.floor((data.length * 3) / 4) - data.slice(-2).split('=').length + 1;

/** The message being written. Each tab has its own, so that words meant for one never share another. */
export class Draft {
  readonly text = signal('');
  readonly uploads = signal<Upload[]>([]);
  /** Further tabs that sending will share. */
  readonly tabs = signal<ChromeTabId[]>([]);
  /** Set while the user's pick differs from the chat's agent. */
  readonly agent = signal<string | undefined>(undefined);
  /** For a chat that is yet to begin. */
  readonly settings = signal<ChatSettings>({});
  /** The tab's origin when the user began to write. */
  site?: string;
  readonly isSending = signal(false);
  readonly filesBeingRead = signal(0);

  /** The chat holds these from now on, and a new one starts without them. */
  sent(): void {
    this.agent.value = undefined;
    this.tabs.value = [];
    this.settings.value = {};
    if (!this.text.value) this.site = undefined;
  }

  /** One that does not fit is refused with a message. */
  attach(upload: Upload): void {
    if (!this.hasRoom(upload.name, sizeOf(upload))) return;
    const name = oneLine(upload.name).slice(-LIMITS.nameLength).toWellFormed() || t('panelUnnamedFile');
    this.uploads.value = [...this.uploads.value, { ...upload, name }];
  }

  async attachFiles(files: Iterable<File>): Promise<void> {
    problem.value = undefined;
    this.filesBeingRead.value++;
    for (const file of [...files]) {
      if (!this.hasRoom(file.name, file.size)) continue;
      try {
        this.attach({ name: file.name, mimeType: file.type || 'application/octet-stream', data: await toBase64(file) });
      } catch (error) {
        problem.value = t('panelUnreadable', oneLine(file.name), messageOf(error));
      }
    }
    this.filesBeingRead.value--;
  }

  private hasRoom(name: string, size: number): boolean {
    const uploads = this.uploads.value;
    const total = uploads.reduce((sum, upload) => sum + sizeOf(upload), size);
    if (uploads.length < LIMITS.uploads && total <= LIMITS.mebibytes * 2 ** 20) return true;
    problem.value = t('panelNoRoom', oneLine(name), LIMITS.uploads, LIMITS.mebibytes);
    return false;
  }
}

const drafts = new Map<ChromeTabId, Draft>();

export function draftOf(tab: ChromeTabId): Draft {
  const known = drafts.get(tab);
  if (known) return known;
  const draft = new Draft();
  drafts.set(tab, draft);
  void loadText(tab).then((saved) => {
    draft.text.value = saved + draft.text.value;
    draft.text.subscribe((text) => void saveText(tab, text.slice(0, LIMITS.characters)));
  });
  return draft;
}

chrome.tabs.onRemoved.addListener((tab) => drafts.delete(tab));
