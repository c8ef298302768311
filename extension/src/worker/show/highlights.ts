import type { Mark } from '../../page/show/marks.ts';
import type { TabGuard } from '../gate/guard.ts';
import { errand, viewerOf } from './errand.ts';

const MAX_PER_AGENT = 20;

const standing = new Set<{ key: string; remover: AbortController }>();

const keyOf = ({ chromeId, call }: TabGuard): string => `${chromeId} ${call.agent.id}`;

/** Takes away this agent's highlights in the tab, but for the latest `keep`, and returns how many went. */
export function clearHighlights(guard: TabGuard, keep: number = 0): number {
  const own = [...standing].filter(({ key }) => key === keyOf(guard));
  const going = own.slice(0, Math.max(0, own.length - keep));
  for (const entry of going) {
    standing.delete(entry);
    entry.remover.abort();
  }
  return going.length;
}

/** Resolves once the mark is drawn. It outlasts the call. */
export function highlight(guard: TabGuard, mark: Mark, durationMs: number): Promise<void> {
  clearHighlights(guard, MAX_PER_AGENT - 1);
  const entry = { key: keyOf(guard), remover: new AbortController() };
  const drawn = Promise.withResolvers<void>();
  standing.add(entry);
  errand(viewerOf(guard), entry.remover.signal, async (tab) => {
    const page = await tab.drawable(await tab.pageOf(mark.ref));
    // A page takes its requests in order, so the answer to the second shows that the first is drawn.
    const gone = page.ask('mark', mark, { timeoutMs: durationMs });
    await Promise.all([gone, page.ask('view', null).then(() => drawn.resolve())]);
  })
    .catch(drawn.reject)
    .finally(() => standing.delete(entry));
  return drawn.promise;
}
