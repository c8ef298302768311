import { signal } from '@preact/signals';
import type { ChatSettings, Upload } from '../../../../../protocol/generated/chat-types.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
// biome-ignore lint/style/noRestrictedImports: it calls no browser API.
import { toBase64 } from '../../../browser/base64.ts';
import type { TabAt } from '../../../consent/access.ts';
import { originOf } from '../../../consent/origins.ts';
import { oneLine, t } from '../../shared/text.ts';
import { problem } from '../../shared/worker.ts';

/** The chat process's limits for one message. */
export const LIMITS = { characters: 200_000, uploads: 20, mebibytes: 20, nameLength: 255, otherPages: 100 };

/** For this long after a key, the user is taken to be still writing. */
const WRITING_MS = 2000;

const sizeOf = ({ data }: Upload): number => Math.floor((data.length * 3) / 4) - data.slice(-2).split('=').length + 1;

interface Content {
  text: string;
  uploads: Upload[];
}

/** The message being written. Each tab has its own, so that words meant for one never share another. */
export class Draft {
  readonly text = signal('');
  readonly uploads = signal<Upload[]>([]);
  /** Further tabs that sending will share, each at the address where the user chose it. */
  readonly tabs = signal<TabAt[]>([]);
  /** Set while the user's pick differs from the chat's agent. */
  readonly agent = signal<string | undefined>(undefined);
  /** For a chat that is yet to begin. */
  readonly settings = signal<ChatSettings>({});
  /** The tab's origin when the user began to write. */
  readonly site = signal<string | undefined>(undefined);
  readonly isSending = signal(false);
  readonly filesBeingRead = signal(0);
  private writtenAt = 0;

  get isEmpty(): boolean {
    return this.text.value.trim() === '' && this.uploads.value.length === 0;
  }

  get isBeingWritten(): boolean {
    return Date.now() - this.writtenAt < WRITING_MS;
  }

  /** What the user types, with the tab at `url`. */
  write(text: string, url: string): void {
    if (!this.text.value && !this.isBeingWritten) this.site.value = originOf(url);
    this.text.value = text;
    this.writtenAt = Date.now();
  }

  /** The keys that were meant for another message now land in this one, and are still meant for that one's site. */
  takeOver(other: Draft, { withContent }: { withContent: boolean }): void {
    this.site.value = other.site.value;
    this.writtenAt = other.writtenAt;
    if (withContent) this.putBack(other.take());
  }

  /** Empties the field. */
  take(): Content {
    const content = { text: this.text.value, uploads: this.uploads.value };
    this.text.value = '';
    this.uploads.value = [];
    this.writtenAt = 0;
    return content;
  }

  /** Before whatever was written meanwhile. */
  putBack({ text, uploads }: Content): void {
    this.text.value = [text, this.text.value].filter(Boolean).join('\n');
    this.uploads.value = [...uploads, ...this.uploads.value];
  }

  /** The chat holds these from now on, and a new one starts without them. */
  sent(): void {
    this.agent.value = undefined;
    this.tabs.value = [];
    this.settings.value = {};
    if (!this.text.value) this.site.value = undefined;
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
