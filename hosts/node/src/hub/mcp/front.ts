import type { IncomingMessage, ServerResponse } from 'node:http';
import { classifyInboundRequest, isJsonContentType } from '@modelcontextprotocol/server';
import { parseToolsets } from '../../../../../protocol/catalog.ts';
import { messageOf } from '../../../../../protocol/wire/errors.ts';
import { CONVERSATION_HEADER } from '../../state/hub-messages.ts';
import type { Agents } from '../agents.ts';
import type { Calls } from '../calls.ts';
import { BODY_TOO_LARGE, MAX_BODY_BYTES } from '../limits.ts';
import { log } from '../notices.ts';
import { LegacyFront } from './legacy.ts';
import { ModernFront } from './modern.ts';
import { Refusal } from './respond.ts';
import { type Caller, createServer } from './server.ts';

/** Any port, since an SSH tunnel may arrive from another one. It is the name that gives DNS rebinding away. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;
const PARSE_ERROR = -32700;

/** The HTTP endpoint: checks who is asking, reads the body and hands it to the client's era. */
export class McpFront {
  private readonly legacy = new LegacyFront();
  private readonly modern = new ModernFront();

  constructor(
    private readonly calls: Calls,
    private readonly agents: Agents,
    private readonly onUse: () => void,
  ) {}

  /** Never rejects. */
  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const caller = await this.identify(request);
      this.onUse();
      // A session id is only a name, so there is neither a standing stream to GET nor a session to DELETE.
      if (request.method !== 'POST')
        throw new Refusal(405, 'Send MCP messages with POST.', { headers: { allow: 'POST' } });
      await this.post(request, response, caller);
    } catch (error) {
      if (!(error instanceof Refusal)) log(`A request failed: ${messageOf(error)}`);
      if (response.headersSent) response.destroy();
      else (error instanceof Refusal ? error : new Refusal(500, messageOf(error))).send(response);
    }
  }

  private async identify(request: IncomingMessage): Promise<Caller> {
    const { headers, url = '' } = request;
    if (headers.origin !== undefined) throw new Refusal(403, 'Requests from web pages are refused.');
    if (!LOOPBACK_HOST.test(headers.host ?? '')) throw new Refusal(403, 'The Host must be 127.0.0.1 or localhost.');
    const secret = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
    const token = secret && (await this.agents.authenticate(secret));
    if (!token) {
      const message = 'The bearer token is missing or wrong. `tabduct token` prints it.';
      throw new Refusal(401, message, { headers: { 'www-authenticate': 'Bearer realm="tabduct"' } });
    }
    const [path, query] = url.split('?', 2);
    if (path !== '/mcp' && path !== '/mcp/') throw new Refusal(404, 'The endpoint is /mcp.');
    const conversation = header(request, CONVERSATION_HEADER) ?? header(request, 'mcp-session-id');
    return { token, conversation, toolsets: query ? toolsetsIn(query) : [] };
  }

  private async post(request: IncomingMessage, response: ServerResponse, caller: Caller): Promise<void> {
    if (!isJsonContentType(request.headers['content-type'])) {
      throw new Refusal(415, 'The Content-Type must be application/json.');
    }
    const body = await readJson(request);
    const { kind } = classifyInboundRequest({
      httpMethod: 'POST',
      protocolVersionHeader: header(request, 'mcp-protocol-version'),
      mcpMethodHeader: header(request, 'mcp-method'),
      mcpNameHeader: header(request, 'mcp-name'),
      body,
    });
    const server = createServer(this.calls, caller);
    if (kind === 'legacy') await this.legacy.serve(server, caller, body, response);
    else await this.modern.serve(server, body, response);
  }
}

function header({ headers }: IncomingMessage, name: string): string | undefined {
  return headers[name]?.toString();
}

function toolsetsIn(query: string): string[] {
  try {
    return parseToolsets(new URLSearchParams(query).getAll('tools'));
  } catch (error) {
    throw new Refusal(400, messageOf(error));
  }
}

/** The rest of a body that is too large is read and dropped, so that the client gets to see the refusal. */
function readJson(request: IncomingMessage): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const pieces: Buffer[] = [];
    let size = 0;
    const refuse = (): void => {
      request.removeAllListeners('data').removeAllListeners('end').resume();
      reject(new Refusal(413, BODY_TOO_LARGE));
    };
    request.on('error', () => reject(new Refusal(400, 'The body was cut short.')));
    request.on('data', (piece: Buffer) => {
      size += piece.length;
      if (size > MAX_BODY_BYTES) refuse();
      else pieces.push(piece);
    });
    request.on('end', () => {
      try {
        resolve(JSON.parse(new TextDecoder().decode(Buffer.concat(pieces))));
      } catch {
        reject(new Refusal(400, 'The body is not valid JSON.', { code: PARSE_ERROR }));
      }
    });
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) refuse();
  });
}
