import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import { isRecord } from '../../../../protocol/wire/json.ts';
import type { Meta } from '../state/mcp-meta.ts';

export type Message = Record<string, unknown>;

export const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';

export function metaOf({ params }: Message): Meta {
  return isRecord(params) && isRecord(params._meta) ? params._meta : undefined;
}

export interface Post {
  url: string;
  headers: Record<string, string>;
  message: Message;
  signal?: AbortSignal;
  /** Gets progress and then the answer, whether they come as JSON or as an event stream. */
  onMessage(message: Message): void;
}

/** Sends one MCP message over Streamable HTTP. Resolves with the HTTP status once the response has ended. */
export async function post({ url, headers, message, signal, onMessage }: Post): Promise<number | undefined> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const all = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
      ...mirroredHeaders(message),
    };
    // A connection each: a kept one may be closed by the hub just as it is reused, and a call is never sent twice.
    request(url, { method: 'POST', headers: all, signal, agent: false }, resolve)
      .on('error', reject)
      .end(JSON.stringify(message));
  });
  const deliver = (json: string): void => {
    const value: unknown = json && JSON.parse(json);
    if (isRecord(value)) onMessage(value);
  };
  const type = response.headers['content-type'] ?? '';
  if (type.startsWith('text/event-stream')) {
    const parser = createParser({ onEvent: ({ data }) => deliver(data) });
    for await (const piece of response.setEncoding('utf8')) parser.feed(piece);
  } else {
    const body = await text(response);
    if (type.startsWith('application/json')) deliver(body);
  }
  return response.statusCode;
}

/** From 2026-07-28 on, a message names its version, and HTTP repeats that, the method and the tool in headers. */
function mirroredHeaders({ method, params }: Message): Record<string, string> {
  if (!isRecord(params) || !isRecord(params._meta) || typeof params._meta[VERSION_KEY] !== 'string') return {};
  return {
    'mcp-protocol-version': headerValue(params._meta[VERSION_KEY]),
    'mcp-method': headerValue(String(method)),
    ...(typeof params.name === 'string' && { 'mcp-name': headerValue(params.name) }),
  };
}

function headerValue(value: string): string {
  return /^[\w./-]+$/.test(value) ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}
