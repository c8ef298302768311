// What the hub and host add to a call, with a fake browser that answers at once.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { listenOnLoopback } from '../../hosts/node/src/trial/loopback.ts';
import { Setting, toolCall } from '../../hosts/node/test/hub/setting.ts';
import { printMachine, sample, spread } from './figures.ts';

const WARM_UP = 500;
const CALLS = 3000;
const REVISION = '2026-07-28';
const ERAS = {
  '2025 client': { headers: { 'mcp-session-id': 'soak' } },
  '2026 client': {
    headers: { 'mcp-protocol-version': REVISION, 'mcp-method': 'tools/call', 'mcp-name': 'click' },
    _meta: { 'io.modelcontextprotocol/protocolVersion': REVISION, 'io.modelcontextprotocol/clientCapabilities': {} },
  },
};

const setting = await new Setting().setUp();
const agent = new Agent({ keepAlive: true });
const bare = createServer((_, response) => response.end('{"result":{}}'));
try {
  const { token } = (await setting.host('aaaa').hello()).welcome;
  const measure = async (name, url, { headers, _meta }) => {
    const body = JSON.stringify(toolCall('click', { tabId: 'aaaa:1', ref: 'e1' }, { _meta }));
    const all = { ...headers, authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const call = async () => {
      const [response] = await once(request(url, { agent, method: 'POST', headers: all }).end(body), 'response');
      const reply = await json(response);
      assert.ok(reply.result && !reply.result.isError, JSON.stringify(reply));
    };
    await sample(WARM_UP, call);
    console.log(`${name}: ${spread(await sample(CALLS, call))}`);
  };
  printMachine();
  await measure('Bare HTTP server', `http://127.0.0.1:${await listenOnLoopback(bare)}`, {});
  for (const [name, era] of Object.entries(ERAS)) await measure(name, setting.endpoint, era);
  console.log(`Hub: ${Math.round((await setting.status()).memory.rss / 1e6)} MB resident`);
} finally {
  agent.destroy();
  bare.close();
  await setting.close();
}
