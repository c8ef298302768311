import type { CallResult, ErrorCode } from '../generated/types.ts';
import { expect, expectEqual, show } from './check.ts';

export const textResult = (text: string, tabId?: string): CallResult => ({
  content: [{ type: 'text', text }],
  ...(tabId && { tabId }),
});

export const textOf = ({ content }: CallResult): string =>
  content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');

export function expectSuccess(result: CallResult, what: string): string {
  expect(!result.isError, `${what} failed: ${show(textOf(result))}.`);
  return textOf(result);
}

/** Checks the form of clause 6.14, and returns the text. */
export function expectFailure(result: CallResult, code: ErrorCode, outcome?: 'not_started' | 'unknown'): string {
  const text = textOf(result);
  expect(result.isError && text.startsWith(`${code}: `), `Expected the error ${code}, got ${show(text)}.`);
  expect(/^Next: \S/m.test(text), `The error has no Next line: ${show(text)}.`);
  if (outcome) expectEqual(/^Outcome: (.*)$/m.exec(text)?.[1], outcome, `The Outcome of ${code}`);
  return text;
}
