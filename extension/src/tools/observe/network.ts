import { ToolError } from '../../../../protocol/errors.ts';
import type { ToolArguments } from '../../../../protocol/tools.ts';
import type { TabHandle, TabTool } from '../../worker/handles.ts';
import { bounded } from '../output/bounded.ts';
import { contains, logReply } from './logs.ts';

type Arguments = ToolArguments['get_network'];
type Summary = Awaited<ReturnType<TabHandle['requestLog']>>['entries'][number];

const MAX_LISTED_URL = 200;
const TYPE_NAMES: Record<string, string> = { main_frame: 'document', sub_frame: 'frame', xmlhttprequest: 'fetch/xhr' };

function headOf({ method, status, error, durationMs, type }: Summary): string {
  const outcome = [status, error && `failed(${error})`, durationMs === undefined && 'pending'].filter(Boolean);
  return `${method} ${outcome.join(' ')} ${TYPE_NAMES[type] ?? type}`;
}

function lineOf(request: Summary, maxUrl: number): string {
  const { id, url, durationMs, servedBy } = request;
  const address = url.length > maxUrl ? `${url.slice(0, maxUrl)}…` : url;
  const cost = servedBy ? ` from ${servedBy}` : durationMs === undefined ? '' : ` ${durationMs}ms`;
  return `#${id} ${headOf(request)} ${address}${cost}`;
}

async function list(args: Arguments, tab: TabHandle): Promise<string> {
  const log = await tab.requestLog();
  const kept = log.entries.filter((request) => contains(`${headOf(request)} ${request.url}`, args.filter));
  const lines = kept.map((request) => lineOf(request, MAX_LISTED_URL));
  return logReply('requests', log, lines, log.devtools ? ' DevTools is recording bodies.' : '', args);
}

async function detail(id: number, args: Arguments, tab: TabHandle): Promise<string> {
  const request = tab.request(id);
  const section = (title: string, headers: [string, string][]): string[] =>
    headers.length > 0 ? [`${title}:`, ...headers.map(([name, value]) => `  ${name}: ${value}`)] : [];
  const lines = [
    lineOf(request, Number.POSITIVE_INFINITY),
    ...section('Request headers', request.requestHeaders),
    ...section('Response headers', request.responseHeaders),
  ];
  if (!args.body) {
    const note = request.requestBodyChars > 0 ? '\nThe request has a body, which body: true shows.' : '';
    return bounded(lines.join('\n'), args) + note;
  }
  const facts = { action: 'read_body', text: `${request.method} ${request.url}` } as const;
  const permit = await tab.authorize({ describe: () => ({ facts }) });
  const { request: sent, response } = await permit.requestBodies(id);
  if (sent) lines.push('Request body:', sent);
  if ('missing' in response) return `${bounded(lines.join('\n'), args)}\nNo response body. ${response.missing}`;
  lines.push('Response body:', response.text);
  const way = response.fromCache ? "from the browser's cache" : 'through DevTools';
  return `${bounded(lines.join('\n'), args)}\nThe response body came ${way}.${response.whole ? '' : ' Only its start was kept.'}`;
}

export const getNetwork: TabTool<'get_network'> = async (args, tab) => {
  if (args.id !== undefined) return detail(args.id, args, tab);
  if (!args.body) return list(args, tab);
  throw new ToolError('INVALID_ARGUMENT', 'Argument "body" needs "id".', 'List the requests, and name one by its id.');
};
