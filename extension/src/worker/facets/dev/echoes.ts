import type { Finished } from '../../../page/act/types.ts';
import type { PageReply } from '../../../page/messages.ts';
import { echoesIn, echoReach } from '../../../saved/echoes.ts';
import type { AskOptions, Page } from '../../handles.ts';
import { secrets } from '../../saved/stores.ts';

/** The page methods that search or cut a document's text, which must know its echoes first. */
const READS_TEXT = new Set([
  'outline',
  'content',
  'find',
  'sight',
  'describeStep',
  'finish',
  'findSubject',
  'findSurface',
  'elementsIn',
]);
const NOT_COMPARED = '… the page changed: take an outline';

/** By the signal that ends with a document's Port: how far its text has been searched for today's secrets. */
let searched = new WeakMap<AbortSignal, number>();
secrets.onChange(() => (searched = new WeakMap()));

interface Search {
  /** How many echoes the document knows of now. */
  echoCount: number;
  foundNew: boolean;
  shadowRootsMet: number;
}

/** The page is told only of pieces of its own text, never of a secret that it does not hold. */
async function search(page: Page, thorough: boolean, options?: AskOptions): Promise<Search> {
  const versions = searched;
  const request = { searched: versions.get(page.gone), reach: echoReach(), thorough };
  const { text, version, echoCount: before, shadowRootsMet } = await page.ask('writtenText', request, options);
  const echoes = echoesIn(text);
  const echoCount = echoes.length > 0 ? await page.ask('noteEchoes', { echoes }, options) : before;
  versions.set(page.gone, version);
  return { echoCount, foundNew: echoCount > before, shadowRootsMet };
}

/** For a picture, which shows even what no read has met. */
export async function findEchoes(page: Page, options?: AskOptions): Promise<boolean> {
  return echoReach() > 0 && (await search(page, true, options)).foundNew;
}

/** Makes a request once the page knows its echoes. If it met a shadow root with a new one, its answer does not count. */
export async function withEchoesKnown(
  page: Page,
  method: string,
  options: AskOptions,
  request: () => Promise<PageReply>,
): Promise<PageReply> {
  if (echoReach() === 0 || !READS_TEXT.has(method)) return request();
  let before = await search(page, false, options);
  for (;;) {
    const reply = await request();
    const after = reply.shadowRootsMet === before.shadowRootsMet ? before : await search(page, false, options);
    if (after.echoCount === before.echoCount) return reply;
    // It is the only one that cannot be asked twice.
    if (method === 'finish')
      return { ...reply, result: { ...(reply.result as Finished), changes: NOT_COMPARED, selected: undefined } };
    before = after;
  }
}
