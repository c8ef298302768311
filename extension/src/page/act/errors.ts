import { ToolError } from '../../../../protocol/errors.ts';
import type { ErrorCode } from '../../../../protocol/generated/types.ts';
import { nameOf } from '../dom/name.ts';
import { innerText } from '../dom/native.ts';
import { roleOf } from '../dom/role.ts';
import { hintDetail } from '../outline/hint.ts';
import { refOf } from '../refs.ts';
import { quote } from './quote.ts';

const MAX_LABEL = 60;

/** Nothing has been sent to the page yet. */
export function refusal(code: ErrorCode, message: string, next: string): ToolError {
  return new ToolError(code, message, next, 'not_started');
}

/** The input was sent, and did not have its effect. */
export function notApplied(message: string, next: string = 'Read the page, or try trusted: true.'): ToolError {
  return new ToolError('NOT_APPLIED', message, next, 'partial');
}

/** The accessible name, or else the element's own text. */
export function wordsOf(element: Element): string {
  const editable = element.matches(':read-write, input, textarea, select');
  const text = element instanceof HTMLElement && !editable && element.childElementCount < 50 ? innerText(element) : '';
  return nameOf(element) || text.slice(0, 200).replace(/\s+/g, ' ').trim();
}

/** As an outline would show it. */
export function label(element: Element): string {
  const words = wordsOf(element);
  return `[${refOf(element)}] ${roleOf(element) || 'element'}${words ? ` ${quote(words, MAX_LABEL)}` : hintDetail(element)}`;
}
