import { appendFileSync, existsSync, renameSync, statSync } from 'node:fs';
import type { AuditEvent } from '../../../../protocol/generated/types.ts';
import { auditPaths } from '../state/audit-files.ts';
import { MAX_AUDIT_BYTES } from './limits.ts';
import type { Notices } from './notices.ts';

const MAX_FIELD_LENGTH = 300;

/** Appends events to audit.jsonl. Events that cannot be written are counted, and the gap is recorded afterwards. */
export class AuditLog {
  private readonly paths: [string, ...string[]];
  private waiting: string[] = [];
  private lost = 0;

  constructor(
    home: string,
    private readonly notices: Notices,
    private readonly maxBytes = MAX_AUDIT_BYTES,
  ) {
    this.paths = auditPaths(home);
  }

  /** Writes after the replies of this turn have gone out. Only the declared fields are kept. */
  append(browser: string, { time, kind, action, agent, tabId, site, outcome }: AuditEvent): void {
    const entry = line({ time: new Date(time), browser, kind, action, agent, tabId, site, outcome });
    if (this.waiting.push(entry) === 1) setImmediate(() => this.flush());
  }

  flush(): void {
    const lines = this.waiting;
    if (lines.length === 0) return;
    this.waiting = [];
    // The line break ends whatever part of a line the failed write left behind.
    const gap = this.lost ? `\n${line({ time: new Date(), kind: 'gap', action: `${this.lost} events lost` })}` : '';
    const [path] = this.paths;
    const written = this.notices.attempt(path, () => {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) >= this.maxBytes) this.rotate();
      appendFileSync(path, gap + lines.join(''), { mode: 0o600 });
    });
    this.lost = written ? 0 : this.lost + lines.length;
  }

  private rotate(): void {
    this.paths.reduceRight((older, newer) => {
      if (existsSync(newer)) renameSync(newer, older);
      return newer;
    });
  }
}

function line(fields: object): string {
  const shorten = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? value.slice(0, MAX_FIELD_LENGTH) : value;
  return `${JSON.stringify({ version: 1, ...fields }, shorten)}\n`;
}
