import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  type RequestId,
  type Server,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
} from '@modelcontextprotocol/server';
import { WireCode } from '../../../../../protocol/wire/errors.ts';
import { MAX_BATCH } from '../limits.ts';
import { Refusal, sendJson } from './respond.ts';
import type { Caller } from './server.ts';

/**
 * Serves clients of the 2025 revisions. The SDK's transport for them answers 404 to a session from before a restart,
 * from which clients do not recover. Here a session id is only a name for the conversation, so any id works.
 */
export class LegacyFront {
  /** A cancellation comes in a request of its own. */
  private readonly exchanges = new Map<string, Exchange>();

  async serve(server: Server, caller: Caller, body: unknown, response: ServerResponse): Promise<void> {
    const messages = parseMessages(body);
    checkRevision(response.req.headers['mcp-protocol-version'], messages);
    const keyOf = (id: unknown): string => JSON.stringify([caller.token.id, caller.conversation, id]);
    const ids: RequestId[] = [];
    for (const message of messages) {
      if (!('method' in message)) continue;
      if ('id' in message) ids.push(message.id);
      if (message.method === 'initialize') response.setHeader('mcp-session-id', randomUUID());
      if (message.method === 'notifications/cancelled') {
        this.exchanges.get(keyOf(message.params?.requestId))?.cancel(message);
      }
    }
    if (ids.length === 0) {
      response.writeHead(202).end();
      return;
    }
    const exchange = new Exchange(response, new Set(ids), Array.isArray(body));
    const keys = ids.map(keyOf);
    for (const key of keys) this.exchanges.set(key, exchange);
    // Nothing can be resumed, so a client that hangs up has given up.
    response.on('close', () => {
      for (const key of keys) if (this.exchanges.get(key) === exchange) this.exchanges.delete(key);
      void server.close();
    });
    await server.connect(exchange);
    for (const message of messages) if ('method' in message && 'id' in message) exchange.onmessage?.(message);
  }
}

/**
 * One POST and its response: plain JSON, or an event stream once there is progress to report. With plain JSON, a client
 * notices at once if the hub dies; on a broken stream it waits out its own timeout.
 */
class Exchange implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  private replies: JSONRPCMessage[] = [];

  constructor(
    private readonly response: ServerResponse,
    private readonly unanswered: Set<unknown>,
    private readonly isBatch: boolean,
  ) {}

  async start(): Promise<void> {}

  async close(): Promise<void> {
    this.onclose?.();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.replies.push(message);
    if ('method' in message) this.stream();
    else this.settle(message.id);
  }

  /** The server aborts the handler, and sends no reply for it. */
  cancel(notification: JSONRPCMessage & { params?: Record<string, unknown> }): void {
    this.onmessage?.(notification);
    this.stream();
    this.settle(notification.params?.requestId);
  }

  private settle(id: unknown): void {
    const { response } = this;
    if (!this.unanswered.delete(id)) return;
    if (response.headersSent) this.stream();
    if (this.unanswered.size > 0) return;
    if (response.headersSent) response.end();
    else sendJson(response, 200, this.isBatch ? this.replies : this.replies[0]);
  }

  private stream(): void {
    const { response } = this;
    if (response.writableEnded) return;
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const message of this.replies.splice(0))
      response.write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
  }
}

function parseMessages(body: unknown): JSONRPCMessage[] {
  const items: unknown[] = Array.isArray(body) ? body : [body];
  const invalid = (message: string): Refusal => new Refusal(400, message, { code: WireCode.invalidRequest });
  if (items.length > MAX_BATCH) throw invalid(`A batch may hold ${MAX_BATCH} messages.`);
  try {
    return items.map((item) => parseJSONRPCMessage(item));
  } catch {
    throw invalid('The body is not a JSON-RPC message.');
  }
}

function checkRevision(revision: unknown, messages: JSONRPCMessage[]): void {
  if (typeof revision !== 'string' || SUPPORTED_PROTOCOL_VERSIONS.includes(revision)) return;
  if (messages.some((message) => 'method' in message && message.method === 'initialize')) return;
  throw new Refusal(400, `MCP ${revision} is not supported. Use one of ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}.`);
}
