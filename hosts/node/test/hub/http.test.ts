import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { describe, test } from 'node:test';
import fc from 'fast-check';
import { catalog, INSTRUCTIONS } from '../../../../protocol/catalog.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import { MAX_BODY_BYTES, MAX_CALLS_PER_AGENT } from '../../src/hub/limits.ts';
import { ensureHub } from '../../src/state/hub-client.ts';
import { until } from '../../src/trial/until.ts';
import { held, never, text } from './fake-browser.ts';
import { toolCall, useHub } from './setting.ts';

const hub = useHub();
const SEED = 20_270_102;

describe('who may ask', () => {
  const refusals = {
    'no token': [401, { authorization: undefined }],
    'a wrong token': [401, { authorization: `Bearer tabduct_${'x'.repeat(43)}` }],
    'an empty token': [401, { authorization: 'Bearer ' }],
    'an Origin': [403, { origin: 'http://127.0.0.1' }],
    'an Origin of null': [403, { origin: 'null' }],
    'a foreign Host': [403, { host: 'a.test' }],
    'a Host that only starts like ours': [403, { host: '127.0.0.1.a.test' }],
    'a form body': [415, { 'content-type': 'text/plain' }],
  };
  for (const [name, [status, headers]] of Object.entries(refusals)) {
    test(`${name} gets ${status}, and no browser hears of it`, async () => {
      const browser = await hub.browser('aaaa');
      assert.equal((await hub.post(toolCall('list_tabs'), { headers })).status, status);
      assert.equal((await hub.post(toolCall('get_active_tab'))).status, 200);
      assert.deepEqual(
        browser.calls.map(({ tool }) => tool),
        ['get_active_tab'],
      );
    });
  }

  test("a tunnel's port in the Host is accepted", async () => {
    assert.equal((await hub.post(toolCall('list_tabs'), { headers: { host: 'localhost:2222' } })).status, 200);
  });

  test('a wrong path, method, toolset or revision is named', async () => {
    const cases = [
      [{ path: '/' }, 404, /\/mcp/],
      [{ method: 'DELETE' }, 405, /POST/],
      [{ path: '/mcp?tools=nope' }, 400, /"nope".*default/],
      [{ headers: { 'mcp-protocol-version': '1999-01-01' } }, 400, /1999-01-01/],
    ];
    for (const [options, status, message] of cases) {
      const response = await hub.post(toolCall('list_tabs'), options);
      assert.equal(response.status, status);
      assert.match(response.json.error.message, message);
    }
  });
});

for (const era of ['modern', 'legacy']) {
  describe(`a ${era} client`, () => {
    test('sees the tools with no browser, and is told what to do', async () => {
      const client = await hub.client({ era });
      assert.deepEqual((await client.mcp.listTools()).tools, catalog());
      assert.equal(client.mcp.getInstructions(), INSTRUCTIONS);
      assert.match((await client.call('list_tabs')).text, /^NO_BROWSER.*\nNext: .*press Start/);
    });

    test('is told which argument is wrong', async () => {
      const browser = await hub.browser('aaaa');
      const client = await hub.client({ era });
      assert.match((await client.call('type', { ref: 'e1' })).text, /^INVALID_ARGUMENT: .*"text"/);
      assert.equal((await client.call('constructor')).code, 'UNKNOWN_TOOL');
      assert.deepEqual(browser.calls, []);
    });

    test('gets progress, text and images', async () => {
      const browser = await hub.browser('aaaa');
      const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };
      const seen = [];
      browser.onCall = async (_, id) => {
        browser.peer.notify(methods.progress, { id, message: 'Waiting for the user' });
        await until(() => seen.length);
        return { content: [...text('done').content, image] };
      };
      const client = await hub.client({ era });
      const reply = await client.call('screenshot', {}, { onprogress: ({ message }) => seen.push(message) });
      assert.deepEqual([seen, reply.text, reply.images], [['Waiting for the user'], 'done', [image]]);
    });

    test('cancels one call, and the same request id of another client goes on', async () => {
      const browser = await hub.browser('aaaa');
      browser.onCall = ({ arguments: args }) =>
        args.text === 'mine' ? never() : until(() => browser.cancelled.length).then(() => text('kept'));
      const [first, second] = [await hub.client({ era }), await hub.client({ era })];
      const controller = new AbortController();
      const cancelled = first.call('wait_for', { text: 'mine' }, { signal: controller.signal });
      await until(() => browser.calls.length === 1);
      const kept = second.ok('wait_for', { text: 'other' });
      await until(() => browser.calls.length === 2);
      controller.abort();
      await assert.rejects(cancelled);
      assert.equal(await kept, 'kept');
      assert.deepEqual(browser.cancelled, [browser.calls[0].id]);
      assert.equal((await hub.status()).callsInFlight, 0);
    });

    test('cancels by going away', async () => {
      const browser = await hub.browser('aaaa');
      browser.onCall = never;
      const client = await hub.client({ era });
      const call = assert.rejects(client.call('click', { ref: 'e1' }));
      await until(() => browser.calls.length);
      await client.close();
      await call;
      await until(() => browser.cancelled.length);
    });
  });
}

test('a batch gets one reply for each request', async () => {
  await hub.browser('aaaa');
  const batch = [toolCall('list_tabs'), { jsonrpc: '2.0', id: 2, method: 'ping' }, { jsonrpc: '2.0', method: 'x' }];
  assert.deepEqual((await hub.post(batch)).json.map(({ id }) => id).sort(), [1, 2]);
});

test('a call over the socket is routed like any other, and closing cancels it', async () => {
  const browser = await hub.browser('aaaa');
  const connection = await ensureHub({ home: hub.home });
  const call = { conversation: 'shell', tool: 'click', arguments: { tabId: 'aaaa:1' } };
  assert.deepEqual(await connection.call(call), text('aaaa click aaaa:1'));
  await assert.rejects(connection.call({ ...call, token: 'wrong' }), /token is wrong/);
  browser.onCall = never;
  const waiting = assert.rejects(connection.call(call));
  await until(() => browser.calls.length === 2);
  connection.close();
  await waiting;
  await until(() => browser.cancelled.length);
});

describe('tokens', () => {
  test('a named token stamps its calls, and a rotated one keeps its id', async () => {
    const browser = await hub.browser('aaaa');
    const { id, secret } = await hub.tokens.create('Codex');
    const as = (token) => hub.post(toolCall('list_tabs'), { headers: { authorization: `Bearer ${token}` } });
    await as(secret);
    assert.deepEqual(browser.calls[0].agent, { id, name: 'Codex' });
    assert.ok(browser.agentLists.at(-1).agents.some((agent) => agent.id === id));
    assert.ok(!JSON.stringify(browser.agentLists).includes(secret));
    const rotated = await hub.tokens.rotate('Codex');
    assert.equal((await as(secret)).status, 401);
    await as(rotated.secret);
    assert.equal(browser.calls[1].agent.id, id);
  });

  test('revoking cancels calls in flight and tells the browser', async () => {
    const browser = await hub.browser('aaaa');
    browser.onCall = never;
    const client = await hub.client({ agent: 'leaving' });
    const call = client.call('click', { ref: 'e1' });
    await until(() => browser.calls.length);
    await hub.tokens.revoke('leaving');
    assert.match((await call).text, /^CANCELLED: The token was revoked/);
    await until(() => browser.cancelled.length);
    assert.ok(browser.agentLists.at(-1).agents.every(({ name }) => name !== 'leaving'));
    await assert.rejects(client.call('list_tabs'));
  });

  test('a result that arrives just after the revocation is withheld', async () => {
    const browser = await hub.browser('aaaa');
    browser.onCall = () => hub.tokens.revoke('late').then(() => text('private'));
    assert.equal((await (await hub.client({ agent: 'late' })).call('get_page_content')).code, 'CANCELLED');
  });

  test('the popup learns of a rotated default token', async () => {
    const browser = await hub.browser('aaaa');
    const { secret } = await hub.tokens.rotate();
    await until(() => browser.agentLists.at(-1)?.token === secret);
  });
});

describe('limits', () => {
  test('a body past the limit is refused, with or without a length', async () => {
    const body = Buffer.alloc(MAX_BODY_BYTES + 1, ' ');
    for (const sent of [body, Readable.from([body])]) {
      const { status, json } = await hub.post(sent);
      assert.equal(status, 413);
      assert.match(json.error.message, /8 MiB/);
    }
  });

  test('an agent with too many calls is refused, and another is not', async () => {
    const browser = await hub.browser('aaaa');
    const result = held();
    browser.onCall = ({ agent }) => (agent.name === 'default' ? result : text('served'));
    const calls = Array.from({ length: MAX_CALLS_PER_AGENT }, () => hub.post(toolCall('get_page_content')));
    await until(() => browser.calls.length === MAX_CALLS_PER_AGENT);
    assert.match((await hub.post(toolCall('click'))).raw, /BUSY.*not_started/);
    assert.equal(await (await hub.client({ agent: 'other' })).ok('get_page_content'), 'served');
    result.release(text('late'));
    for (const { raw } of await Promise.all(calls)) assert.match(raw, /late/);
  });
});

describe('seeded fuzzing', () => {
  test('any JSON body gets an answer below 500', async () => {
    await hub.browser('aaaa');
    const { pid } = await hub.status();
    const any = fc.jsonValue({ maxDepth: 3 });
    const mostly = (usual) => fc.oneof({ weight: 5, arbitrary: usual }, any);
    const modern = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    const params = fc.record(
      {
        name: mostly(fc.constantFrom(...catalog().map(({ name }) => name))),
        arguments: mostly(fc.dictionary(fc.constantFrom('tabId', 'token', 'steps', 'text', '__proto__'), any)),
        requestId: any,
        _meta: fc.oneof(fc.constant(modern), fc.record({ threadId: any, progressToken: any }), any),
      },
      { requiredKeys: [] },
    );
    const method = fc.constantFrom('tools/call', 'tools/list', 'initialize', 'ping', 'notifications/cancelled');
    const message = fc.record(
      { jsonrpc: mostly(fc.constant('2.0')), id: mostly(fc.nat(2)), method: mostly(method), params: mostly(params) },
      { requiredKeys: ['jsonrpc', 'method'] },
    );
    const body = fc.oneof({ weight: 6, arbitrary: message }, fc.array(message, { maxLength: 3 }), any);
    const property = fc.asyncProperty(body, async (value) => {
      const isModern = value?.params?._meta === modern && typeof value.method === 'string';
      const headers = isModern && { 'mcp-protocol-version': '2026-07-28', 'mcp-method': encodeURI(value.method) };
      const { status, raw } = await hub.post(JSON.stringify(value), { headers });
      assert.ok(status < 500, raw);
      assert.doesNotMatch(raw, /INTERNAL/);
    });
    await fc.assert(property, { seed: SEED, numRuns: 400, timeout: 20_000, endOnFailure: true });
    assert.equal((await hub.status()).pid, pid);
  });

  test('a mangled request ends its own connection and nothing else', async () => {
    const { pid } = await hub.status();
    const json = JSON.stringify(toolCall('list_tabs'));
    const valid = [
      'POST /mcp?tools=default HTTP/1.1',
      'Host: 127.0.0.1',
      `Authorization: Bearer ${(await hub.tokens.get()).secret}`,
      'Content-Type: application/json',
      `Content-Length: ${json.length}`,
      '',
      json,
    ].join('\r\n');
    const edits = fc.array(fc.tuple(fc.nat(valid.length - 1), fc.nat(255)), { maxLength: 3 });
    const property = fc.asyncProperty(edits, fc.nat(valid.length * 2), async (changes, length) => {
      const bytes = Buffer.from(valid);
      for (const [index, byte] of changes) bytes[index] = byte;
      await once(connect(hub.port, '127.0.0.1').end(bytes.subarray(0, length)).resume(), 'close');
    });
    await fc.assert(property, { seed: SEED, numRuns: 300, timeout: 20_000, endOnFailure: true });
    assert.equal((await hub.post(toolCall('list_tabs'))).status, 200);
    assert.equal((await hub.status()).pid, pid);
  });
});
