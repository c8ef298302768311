import { ToolError } from '../../../../protocol/errors.ts';
import type { Step, ToolArguments } from '../../../../protocol/generated/types.ts';
import { hideSecrets } from '../../saved/echoes.ts';
import type { Call, Page, TabHandle } from '../../worker/handles.ts';
import { quote } from '../output/untrusted.ts';
import { unlessFrameFails } from '../read/frames.ts';
import { downloadLine, isRunning } from './downloads.ts';
import { lastActedAt } from './run.ts';
import { namedTarget, targetCount } from './steps.ts';

export type Wait = Omit<ToolArguments['wait_for'], 'tabId'> & Pick<Step, 'role' | 'name'>;

const DEFAULT_TIMEOUT_MS = 10_000;
const POLL_MS = 20;
const NETWORK_QUIET_MS = 500;
const MAX_FRAMES = 30;
/** Leaves time to say that the condition did not hold, before the call itself runs out. */
const REPLY_MS = 500;

/** Whether a condition holds, and the words for that. */
type Finding = [holds: boolean, words: string];

/** Resolves with what was seen once every condition holds. `meanwhile` runs between two looks. */
export async function waitFor(
  tab: TabHandle,
  call: Call,
  wait: Wait,
  meanwhile?: () => Promise<unknown>,
): Promise<string> {
  const checks = checksOf(tab, wait);
  const start = Date.now();
  const end = start + Math.min(wait.timeoutMs ?? DEFAULT_TIMEOUT_MS, call.timeLeft() - REPLY_MS);
  const navigation = tab.watchNavigation();
  for (;;) {
    const lookedAt = Date.now();
    const findings = await Promise.all(checks.map((check) => check())).catch(
      async (error: unknown): Promise<Finding[]> => {
        if (!(error instanceof ToolError) || !['TAB_PAUSED', 'NAVIGATED'].includes(error.code)) throw error;
        await tab.whenOpen(Math.max(0, end - Date.now()));
        return [[false, error.message]];
      },
    );
    const unmet = findings.filter(([holds]) => !holds).map(([, words]) => words);
    const now = Date.now();
    if (checks.length > 0 && unmet.length === 0) return findings.map(([, words]) => words).join(' ');
    if (now >= end) {
      if (checks.length === 0) return `Waited ${now - start} ms.`;
      throw new ToolError('TIMEOUT', `After ${now - start} ms: ${unmet.join(' ')}`, 'Read the page, or wait again.');
    }
    // A page that is slow to search is searched less often.
    await navigation.changed(Math.min(end - now, Math.max(POLL_MS, 2 * (now - lookedAt))));
    await meanwhile?.();
  }
}

function checksOf(tab: TabHandle, wait: Wait): (() => Promise<Finding>)[] {
  const { text, url, state, gone, timeoutMs } = wait;
  const checks: (() => Promise<Finding>)[] = [];
  const inPage = text !== undefined || targetCount(wait) > 0;
  if (inPage) checks.push(() => checkSight(tab, wait));
  if (url !== undefined) checks.push(() => checkUrl(tab, url, gone === true && !inPage));
  if (state) checks.push(() => ({ load: checkLoad, idle: checkIdle, download: checkDownload })[state](tab));
  if (targetCount(wait) > 1 || (checks.length === 0 && timeoutMs === undefined)) {
    const cause = checks.length > 0 ? 'Give "ref" or "selector", not both.' : 'There is nothing to wait for.';
    throw new ToolError('INVALID_ARGUMENT', cause, 'Give "text", "selector", "ref", "url" or "state".');
  }
  return checks;
}

async function checkSight(tab: TabHandle, wait: Wait): Promise<Finding> {
  const { text, ref, selector, role, name, gone = false } = wait;
  const what = [namedTarget(wait), text !== undefined && `the text ${quote(text, 80)}`].filter(Boolean).join(' with ');
  const pages = await pagesToSearch(tab, wait);
  const ask = (page: Page): Promise<string | null> => page.ask('sight', { text, ref, selector, role, name });
  const sights = await Promise.all(pages.map((page, index) => (index === 0 ? ask(page) : unlessFrameFails(ask(page)))));
  const seen = sights.find((each) => typeof each === 'string');
  if (seen !== undefined) return [!gone, gone ? `Still visible: ${what}.` : `Visible: ${seen || what}.`];
  if (gone && sights.includes(undefined)) return [false, `A frame does not answer, and may still show ${what}.`];
  // A document that is still arriving lacks much that it will have.
  const arriving = gone && pages[0] && (await pages[0].ask('readiness', null)).readyState === 'loading';
  return [gone && !arriving, gone ? `${arriving ? 'Still loading' : 'Gone'}: ${what}.` : `Not visible: ${what}.`];
}

/** Text may be in any frame. A ref names its frame, and a selector is for one document. */
async function pagesToSearch(tab: TabHandle, wait: Wait): Promise<Page[]> {
  const { ref, frameId, gone } = wait;
  if (ref !== undefined || frameId !== undefined || targetCount(wait) > 0) {
    try {
      return [await (ref === undefined ? tab.page(frameId) : tab.pageOf(ref))];
    } catch (error) {
      if (gone && error instanceof ToolError && error.code === 'STALE_REF') return [];
      throw error;
    }
  }
  const top = await tab.page();
  const inner = (await tab.frames()).filter(({ parentId, url }) => parentId && url).slice(0, MAX_FRAMES);
  const pages = await Promise.all(inner.map(({ id }) => unlessFrameFails(tab.page(id))));
  return [top, ...pages.filter((page) => page !== undefined)];
}

async function checkUrl(tab: TabHandle, pattern: string, gone: boolean): Promise<Finding> {
  const url = hideSecrets((await tab.info()).url);
  let at = 0;
  const matches = pattern.split('*').every((part) => {
    const found = url.indexOf(part, at);
    at = found + part.length;
    return found >= 0;
  });
  return [matches !== gone, `The address is ${quote(url)}.`];
}

async function checkLoad(tab: TabHandle): Promise<Finding> {
  return (await tab.info()).loading ? [false, 'The page is still loading.'] : [true, 'The page has loaded.'];
}

async function checkIdle(tab: TabHandle): Promise<Finding> {
  const { loading } = await tab.info();
  const { running, quietMs } = tab.requests.since();
  if (!loading && running.length === 0 && quietMs >= NETWORK_QUIET_MS) return [true, 'The network is quiet.'];
  return [false, `The network is not quiet (requests under way: ${running.length}).`];
}

/** Concerns the downloads that began with the last action, or since. */
async function checkDownload(tab: TabHandle): Promise<Finding> {
  const mark = lastActedAt.get(tab.id) ?? 0;
  const downloads = await tab.downloads.since(mark);
  if (downloads.length === 0) return [false, 'No download has begun since the last action.'];
  const words = downloads.map(downloadLine).join(' ');
  if (downloads.every(({ state }) => state === 'interrupted'))
    throw new ToolError('FILE_FAILED', words, 'Start it again.');
  return [!downloads.some(isRunning), words];
}
