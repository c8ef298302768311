import type { CallResult } from '../../../../protocol/generated/types.ts';
import { isRecord } from '../../../../protocol/wire/json.ts';
import type { DirectCall } from '../state/hub-messages.ts';
import { SERVER_INFO } from '../state/version.ts';
import { type Message, metaOf, VERSION_KEY } from './post.ts';

const MODERN_RESULT = { resultType: 'complete', _meta: { 'io.modelcontextprotocol/serverInfo': SERVER_INFO } };

/** Undefined before 2026-07-28, when messages did not name one. */
export function revisionOf(request: Message): unknown {
  return metaOf(request)?.[VERSION_KEY];
}

/** Undefined unless the request is a well-formed tool call. */
export function toolCallIn({ method, params }: Message): DirectCall | undefined {
  if (method !== 'tools/call' || !isRecord(params) || typeof params.name !== 'string') return undefined;
  const { name: tool, arguments: args = {} } = params;
  return isRecord(args) ? { tool, arguments: args } : undefined;
}

export function replyTo(request: Message, { content, isError }: CallResult): Message {
  const result = { content, ...(isError && { isError }), ...(revisionOf(request) !== undefined && MODERN_RESULT) };
  return { jsonrpc: '2.0', id: request.id, result };
}
