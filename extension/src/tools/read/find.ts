import { ToolError } from '../../../../protocol/errors.ts';
import type { Found, Query } from '../../page/outline/find.ts';
import type { BrowserHandle, BrowserTool, Page, TabHandle } from '../../worker/handles.ts';
import { bounded, charsNeeded } from '../output/bounded.ts';
import { quote } from '../output/untrusted.ts';
import { showFinds } from '../show/activity.ts';
import { childFrames, FRAME_TIMEOUT_MS, unlessFrameFails } from './frames.ts';
import { shortUrl } from './heading.ts';

type Request = Query & { maxChars: number };
interface Result extends Omit<Found, 'frames'> {
  /** The number of frames that are blocked, silent or not loaded. */
  unread?: number;
}

/** Among many tabs, one that is stuck must not hold up the answer. */
const TAB_TIMEOUT_MS = 5000;
const TABS_AT_ONCE = 16;
const GRAPHICS = ' Role "graphic" finds icons and boxes with no text.';

async function searchPage(tab: TabHandle, page: Page, request: Request, timeoutMs?: number): Promise<Result[]> {
  const found = await page.ask('find', request, { timeoutMs });
  await showFinds(tab, page, found.lines);
  if (found.frames.length === 0) return [found];
  const children = await childFrames(tab, page, await tab.frames(), found.frames);
  const inner = await Promise.all(
    children.map(({ page }) => page && unlessFrameFails(searchPage(tab, page, request, FRAME_TIMEOUT_MS))),
  );
  const unread = inner.filter((results) => !results).length;
  return [{ ...found, unread }, ...inner.flatMap((results) => results ?? [])];
}

async function searchTab(browser: BrowserHandle, tabId: string, request: Request, timeoutMs?: number): Promise<Result> {
  const tab = await browser.tab(tabId);
  const results = await searchPage(tab, await tab.page(), request, timeoutMs);
  return {
    lines: results.flatMap(({ lines }) => lines),
    total: results.reduce((sum, { total }) => sum + total, 0),
    whole: results.every(({ whole }) => whole),
    unread: results.reduce((sum, { unread = 0 }) => sum + unread, 0),
  };
}

interface Search {
  results: { tabId: string; heading?: string; result: Result }[];
  notes: string[];
}

async function searchAll(browser: BrowserHandle, request: Request): Promise<Search> {
  const tabs = await browser.list();
  const notes: string[] = [];
  const results: (Search['results'][number] | undefined)[] = [];
  const waiting = tabs.entries();
  const work = async (): Promise<void> => {
    for (const [index, { id, title, url, frozen, discarded }] of waiting) {
      if (tabs.length > 1 && (frozen || discarded)) {
        notes.push(`${id} (${frozen ? 'frozen' : 'unloaded'})`);
        continue;
      }
      try {
        const result = await searchTab(browser, id, request, tabs.length > 1 ? TAB_TIMEOUT_MS : undefined);
        results[index] = { tabId: id, heading: `tab ${id} ${quote(title)} ${shortUrl(url)}`, result };
      } catch (error) {
        if (tabs.length === 1 || !(error instanceof ToolError) || error.code === 'CANCELLED') throw error;
        if (error.code !== 'TAB_NOT_FOUND') notes.push(`${id} (${error.code})`);
      }
    }
  };
  await Promise.all(Array.from({ length: TABS_AT_ONCE }, work));
  const skipped = notes.length > 0 ? [`Not searched: ${notes.join(', ')}.`] : [];
  return {
    results: results.filter((result) => result !== undefined),
    notes: tabs.length === 0 ? ['No tab is shared with you; request_access asks for one.'] : skipped,
  };
}

export const find: BrowserTool<'find'> = async (args, browser) => {
  const { tabId, text, role, name } = args;
  if (![text, role, name].some((term) => term?.trim())) {
    throw new ToolError('INVALID_ARGUMENT', 'find needs text, role or name.', 'Give at least one of them.');
  }
  const request = { text, role, name, maxChars: charsNeeded(args) };
  const { results, notes }: Search = tabId
    ? { results: [{ tabId, result: await searchTab(browser, tabId, request) }], notes: [] }
    : await searchAll(browser, request);
  if (tabId) browser.use(tabId);
  const hits = results.filter(({ result }) => result.total > 0);
  const total = hits.reduce((sum, { result }) => sum + result.total, 0);
  const lines = hits.flatMap(({ heading, result }) => (heading ? [heading, ...result.lines] : result.lines));
  const allListed = hits.every(({ result }) => result.lines.length === result.total);
  const unfinished = results.filter(({ result }) => !result.whole).map((each) => each.tabId);
  const framed = results.filter(({ result }) => result.unread).map((each) => each.tabId);
  return [
    total === 0
      ? `No match in what a person can see.${role === 'graphic' ? '' : GRAPHICS}`
      : `${total} ${total === 1 ? 'match' : 'matches'}:`,
    ...(total === 0 ? [] : [bounded(lines.join('\n'), args, allListed)]),
    ...(unfinished.length > 0 ? [`Too large to search to the end: ${unfinished.join(', ')}.`] : []),
    ...(framed.length > 0 ? [`Unreadable frames were not searched in: ${framed.join(', ')}.`] : []),
    ...notes,
  ].join('\n');
};
