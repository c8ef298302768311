import type { Entry, Har, Header } from 'har-format';
import { ToolError } from '../../../../protocol/errors.ts';
import { hideSecretsIn } from '../../saved/echoes.ts';
import type { Permit, TabHandle } from '../../worker/handles.ts';

type Request = ReturnType<TabHandle['request']>;
type Bodies = Awaited<ReturnType<Permit['requestBodies']>>;

/** What HAR 1.2 asks for and the log does not hold. Cookies stand, masked, in the headers. */
const UNKNOWN = { httpVersion: '', cookies: [], headersSize: -1, bodySize: -1 };

const pairs = (entries: Iterable<[string, string]>): Header[] => [...entries].map(([name, value]) => ({ name, value }));

const headerIn = (headers: [string, string][], wanted: string): string =>
  headers.find(([name]) => name.toLowerCase() === wanted)?.[1] ?? '';

function contentOf({ responseHeaders }: Request, body?: Bodies['response']): Entry['response']['content'] {
  const mimeType = headerIn(responseHeaders, 'content-type');
  if (!body || 'missing' in body) {
    return { mimeType, size: Number(headerIn(responseHeaders, 'content-length')) || 0, comment: body?.missing };
  }
  const comment = body.whole ? undefined : 'Only its start was kept.';
  return { mimeType, size: new Blob([body.text]).size, text: body.text, comment };
}

/** `blocked` is all that came before the request went out, connecting included. The phases add up to the total. */
function timingsOf({
  startedAt,
  sentAt = startedAt,
  answeredAt = Number.POSITIVE_INFINITY,
  durationMs = 0,
}: Request): Entry['timings'] {
  const blocked = Math.max(0, Math.min(Math.round(sentAt - startedAt), durationMs));
  const answered = Math.max(blocked, Math.min(Math.round(answeredAt - startedAt), durationMs));
  return { blocked, send: 0, wait: answered - blocked, receive: durationMs - answered };
}

function entryOf(request: Request, bodies?: Bodies): Entry {
  const { method, url, startedAt, durationMs, status = 0, error, requestHeaders, responseHeaders } = request;
  const sent = bodies?.request;
  return {
    startedDateTime: new Date(startedAt).toISOString(),
    time: durationMs ?? 0,
    request: {
      ...UNKNOWN,
      method,
      url,
      headers: pairs(requestHeaders),
      queryString: pairs(URL.parse(url)?.searchParams ?? []),
      postData: sent ? { mimeType: headerIn(requestHeaders, 'content-type'), text: sent } : undefined,
    },
    response: {
      ...UNKNOWN,
      status,
      statusText: '',
      headers: pairs(responseHeaders),
      content: contentOf(request, bodies?.response),
      redirectURL: headerIn(responseHeaders, 'location'),
    },
    cache: {},
    timings: timingsOf(request),
    comment: error ?? (durationMs === undefined ? 'It had not ended.' : undefined),
  };
}

/** A busy page can push a request out of the log while the others are read. */
function unlessDropped(error: unknown): undefined {
  if (error instanceof ToolError && error.code === 'INVALID_ARGUMENT') return undefined;
  throw error;
}

/** The requests just as `get_network` shows them. `note` says what the file holds. */
export async function harOf(tab: TabHandle, withBodies: boolean): Promise<{ data: Blob; note: string }> {
  const facts = { action: 'read_bodies' } as const;
  const permit = withBodies ? await tab.authorize({ describe: () => ({ facts }) }) : undefined;
  const { entries: summaries, overflowed } = await tab.requestLog();
  const entries = await Promise.all(
    summaries.map(async ({ id }) => entryOf(tab.request(id), await permit?.requestBodies(id).catch(unlessDropped))),
  );
  const har: Har = { log: { version: '1.2', creator: { name: 'Tabduct', version: tab.version }, entries } };
  const bodyCount = entries.filter(({ response }) => response.content.text !== undefined).length;
  const notes = [
    `Requests since the tab was shared: ${entries.length}. Credentials are masked.`,
    overflowed && 'Older ones were dropped.',
    withBodies && `Response bodies: ${bodyCount}. DevTools records them only while it is attached.`,
  ];
  return { data: new Blob([JSON.stringify(hideSecretsIn(har), null, 1)]), note: notes.filter(Boolean).join(' ') };
}
