import { inspect, isDeepStrictEqual } from 'node:util';
import { messageOf } from '../wire/errors.ts';

export interface Check<Stage> {
  /** The clause of PROTOCOL.md that it tests. */
  clause: string;
  title: string;
  run(stage: Stage): Promise<void>;
}

export interface CheckResult {
  clause: string;
  title: string;
  status: 'pass' | 'fail' | 'skip';
  /** What went wrong, or why the check does not apply. */
  detail?: string;
}

/** Thrown by a check that does not apply. */
export class Skip extends Error {}

export const show = (value: unknown): string =>
  inspect(value, { depth: 5, breakLength: Infinity, compact: true, maxStringLength: 200, maxArrayLength: 30 });

export function expect(condition: unknown, fault: string): asserts condition {
  if (!condition) throw new Error(fault);
}

export function expectEqual(actual: unknown, expected: unknown, what: string): void {
  if (!isDeepStrictEqual(actual, expected))
    throw new Error(`${what}: expected ${show(expected)}, got ${show(actual)}.`);
}

export function expectIncludes(text: string, parts: string[], what: string): void {
  for (const part of parts) expect(text.includes(part), `${what} lacks ${show(part)}: ${show(text)}.`);
}

export async function within<T>(ms: number, what: string, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`Waited ${Math.round(ms / 1000)} s for ${what}.`)), ms);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** For work that a check starts now and may never await. */
export function background<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}

export async function judge<Stage>({ clause, title }: Check<Stage>, work: Promise<unknown>): Promise<CheckResult> {
  try {
    await work;
    return { clause, title, status: 'pass' };
  } catch (error) {
    return { clause, title, status: error instanceof Skip ? 'skip' : 'fail', detail: messageOf(error) };
  }
}

/** `6` selects a section and `6.1` one clause. */
export const isSelected = (clause: string, only: string[]): boolean =>
  only.length === 0 || only.some((wanted) => clause === wanted || clause.startsWith(`${wanted}.`));

export const byClause = (a: { clause: string }, b: { clause: string }): number =>
  a.clause.localeCompare(b.clause, 'en', { numeric: true });
