import { ToolError } from '../../../../protocol/errors.ts';
import type { Permit, TabTool } from '../../worker/handles.ts';
import { type Bounds, bounded, limitOf } from '../output/bounded.ts';
import { quote, untrusted } from '../output/untrusted.ts';

/** How much of a result is kept for a cursor to reach. */
const KEPT_CHARS = 1_000_000;

/** Leaves out the frames of Tabduct's own wrapper, which lie below the script's. */
function ownFrames(stack: string): string {
  return stack.replace(/(\n +at (?:async )?script \(execute_script:\d+:\d+\))[\s\S]*/, '$1');
}

export const executeScript: TabTool<'execute_script'> = async (input, tab) => {
  const { code, args = {}, frameId, cursor } = input;
  if (cursor !== undefined) {
    const kept = tab.lastScriptResult(code);
    if (kept !== undefined) return bounded(kept, input);
    const cause = 'cursor is not from the last script that ran in this tab. Nothing ran.';
    throw new ToolError('INVALID_ARGUMENT', cause, 'Call again without cursor to run the script.', 'not_started');
  }
  const page = await tab.page(frameId);
  const text = input.args ? `${code}\n\n// args = ${JSON.stringify(args)}` : code;
  const permit = await tab.authorize({ describe: () => ({ facts: { action: 'script', text }, page }) });
  const end = await permit.runScript(page, { code, args, maxChars: Math.max(KEPT_CHARS, limitOf(input)) });
  return replyFor(end, input);
};

export function replyFor(end: Awaited<ReturnType<Permit['runScript']>>, input: Bounds): string {
  if ('syntaxError' in end) {
    const cause = `The code has a syntax error: ${quote(end.syntaxError)}`;
    throw new ToolError('SCRIPT_FAILED', cause, 'Correct it. It is the body of an async function.', 'not_started');
  }
  if ('threw' in end) {
    const cause = `The script threw:\n${untrusted(ownFrames(end.threw))}`;
    throw new ToolError('SCRIPT_FAILED', cause, 'What it did before that stays done.', 'unknown');
  }
  const way = end.throughDevtools ? '\nIt ran through DevTools.' : '';
  if (end.returned === 'undefined') return `The script ran and returned undefined.${way}`;
  return bounded(end.returned, input) + way;
}
