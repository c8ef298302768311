import { ToolError } from '../../../../../protocol/errors.ts';
import type { ConsoleEntry } from '../../../browser/console/log.ts';
import { hideAddresses, hideInHeaders, isVisible, type Lineage } from '../../../browser/network/addresses.ts';
import { type Body, isText, MAX_BODY_CHARS } from '../../../browser/network/bodies.ts';
import { CredentialMask } from '../../../browser/network/credentials.ts';
import type { Exchange } from '../../../browser/network/log.ts';
import { requireDebugger, tryDebugger } from '../../focus/devtools.ts';
import type { TabGuard } from '../../gate/guard.ts';
import { bodies, consoleLog, earlyHook, networkLog, relays, secretFields } from './recorders.ts';

export interface Log<Entry> {
  entries: Entry[];
  /** Older entries gave way to newer ones. */
  overflowed: boolean;
  /** DevTools is attached, and adds what only it can see. */
  devtools: boolean;
}

export type ConsoleMessage = Pick<ConsoleEntry, 'level' | 'text' | 'at' | 'count'> & {
  frameOrigin?: string;
  earlierPage: boolean;
};
export type RequestSummary = Omit<Exchange, 'lineage' | 'requestHeaders' | 'responseHeaders' | 'requestBody'>;
export type RequestDetail = RequestSummary &
  Pick<Exchange, 'requestHeaders' | 'responseHeaders'> & { requestBodyChars: number };
export interface RequestBodies {
  request?: string;
  response: Body & { fromCache?: boolean };
}

function maskOf(guard: TabGuard): CredentialMask {
  return new CredentialMask(secretFields.get(guard.chromeId));
}

/** The filter, or the shares, may have changed since the text was recorded. */
function clean(guard: TabGuard, mask: CredentialMask, [top]: Lineage, text: string): string {
  return mask.text(hideAddresses(text, (url) => guard.mayRead(top, url)));
}

/** Masks a text as the logs are masked, for a file that is made of the page at `topUrl`. */
export function cleanerOf(guard: TabGuard, topUrl: string): (text: string) => string {
  const mask = maskOf(guard);
  return (text) => clean(guard, mask, [topUrl], text);
}

/** Without DevTools a log is only shorter, so neither a card nor a failure to attach stands in its way. */
async function attachIfAllowed(guard: TabGuard): Promise<boolean> {
  const attached = await tryDebugger(guard).catch(() => undefined);
  guard.call.signal.throwIfAborted();
  return attached !== undefined;
}

export async function readConsole(guard: TabGuard): Promise<Log<ConsoleMessage>> {
  const { chromeId } = guard;
  const { url, frozen, discarded } = await guard.tab.info();
  // A tab that was frozen when it was shared has no hook yet.
  if (!relays.isRelaying(chromeId) && !frozen && !discarded) {
    const top = await guard.tab.page().catch(() => undefined);
    if (top) relays.install(chromeId, top.documentId);
  }
  const [devtools] = await guard.guarded(() =>
    Promise.all([attachIfAllowed(guard), relays.flush(chromeId), earlyHook.want(chromeId, url)]),
  );
  const { entries, dropped } = consoleLog.read(chromeId);
  const mask = maskOf(guard);
  const messages = entries
    .filter(({ lineage }) => isVisible(guard.mayRead, lineage))
    .map((entry): ConsoleMessage => {
      const { level, text, at, count, lineage, throughDevtools } = entry;
      return {
        level,
        at,
        count,
        text: clean(guard, mask, lineage, text),
        frameOrigin: throughDevtools ? undefined : lineage.slice(1).find((origin) => origin !== lineage[0]),
        earlierPage: consoleLog.isOfEarlierPage(chromeId, entry),
      };
    });
  return { entries: messages.sort((a, b) => Math.floor(a.at) - Math.floor(b.at)), overflowed: dropped > 0, devtools };
}

function visibleExchanges(guard: TabGuard): Exchange[] {
  return networkLog.read(guard.chromeId).entries.filter(({ lineage, url }) => isVisible(guard.mayRead, lineage, url));
}

function exchangeOf(guard: TabGuard, id: number): Exchange {
  const exchange = networkLog.read(guard.chromeId).entries.find((each) => each.id === id);
  if (exchange && isVisible(guard.mayRead, exchange.lineage, exchange.url)) return exchange;
  const cause = `There is no request with the id ${id}, or no longer.`;
  throw new ToolError('INVALID_ARGUMENT', cause, 'Call get_network without id to list the requests.');
}

function summaryOf(mask: CredentialMask, exchange: Exchange): RequestSummary {
  const { id, method, url, type, startedAt, sentAt, answeredAt, status, durationMs, error, servedBy } = exchange;
  return { id, method, type, startedAt, sentAt, answeredAt, status, durationMs, error, servedBy, url: mask.text(url) };
}

export async function readRequests(guard: TabGuard): Promise<Log<RequestSummary>> {
  // The flush brings in the secret fields to mask.
  const [devtools] = await guard.guarded(() => Promise.all([attachIfAllowed(guard), relays.flush(guard.chromeId)]));
  const mask = maskOf(guard);
  const entries = visibleExchanges(guard).map((exchange) => summaryOf(mask, exchange));
  return { entries, overflowed: networkLog.read(guard.chromeId).dropped > 0, devtools };
}

export function readRequest(guard: TabGuard, id: number): RequestDetail {
  const exchange = exchangeOf(guard, id);
  const mask = maskOf(guard);
  const cleaned = (headers: Exchange['requestHeaders']): Exchange['requestHeaders'] =>
    hideInHeaders(headers, exchange, guard.mayRead).map(([name, value]) => [name, mask.header(name, value)]);
  return {
    ...summaryOf(mask, exchange),
    requestHeaders: cleaned(exchange.requestHeaders),
    responseHeaders: cleaned(exchange.responseHeaders),
    requestBodyChars: exchange.requestBody?.length ?? 0,
  };
}

/** The cache holds one response for an address, so it stands in only for the last that came from the network. */
async function fromCache(guard: TabGuard, exchange: Exchange): Promise<RequestBodies['response'] | undefined> {
  const { url, method, status, responseHeaders } = exchange;
  const header = (wanted: string): string => responseHeaders.find(([name]) => name.toLowerCase() === wanted)?.[1] ?? '';
  const isReplaced = networkLog
    .read(guard.chromeId)
    .entries.some((each) => each.id > exchange.id && each.url === url && !each.servedBy);
  if (method !== 'GET' || status !== 200 || !isText(header('content-type')) || isReplaced) return undefined;
  const body = await (await guard.tab.page()).ask('cachedBody', {
    url,
    date: header('date'),
    maxBytes: MAX_BODY_CHARS,
  });
  return body && { ...body, fromCache: true };
}

function whyMissing({ status = 0, durationMs, error }: Exchange): string {
  if (durationMs === undefined) return 'The response has not ended.';
  if (error || (status >= 300 && status < 400)) return 'There is none.';
  return 'DevTools was not attached at the time. It is now: make the page repeat the request.';
}

export async function readBodies(guard: TabGuard, id: number): Promise<RequestBodies> {
  const session = await requireDebugger(guard, 'To read the body of a response.');
  const response = await guard.guarded(async () => {
    // The page reports the end of a request after the browser does. Its answer to this comes after that report.
    await session.send('Network.getResponseBody', { requestId: '' }).catch(() => undefined);
    const exchange = exchangeOf(guard, id);
    const body = await (bodies.of(guard.chromeId, exchange) ?? fromCache(guard, exchange));
    return body ?? { missing: whyMissing(exchange) };
  });
  const mask = maskOf(guard);
  const { lineage, requestBody } = exchangeOf(guard, id);
  return {
    request: requestBody && clean(guard, mask, lineage, requestBody),
    response: 'text' in response ? { ...response, text: clean(guard, mask, lineage, response.text) } : response,
  };
}
