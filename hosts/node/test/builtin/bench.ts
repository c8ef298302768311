import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { client } from '@agentclientprotocol/sdk/unstable';
import { serveAgent } from '../../src/builtin/agent.ts';
import { ModelSettings } from '../../src/builtin/models/settings.ts';
import { listenOnLoopback } from '../../src/trial/loopback.ts';
import { ModelServer } from '../model-server/index.ts';

export const KEY = 'sk-test-Zq81LmNoPq72RsTuVw63';
export const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

export function tempHome(t) {
  const home = mkdtempSync(join(tmpdir(), 'tabduct-'));
  t.after(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

/** A model server, and settings in a new home that point at it. */
export async function modelSetting(t, provider = 'compatible', form = {}) {
  const home = tempHome(t);
  const model = await new ModelServer().start();
  t.after(() => model.close());
  const settings = new ModelSettings(home, () => ({}));
  settings.save(settings.draft(provider, { baseUrl: model.url(provider), key: KEY, ...form }));
  return { home, model, settings };
}

const text = (words) => ({ content: [{ type: 'text', text: words }] });
const TOOLS = {
  get_dom_snapshot: (count) => text(`Outline ${count}\n${'[e1] button "Save"\n'.repeat(700)}End ${count}`),
  screenshot: () => ({
    content: [...text('A picture').content, { type: 'image', data: PIXEL, mimeType: 'image/png' }],
  }),
  click: () => text('Clicked'),
  type: () => ({ ...text('STALE_REF: gone'), isError: true }),
  wait_for: () => new Promise(() => {}),
};

/** An MCP server that records its calls. */
export async function toolServer(t) {
  const calls = [];
  const cancelled = [];
  const tools = Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: 'object' } }));
  const methods = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'tools', version: '1' },
    }),
    'tools/list': () => ({ tools }),
    'tools/call': (params) => TOOLS[params.name](calls.push([params.name, params.arguments])),
  };
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (method === 'notifications/cancelled') cancelled.push(params);
    if (id === undefined) return response.writeHead(202).end();
    const answer = methods[method]
      ? { result: await methods[method](params) }
      : { error: { code: -32601, message: '' } };
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}/mcp`;
  t.after(() => server.close().closeAllConnections());
  return { url, calls, cancelled };
}

/** The built-in agent in this process, and an ACP client with one session. */
export async function openSession(t, { settings, home }, permit = () => 'no') {
  const tools = await toolServer(t);
  const [up, down] = [new TransformStream(), new TransformStream()];
  const served = serveAgent({ readable: up.readable, writable: down.writable }, settings);
  const updates = [];
  const connection = client({ name: 'test' })
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .onRequest('session/request_permission', ({ params }) => ({
      outcome: { outcome: 'selected', optionId: permit(params) },
    }))
    .connect({ readable: down.readable, writable: up.writable });
  t.after(async () => {
    connection.close();
    await up.writable.close().catch(() => {});
    await served;
  });
  const { agent } = connection;
  await agent.request('initialize', { protocolVersion: 1 });
  const mcpServers = [{ type: 'http', name: 'tabduct', url: tools.url, headers: [] }];
  const { sessionId, configOptions } = await agent.request('session/new', { cwd: home, mcpServers });
  const of = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  return {
    tools,
    configOptions,
    of,
    said: (kind = 'agent_message_chunk') => of(kind).reduce((all, { content }) => all + content.text, ''),
    steps: () => of('tool_call').map(({ title }) => title),
    prompt: (words, ...more) =>
      agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: words }, ...more] }),
    choose: (configId, value) => agent.request('session/set_config_option', { sessionId, configId, value }),
    stop: () => agent.notify('session/cancel', { sessionId }),
  };
}

export async function startAgent(t, provider?, form?) {
  const setting = await modelSetting(t, provider, form);
  return { ...setting, ...(await openSession(t, setting)) };
}
