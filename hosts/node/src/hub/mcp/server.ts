import { CLIENT_INFO_META_KEY, Server, type ServerContext } from '@modelcontextprotocol/server';
import { catalog, INSTRUCTIONS } from '../../../../../protocol/catalog.ts';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { progressReporter, threadOf } from '../../state/mcp-meta.ts';
import type { Token } from '../../state/tokens.ts';
import { SERVER_INFO } from '../../state/version.ts';
import type { Calls } from '../calls.ts';

/** What the HTTP request says about the client. */
export interface Caller {
  token: Token;
  /** From our own header, or else the session id. */
  conversation?: string;
  toolsets: string[];
}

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
      // The client may have gone, which the call's signal reports.
      progress: progressReporter(mcpReq._meta, (notification) => mcpReq.notify(notification).catch(() => {})),
    });
    return { content, ...(isError && { isError }) };
  });
  return server;
}

/** A client that gives no id at all is told apart by its name. */
function conversationOf({ _meta, envelope }: ServerContext['mcpReq'], { conversation }: Caller): string | undefined {
  const client = isRecord(envelope) ? envelope[CLIENT_INFO_META_KEY] : undefined;
  return (
    threadOf(_meta) ?? conversation ?? (isRecord(client) && typeof client.name === 'string' ? client.name : undefined)
  );
}
