import { CLIENT_INFO_META_KEY, Server, type ServerContext } from '@modelcontextprotocol/server';
import { catalog, INSTRUCTIONS } from '../../../../../protocol/catalog.ts';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import type { Token } from '../../state/tokens.ts';
import { VERSION } from '../../state/version.ts';
import type { Calls } from '../calls.ts';

/** What the HTTP request says about the client. */
export interface Caller {
  token: Token;
  /** From our own header, or else the session id. */
  conversation?: string;
  toolsets: string[];
}

const SERVER_INFO = { name: 'tabduct', title: 'Tabduct', version: VERSION };
const OPTIONS = { capabilities: { tools: {} }, instructions: INSTRUCTIONS };

/** An MCP server for one HTTP request, of either era. It holds no state, so a restart loses no session. */
export function createServer(calls: Calls, caller: Caller): Server {
  const server = new Server(SERVER_INFO, OPTIONS);
  server.setRequestHandler('tools/list', () => ({ tools: catalog(caller.toolsets) }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const controller = new AbortController();
    if (mcpReq.signal.aborted) controller.abort();
    else mcpReq.signal.addEventListener('abort', () => controller.abort());
    const { content, isError } = await calls.run({
      token: caller.token,
      conversation: conversationOf(mcpReq, caller),
      tool: params.name,
      arguments: params.arguments,
      controller,
      progress: progressReporter(mcpReq),
    });
    return { content, ...(isError && { isError }) };
  });
  return server;
}

/** Codex runs many threads over one connection. A client that gives no id at all is told apart by its name. */
function conversationOf({ _meta, envelope }: ServerContext['mcpReq'], { conversation }: Caller): string | undefined {
  if (typeof _meta?.threadId === 'string') return _meta.threadId;
  const client = isRecord(envelope) ? envelope[CLIENT_INFO_META_KEY] : undefined;
  return conversation ?? (isRecord(client) && typeof client.name === 'string' ? client.name : undefined);
}

function progressReporter({ _meta, notify }: ServerContext['mcpReq']): (message: string) => void {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    // The client may have gone, which the call's signal reports.
    notify({ method: 'notifications/progress', params }).catch(() => {});
  };
}
