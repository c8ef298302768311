import { createHash, randomBytes, randomUUID, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { callTool } from './calls.mjs';
import { fault, home, port } from './options.mjs';
import { listTools } from './tools.mjs';

const server = createServer((request, response) => serve(request, response).catch(() => response.destroy()));
const cancellers = new Map();
const sessions = new Set();
const responses = new Set();
let secret;

export function token() {
  const file = join(home, 'token');
  if (!secret && (!existsSync(file) || fault('new token each launch'))) {
    writeFileSync(file, fault('fixed token') ? 'f'.repeat(32) : randomBytes(16).toString('hex'));
  }
  secret ??= readFileSync(file, 'utf8');
  return secret;
}

/** Resolves with false if the port is taken. */
export async function openEndpoint() {
  if (!server.listening) await once(server.listen(port, '127.0.0.1'), 'listening').catch(() => {});
  if (fault('second address')) await once(createServer().listen(port, '127.0.0.2'), 'listening');
  return server.listening;
}

/** Resolves once the open requests have had their answers. */
export function closeEndpoint() {
  server.close();
  return Promise.all([...responses].map((response) => once(response, 'close')));
}

function refusalOf({ authorization = '', origin, host = '', 'mcp-session-id': session }) {
  const digest = (text) => createHash('sha256').update(text).digest();
  const isKnown = timingSafeEqual(digest(authorization), digest(`Bearer ${token()}`));
  if (!isKnown && !fault('no auth') && !(fault('trusts a session id') && session)) return 401;
  if (origin && !fault('accepts Origin') && !(fault('accepts a local Origin') && origin.includes('localhost')))
    return 403;
  const hosts = fault('checks a prefix of Host')
    ? /^(127\.0\.0\.1|localhost)/
    : /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;
  if (!hosts.test(host) && !fault('accepts any Host')) return 403;
  if (fault('forgets sessions') && session && !sessions.has(session)) return 404;
}

/** Section 5. */
async function serve(request, response) {
  responses.add(response.on('close', () => responses.delete(response)));
  const refusal = refusalOf(request.headers) ?? (request.method !== 'POST' && 405);
  const message = !refusal && (await json(request).catch(() => fault('crashes on bad JSON') && process.exit(1)));
  if (!message) return response.writeHead(refusal || 400).end();

  const { id, method, params = {} } = message;
  const session = request.headers['mcp-session-id'];
  const keyOf = (requestId) => JSON.stringify([fault('cancels across sessions') || session, requestId]);
  if (method === 'notifications/cancelled') cancellers.get(keyOf(params.requestId))?.abort();
  if (id === undefined) return response.writeHead(202).end();

  const isModern = request.headers['mcp-protocol-version'] === '2026-07-28';
  const send = (body) => {
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...body })}\n\n`);
  };
  const cache = isModern && { ttlMs: 0, cacheScope: 'private' };
  const capabilities = { tools: {} };
  let result;
  if (method === 'server/discover' && !fault('2025 only')) {
    result = { supportedVersions: ['2026-07-28'], capabilities, ...cache };
  } else if (method === 'initialize') {
    const created = randomUUID();
    sessions.add(created);
    response.setHeader('mcp-session-id', created);
    result = { protocolVersion: '2025-11-25', capabilities, serverInfo: { name: 'small-host', version: '1.0.0' } };
  } else if (method === 'ping') result = {};
  else if (method === 'tools/list') {
    const toolsets = new URL(request.url, 'http://localhost').searchParams.get('tools') ?? '';
    result = { tools: listTools(toolsets.split(',')), ...cache };
  } else if (method === 'tools/call') {
    const controller = new AbortController();
    cancellers.set(keyOf(id), controller);
    response.on('close', () => isModern && controller.abort());
    const { progressToken, 'io.modelcontextprotocol/clientInfo': client } = params._meta ?? {};
    let count = 0;
    const progress = (message) => {
      if (progressToken === undefined || fault('drops progress')) return;
      send({ method: 'notifications/progress', params: { progressToken, progress: ++count, message } });
    };
    const name = (fault('believes the client') && client?.name) || 'default';
    const agent = { id: name, name, conversation: fault('one conversation') ? undefined : session };
    result = await callTool(params.name, { ...params.arguments }, { agent, signal: controller.signal, progress });
    cancellers.delete(keyOf(id));
  }
  if (result) send({ id, result: { ...result, ...(isModern && { resultType: 'complete' }) } });
  else send({ id, error: { code: -32601, message: 'No such method.' } });
  response.end();
}
