import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { listenOnLoopback } from '../../src/trial/loopback.ts';
import { anthropic } from './anthropic.ts';
import { completions, openrouter } from './completions.ts';
import { ollama } from './ollama.ts';
import { responses } from './responses.ts';
import { faultOf } from './wire.ts';

export { USAGE } from './wire.ts';

export interface Reply {
  thinking?: string;
  text?: string;
  /** `raw` is the text of malformed arguments. */
  calls?: { name: string; input?: object; raw?: string }[];
  finish?: 'length' | 'refusal';
  /** In place of the stream's end: drop the connection, close it cleanly, send an error event, or send nothing more. */
  breaks?: 'drop' | 'close' | 'error' | 'hang';
  /** An HTTP error in place of a stream. */
  status?: number;
  headers?: Record<string, string>;
  message?: string;
}

const BASES = {
  anthropic: '/anthropic/v1',
  openai: '/openai/v1',
  compatible: '/compatible/v1',
  openrouter: '/openrouter/api/v1',
  ollama: '/ollama',
};
const CHATS = {
  '/anthropic/v1/messages': anthropic,
  '/openai/v1/responses': responses,
  '/openai/v1/chat/completions': completions,
  '/compatible/v1/chat/completions': completions,
  '/openrouter/api/v1/chat/completions': openrouter,
  '/ollama/api/chat': ollama,
};
const list = (...data) => ({ object: 'list', data });
const LISTS = {
  '/anthropic/v1/models': list(
    { type: 'model', id: 'claude-sonnet-4-6', display_name: 'Claude Sonnet 4.6', max_input_tokens: 200_000 },
    { type: 'model', id: 'claude-haiku-4-5', display_name: 'Claude Haiku 4.5', max_input_tokens: 200_000 },
  ),
  '/openai/v1/models': list(
    { id: 'text-embedding-3-small', created: 4 },
    { id: 'gpt-5-pro', created: 3 },
    { id: 'gpt-5', created: 2 },
  ),
  '/compatible/v1/models': list({ id: 'scripted' }, { id: 'scripted-small' }),
  '/openrouter/api/v1/models': list(
    { id: 'acme/large', name: 'Acme: Large', context_length: 64_000, supported_parameters: ['tools', 'reasoning'] },
    { id: 'acme/no-tools', name: 'Acme: No tools', context_length: 8000, supported_parameters: ['temperature'] },
  ),
  '/ollama/api/tags': { models: [{ name: 'qwen3:8b', model: 'qwen3:8b' }] },
};

/**
 * A model that follows a script, on loopback, in each provider's wire format. A reply is a text, a `Reply`, or a
 * function from the request to either. Like a provider, it answers 400 to a conversation that breaks the format's rules.
 */
export class ModelServer {
  /** Each has `path`, `headers`, `body`, `model`, `tools`, `turns`, `text` (of all turns), `last` (turn), `closed`. */
  requests = [];
  /** Answers once the script has run out. */
  otherwise = { status: 400, message: 'The script has no more replies.' };
  /** When set, any other key gets a 401 that repeats it. */
  key;
  #script = [];
  #server = createServer((request, response) => this.#serve(request, response).catch((e) => response.destroy(e)));

  async start() {
    this.origin = `http://127.0.0.1:${await listenOnLoopback(this.#server)}`;
    return this;
  }

  /** The base URL for anthropic, openai, compatible, openrouter or ollama. */
  url(provider = 'compatible') {
    return this.origin + BASES[provider];
  }

  /** Replaces the script, and forgets earlier requests. */
  script(...replies) {
    this.#script = replies;
    this.requests = [];
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  async #serve(incoming, response) {
    const { headers } = incoming;
    const path = incoming.url.split('?')[0];
    const format = CHATS[path];
    const send = (status, body, extra) =>
      response.writeHead(status, { 'content-type': 'application/json', ...extra }).end(JSON.stringify(body));
    const fail = (status, message, extra) => send(status, (format ?? completions).error(status, message), extra);

    const key = headers['x-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    if (this.key && key !== this.key) return fail(401, `Incorrect API key provided: ${key}.`);
    if (LISTS[path]) return send(200, LISTS[path]);
    if (!format) return fail(404, `Nothing is served at ${path}.`);

    const body = await json(incoming);
    const { turns, tools } = format.read(body);
    const text = turns.map((turn) => turn.text).join('\n');
    const id = crypto.randomUUID().slice(0, 8);
    const request = { id, path, headers, body, model: body.model, tools, turns, text, last: turns.at(-1), sequence: 0 };
    request.at = performance.now();
    response.on('close', () => Object.assign(request, { closed: true }));
    this.requests.push(request);
    const fault = faultOf(request) || format.fault?.(body) || (!body.stream && 'Only streams are scripted.');
    if (fault) return fail(400, fault);

    const next = this.#script.shift() ?? this.otherwise;
    const given = typeof next === 'function' ? await next(request) : next;
    const reply: Reply = typeof given === 'string' ? { text: given } : { ...given };
    if (reply.status) return fail(reply.status, reply.message ?? 'Scripted failure.', reply.headers);

    reply.calls = (reply.calls ?? []).map((call, index) => ({ id: `${id}${index}`, ...call }));
    response.writeHead(200, { 'content-type': format.contentType ?? 'text/event-stream' });
    for (const chunk of format.stream(reply, request)) response.write(chunk);
    if (reply.breaks === 'hang') return;
    if (reply.breaks === 'drop') return response.write('\n', () => response.socket.end());
    if (reply.breaks === 'error') response.write(format.streamError(reply.message ?? 'Overloaded', request));
    if (!reply.breaks) for (const chunk of format.end(reply, request)) response.write(chunk);
    response.end();
  }
}

/** A reply that calls one tool. */
export const calling = (name, input = {}) => ({ calls: [{ name, input }] });
