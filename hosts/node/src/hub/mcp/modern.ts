import type { ServerResponse } from 'node:http';
import { createMcpHandler, type Server } from '@modelcontextprotocol/server';

const FORWARDED_HEADER = /^(mcp-|content-type$|accept$)/;

/**
 * Serves clients of the 2026-07-28 revision. The SDK's own Node adapter copies each body and gives each Request a
 * signal, which keeps it in memory until a full collection.
 */
export class ModernFront {
  private readonly servers = new WeakMap<Request, Server>();
  private readonly handler = createMcpHandler(
    ({ requestInfo }) => {
      const server = requestInfo && this.servers.get(requestInfo);
      if (server) return server;
      throw new Error('The SDK asked for a server for an unknown request.');
    },
    { legacy: 'reject' },
  );

  async serve(server: Server, parsedBody: unknown, response: ServerResponse): Promise<void> {
    const headers = Object.entries(response.req.headers)
      .filter(([name]) => FORWARDED_HEADER.test(name))
      .map(([name, value]): [string, string] => [name, String(value)]);
    const request = new Request('http://127.0.0.1/mcp', { method: 'POST', headers });
    this.servers.set(request, server);
    // In this revision, closing the response is how a client cancels.
    response.on('close', () => void server.close());
    const reply = await this.handler.fetch(request, { parsedBody });
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    const reader = reply.body?.getReader();
    const cancel = (): void => void reader?.cancel().catch(() => {});
    if (response.destroyed) cancel();
    response.on('close', cancel);
    for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
      response.write(piece.value);
    }
    response.end();
  }
}
