import { type FileHandle, mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileWriteParams } from '../../../../protocol/generated/types.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';
import { systemCode } from '../state/problem.ts';
import { fileRefusal, OUTPUT_FOLDER } from './files.ts';
import { MAX_OUTPUT_BYTES } from './limits.ts';

/** The files that one browser saves. Each is new, and lies in the one folder that is kept for them. */
export class OutputFiles {
  private readonly unfinished = new Map<string, FileHandle>();
  private readonly folder: string;

  constructor(home: string) {
    this.folder = join(home, OUTPUT_FOLDER);
  }

  /** Resolves with the file's path. */
  async write({ name, path: begun, data, last }: FileWriteParams): Promise<string> {
    const path = begun ?? (await this.create(name));
    const file = this.unfinished.get(path);
    if (!file) throw fileRefusal(`${JSON.stringify(path)} is not a file that this browser is saving.`);
    try {
      await file.appendFile(data, 'base64');
      if ((await file.stat()).size > MAX_OUTPUT_BYTES) throw new Error('the limit is 1 GiB');
      if (last) await this.close(path);
      return path;
    } catch (error) {
      await this.discard(path);
      throw fileRefusal(`${path} cannot be written (${messageOf(error)}).`);
    }
  }

  async discardUnfinished(): Promise<void> {
    await Promise.allSettled([...this.unfinished.keys()].map((path) => this.discard(path)));
  }

  private async create(name: string): Promise<string> {
    // The stamp comes first, so that files sort by time and none has a name that Windows reserves.
    const stamp = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
    for (let count = 1; ; count++) {
      const path = join(this.folder, `${stamp}${count > 1 ? `_${count}` : ''}-${name}`);
      try {
        await mkdir(this.folder, { recursive: true, mode: 0o700 });
        this.unfinished.set(path, await open(path, 'ax', 0o600));
        return path;
      } catch (error) {
        const isTaken = systemCode(error) === 'EEXIST' && (error as NodeJS.ErrnoException).syscall === 'open';
        if (!isTaken) throw fileRefusal(`No file can be made in ${this.folder} (${messageOf(error)}).`);
      }
    }
  }

  private async close(path: string): Promise<void> {
    const file = this.unfinished.get(path);
    this.unfinished.delete(path);
    await file?.close();
  }

  private async discard(path: string): Promise<void> {
    await this.close(path);
    await rm(path, { force: true });
  }
}
