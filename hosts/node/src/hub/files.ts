import { type BigIntStats, constants } from 'node:fs';
import { open, readdir, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { extname, isAbsolute, join, sep } from 'node:path';
import { lookup } from 'mrmime';
import type { FileStatResult } from '../../../../protocol/generated/types.ts';
import { messageOf, WireCode, WireError } from '../../../../protocol/wire/errors.ts';
import { WORK_FOLDER } from '../state/home.ts';
import { systemCode } from '../state/problem.ts';
import { MAX_FILE_BYTES } from './limits.ts';

/** In the state folder. It holds what tools saved, which is the user's and may be uploaded. */
export const OUTPUT_FOLDER = 'output';

export const fileRefusal = (message: string): WireError => new WireError(WireCode.fileFailed, message);

const isSameFile = (a: BigIntStats, b: BigIntStats): boolean => a.dev === b.dev && a.ino === b.ino;

/** The files that one call reads for an upload. */
export class CallFiles {
  private readonly seen = new Map<string, BigIntStats>();

  constructor(private readonly home: string) {}

  stat(given: string): Promise<FileStatResult> {
    return explainFailure(given, async () => {
      const absolute = given.replace(/^~(?=[/\\])/, homedir);
      if (!isAbsolute(absolute)) throw fileRefusal(`${JSON.stringify(given)} is not an absolute path.`);
      const path = await realpath(absolute);
      const stats = await stat(path, { bigint: true });
      await this.admit(path, stats);
      const mimeType = lookup(extname(path)) ?? 'application/octet-stream';
      return { path, size: Number(stats.size), modified: Number(stats.mtimeMs), mimeType };
    });
  }

  /** Resolves with base64. */
  read(path: string, offset: number, length: number): Promise<string> {
    return explainFailure(path, async () => {
      if ((await this.stat(path)).path !== path) throw fileRefusal(`${path} now leads to another file.`);
      // Without O_NONBLOCK, a pipe put in the file's place would block the open for ever.
      const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
      try {
        const stats = await file.stat({ bigint: true });
        const buffer = Buffer.alloc(Math.max(0, Math.min(length, Number(stats.size) - offset)));
        await this.admit(path, stats);
        const { bytesRead } = await file.read(buffer, 0, buffer.length, offset);
        return buffer.toString('base64', 0, bytesRead);
      } finally {
        await file.close();
      }
    });
  }

  private async admit(path: string, stats: BigIntStats): Promise<void> {
    const first = this.seen.get(path);
    if (first) {
      if (isSameFile(first, stats) && first.size === stats.size && first.mtimeNs === stats.mtimeNs) return;
      throw fileRefusal(`${path} changed while it was being read.`);
    }
    if (!stats.isFile()) throw fileRefusal(`${path} is not a regular file.`);
    if (await this.isState(path, stats)) throw fileRefusal(`${path} is Tabduct's own state, which is never uploaded.`);
    if (stats.size > MAX_FILE_BYTES) throw fileRefusal(`${path} has ${stats.size} bytes. The limit is 100 MiB.`);
    this.seen.set(path, stats);
  }

  private async isState(path: string, stats: BigIntStats): Promise<boolean> {
    const home = await realpath(this.home);
    const isUsers = [OUTPUT_FOLDER, WORK_FOLDER].some((folder) => path.startsWith(join(home, folder) + sep));
    if (path.startsWith(home + sep) && !isUsers) return true;
    // A hard link or a bind mount has a path of its own, and a state file may itself be a link to elsewhere.
    const own = await Promise.all(
      (await readdir(home)).map((name) => stat(join(home, name), { bigint: true }).catch(() => undefined)),
    );
    return own.some((file) => file && isSameFile(file, stats));
  }
}

async function explainFailure<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof WireError) throw error;
    const cause = systemCode(error) === 'ENOENT' ? 'does not exist' : `cannot be read (${messageOf(error)})`;
    throw fileRefusal(`${JSON.stringify(path)} ${cause}.`);
  }
}
