import { ToolError } from '../../../../../protocol/errors.ts';
import type { DebugSession } from '../../../browser/debugger/session.ts';
import { runInPage, runThroughDevtools } from '../../../browser/scripts/ways.ts';
import { programOf, type ScriptResult } from '../../../page-main/script/run.ts';
import { requireDebugger } from '../../focus/devtools.ts';
import type { TabGuard } from '../../gate/guard.ts';
import type { Page } from '../../handles.ts';
import { explainSilence } from '../focus.ts';
import { PerReader } from './per-reader.ts';

export interface Script {
  code: string;
  args: unknown;
  /** Bounds the description of what it returns. */
  maxChars: number;
}

export type ScriptEnd = Exclude<ScriptResult, { refused: string }> & { throughDevtools: boolean };

const SCRIPT_TIMEOUT_MS = 18_000;
/** How often a running script is checked for a dialog that holds it up. */
const SILENCE_MS = 400;

export const lastResults = new PerReader<{ code: string; text: string; topUrl: string; url: string }>(8);

function replaced(outcome: 'not_started' | 'unknown'): ToolError {
  const when = outcome === 'unknown' ? 'before the script ended' : 'before the script could start';
  return new ToolError('NAVIGATED', `The page was replaced ${when}.`, 'Take a new outline.', outcome);
}

function notStarted(error: unknown): never {
  const { code, message, next } = ToolError.from(error);
  throw new ToolError(code, message, next, 'not_started');
}

function tooSlow(): ToolError {
  const cause = `The script did not end within ${SCRIPT_TIMEOUT_MS / 1000} s.`;
  return new ToolError('TIMEOUT', cause, 'It may still be running. Let it return sooner, and use wait_for.', 'unknown');
}

/** Runs the script once, and only while the document holds its ticket. */
async function attempt(guard: TabGuard, page: Page, script: Script, session?: DebugSession): Promise<ScriptResult> {
  const ticket = crypto.randomUUID();
  const program = programOf(ticket, script.code, script.args, script.maxChars);
  const over = new AbortController();
  const failed = Promise.withResolvers<never>();
  failed.promise.catch(() => undefined);
  const timer = setTimeout(() => failed.reject(tooSlow()), SCRIPT_TIMEOUT_MS);
  const silence = setInterval(() => explainSilence(guard).catch(failed.reject), SILENCE_MS);
  page.gone.addEventListener('abort', () => failed.reject(replaced('unknown')), { signal: over.signal });
  try {
    const held = { ticket, program: session ? undefined : program };
    page.ask('holdTicket', held, { signal: over.signal }).catch(() => undefined);
    await page.ask('ticketHeld', { ticket }).catch(notStarted);
    const running = session
      ? runThroughDevtools(session, { ticket, program, inTopFrame: page.frameId === 'top' })
      : runInPage(guard.chromeId, page.documentId, ticket);
    // Besides a ToolError, the debugger fails only when the context is destroyed.
    const ended = running.catch((error: unknown) => (error instanceof ToolError ? Promise.reject(error) : undefined));
    const result = await guard.abortable(Promise.race([ended, failed.promise]));
    if (!result) throw replaced('unknown');
    return result;
  } finally {
    clearTimeout(timer);
    clearInterval(silence);
    over.abort();
  }
}

export async function runScript(guard: TabGuard, page: Page, script: Script): Promise<ScriptEnd> {
  const { url: topUrl } = await guard.tab.info();
  let session = guard.allowances().settings.scriptsThroughDevtools
    ? await requireDebugger(guard, 'Your settings send every script through DevTools.').catch(notStarted)
    : undefined;
  let result = await attempt(guard, page, script, session);
  if ('refused' in result && result.refused === 'policy') {
    session = await requireDebugger(guard, 'To run a script on a page whose security policy forbids it.').catch(
      notStarted,
    );
    result = await attempt(guard, page, script, session);
  }
  if ('refused' in result) {
    if (page.gone.aborted) throw replaced('not_started');
    throw new ToolError('TIMEOUT', 'The page did not start the script in time.', 'Try again.', 'not_started');
  }
  if ('returned' in result) lastResults.set(guard, { code: script.code, text: result.returned, topUrl, url: page.url });
  return { ...result, throughDevtools: session !== undefined };
}

/** What this conversation's last script returned, if its code was `code`. */
export function lastScriptResult(guard: TabGuard, code: string): string | undefined {
  const last = lastResults.get(guard);
  return last?.code === code && guard.mayRead(last.topUrl, last.url) ? last.text : undefined;
}
