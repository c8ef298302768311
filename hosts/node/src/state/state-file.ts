import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { isRecord } from '../../../../protocol/wire/json.ts';
import type { Guard } from '../../../../protocol/wire/peer.ts';
import { ensureHome } from './home.ts';
import { Problem, systemCode } from './problem.ts';

const ASIDE = '.corrupt-';

/** A JSON file of the form `{version, data}`, private to the user and replaced atomically. */
export class StateFile<T> {
  constructor(
    readonly path: string,
    private readonly version: number,
    private readonly isValid: Guard<T>,
  ) {}

  /** Undefined when the file is missing, or is corrupt and has been moved aside. */
  read(): T | undefined {
    let stored: unknown;
    try {
      // Notepad puts a byte order mark first, which TextDecoder drops.
      stored = JSON.parse(new TextDecoder().decode(readFileSync(this.path)));
    } catch (error) {
      if (systemCode(error) === 'ENOENT') return undefined;
      if (!(error instanceof SyntaxError)) throw error;
    }
    if (isRecord(stored)) {
      if (stored.version === this.version && this.isValid(stored.data)) return stored.data;
      if (typeof stored.version === 'number' && stored.version > this.version) {
        throw new Problem(`${this.path} was written by a newer Tabduct.`, 'Update this copy of Tabduct.');
      }
    }
    const aside = `${this.path}${ASIDE}${Date.now()}`;
    renameSync(this.path, aside);
    console.error(describeAside(aside));
    return undefined;
  }

  /** `fsync: false` is for a file that is written often and is no loss after a power cut. */
  write(data: T, { fsync = true } = {}): void {
    ensureHome(dirname(this.path));
    writeFileAtomic.sync(this.path, `${JSON.stringify({ version: this.version, data }, null, 2)}\n`, {
      mode: 0o600,
      fsync,
    });
  }
}

/** One sentence for each corrupt file that was moved aside and that the user has not deleted yet. */
export function corruptFileNotices(home: string): string[] {
  return readdirSync(home)
    .filter((name) => name.includes(ASIDE))
    .map((name) => describeAside(join(home, name)));
}

function describeAside(path: string): string {
  return `A state file was corrupt and was started afresh. The old one is kept as ${path}; delete it when you are done with it.`;
}
