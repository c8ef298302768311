import { ToolError } from '../../../../protocol/errors.ts';
import type { Step } from '../../../../protocol/generated/types.ts';
import type { Permit } from '../../worker/handles.ts';
import { askToLeave } from './leave.ts';
import type { Run } from './run.ts';
import { probeAll } from './settle.ts';

const ARRIVAL_MS = 18_000;
/** A move in history that has not begun by now has no entry to go to. The same time goes with `settle: false`. */
const START_MS = 900;

export async function navigate(run: Run, permit: Permit, { url, history }: Step): Promise<void> {
  await askToLeave(run, permit, (from) => url === undefined || URL.parse(url)?.origin === URL.parse(from.url)?.origin);
  const before = (await run.navigation.state()).ended;
  const start = Date.now();
  if (url !== undefined) await permit.goTo(url);
  else if (history && !(await permit.moveInHistory(history))) throw noEntry(history);
  for (;;) {
    const { pending, ended, error } = await run.navigation.state();
    const waited = Date.now() - start;
    if (!pending && ended > before) {
      if (error) await requireDownload(run, error);
      break;
    }
    if (waited > START_MS && !pending && (history === 'back' || history === 'forward')) throw noEntry(history);
    if (waited > START_MS && run.options.settle === false) break;
    if (waited > ARRIVAL_MS) {
      const cause = `The address did not answer within ${ARRIVAL_MS / 1000} s.`;
      throw new ToolError('TIMEOUT', cause, 'It may still load: use wait_for, or go elsewhere.', 'unknown');
    }
    await run.navigation.changed(100);
    // Chrome's own beforeunload dialog stays muted only while the hooks are on.
    if (run.pages.size > 0 && Date.now() - start > 100) await probeAll(run, false);
  }
  run.stepDone(history ?? 'navigate');
}

function noEntry(history: string): ToolError {
  return new ToolError(
    'NAVIGATION_FAILED',
    `There is no page to go ${history} to.`,
    'Navigate to a URL.',
    'not_started',
  );
}

/** An address that is a file ends like a failure. */
async function requireDownload({ tab, startedAt }: Run, error: string): Promise<void> {
  if (error !== 'net::ERR_ABORTED') {
    throw new ToolError(
      'NAVIGATION_FAILED',
      `The page could not be loaded: ${error}.`,
      'Check the address.',
      'partial',
    );
  }
  if (tab.downloads.expected(startedAt) || (await tab.downloads.since(startedAt)).length > 0) return;
  const cause = 'The tab stayed where it was: the address gave no page, or the load was stopped.';
  throw new ToolError('NAVIGATION_FAILED', cause, 'Check the address.', 'not_started');
}
