import { messageOf } from '../../../../protocol/wire/errors.ts';
import { corruptFileNotices } from '../state/state-file.ts';

export function log(message: string): void {
  console.error(`${new Date().toISOString()} ${message}`);
}

/** Faults that the hub works around. The popup, `doctor` and `tabduct hub` show them. */
export class Notices {
  private readonly failing = new Map<string, string>();

  constructor(private readonly home: string) {}

  /** Runs a write that calls can do without, so that a full disk does not stop the service. */
  attempt(path: string, write: () => void): boolean {
    try {
      write();
      this.failing.delete(path);
      return true;
    } catch (error) {
      const notice = `${path} cannot be written (${messageOf(error)}). Free some disk space, or check its permissions.`;
      if (!this.failing.has(path)) log(notice);
      this.failing.set(path, notice);
      return false;
    }
  }

  list(): string[] {
    return [...corruptFileNotices(this.home), ...this.failing.values()];
  }
}
