import type { CheckResult } from './check.ts';

const MARKS = { pass: 'ok  ', fail: 'FAIL', skip: 'skip' };

export function formatResult({ status, clause, title, detail }: CheckResult): string {
  const line = `${MARKS[status]}  ${clause.padEnd(5)} ${title}`;
  return detail ? `${line}\n${detail.replace(/^/gm, ' '.repeat(12))}` : line;
}

export function tally(results: CheckResult[]): { passed: number; failed: number; skipped: number } {
  const count = (wanted: CheckResult['status']): number => results.filter(({ status }) => status === wanted).length;
  return { passed: count('pass'), failed: count('fail'), skipped: count('skip') };
}
