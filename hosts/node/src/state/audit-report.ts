import { existsSync, readFileSync } from 'node:fs';
import { isRecord } from '../../../../protocol/wire/json.ts';
import { auditPaths } from './audit-files.ts';
import { stateHome } from './home.ts';
import { table } from './table.ts';

export interface AuditQuery {
  /** 0 asks for all. */
  lines: number;
  agent?: string;
  site?: string;
  json?: boolean;
}

type Entry = Record<string, unknown>;

const COLUMNS = ['time', 'browser', 'agent', 'kind', 'action', 'tabId', 'site', 'outcome'];

export function printAudit(query: AuditQuery): void {
  const entries = readAudit(stateHome(), query);
  const rows = entries.map((entry) => COLUMNS.map((column) => String(entry[column] ?? '-')));
  if (query.json) for (const entry of entries) console.log(JSON.stringify(entry));
  else console.log(rows.length > 0 ? table([COLUMNS.map((name) => name.toUpperCase()), ...rows]) : 'No events.');
}

/** The latest events that match, oldest first. Older files are read only as far as needed. */
export function readAudit(home: string, { lines, agent, site }: AuditQuery): Entry[] {
  const lower = (value: unknown): string => String(value ?? '').toLowerCase();
  const matches = (entry: Entry): boolean =>
    (!agent || lower(entry.agent) === lower(agent)) && lower(entry.site).includes(lower(site));
  const found: Entry[] = [];
  for (const path of auditPaths(home).filter(existsSync)) {
    for (const line of readFileSync(path, 'utf8').split('\n').reverse()) {
      const entry = parseLine(line);
      if (entry && matches(entry) && found.push(entry) === lines) return found.reverse();
    }
  }
  return found.reverse();
}

/** A full disk can leave half a line, after which the log records the gap. */
function parseLine(line: string): Entry | undefined {
  try {
    const entry: unknown = JSON.parse(line);
    return isRecord(entry) ? entry : undefined;
  } catch {
    return undefined;
  }
}
