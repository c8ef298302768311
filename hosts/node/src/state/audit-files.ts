import { join } from 'node:path';

/** The audit log's files, newest first. */
export const auditPaths = (home: string): [string, ...string[]] => [
  join(home, 'audit.jsonl'),
  ...[1, 2, 3].map((age) => join(home, `audit.${age}.jsonl`)),
];
