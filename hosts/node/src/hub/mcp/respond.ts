import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';

export function sendJson(response: ServerResponse, status: number, body: unknown, headers?: OutgoingHttpHeaders): void {
  const json = JSON.stringify(body);
  response.writeHead(status, {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(json),
    ...headers,
  });
  response.end(json);
}

/** A request that is turned away before MCP sees it. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    private readonly details: { code?: number; headers?: OutgoingHttpHeaders } = {},
  ) {
    super(message);
  }

  send(response: ServerResponse): void {
    const { code = -32000, headers } = this.details;
    sendJson(response, this.status, { jsonrpc: '2.0', id: null, error: { code, message: this.message } }, headers);
  }
}
