import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { Client as ModernClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernTransport } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { catalog } from '../../../../protocol/catalog.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import { hubStatus, stopHub } from '../../src/state/hub-client.ts';
import { until } from '../../src/trial/until.ts';
import { type FakeBrowser, never, text } from '../hub/fake-browser.ts';
import { CLI, sandbox } from './sandbox.ts';

const INFO = { name: 'test', version: '1' };
const CLICK = { name: 'click', arguments: { tabId: 'aa:1', ref: 'e1' } };
const ERAS = {
  2025: async (server) => {
    const client = new Client(INFO);
    await client.connect(new StdioClientTransport(server));
    return { client, call: (params, options) => client.callTool(params, undefined, options) };
  },
  2026: async (server) => {
    const client = new ModernClient(INFO, { versionNegotiation: { mode: 'auto' } });
    await client.connect(new ModernTransport(server));
    assert.equal(client.getNegotiatedProtocolVersion(), '2026-07-28');
    return { client, call: (params, options) => client.callTool(params, options) };
  },
};
const line = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;

for (const [era, start] of Object.entries(ERAS)) {
  test(`a client of ${era} runs the command that connect wrote`, async (t) => {
    const box = await sandbox(t);
    await box.tabduct('connect', 'cursor');
    const { tabduct } = JSON.parse(readFileSync(join(box.userHome, '.cursor/mcp.json'), 'utf8')).mcpServers;
    // A client passes on few variables, so the launcher has to know the home and the port.
    const server = { ...tabduct, env: { HOME: box.dir }, stderr: 'ignore' };
    const { client, call } = await start(server);
    t.after(() => client.close());
    let browser: FakeBrowser;

    await t.test('before the browser starts, it lists the tools and a call says what to do', async () => {
      assert.equal((await client.listTools()).tools.length, catalog().length);
      assert.equal((await hubStatus(box.home)).port, box.port);
      assert.match((await call({ name: 'list_tabs', arguments: {} })).content[0].text, /^NO_BROWSER/);
    });

    await t.test('two windows are one agent in two conversations', async () => {
      browser = await box.browser();
      const second = await start(server);
      await Promise.all([call(CLICK), second.call(CLICK)]).finally(() => second.client.close());
      const [a, b] = browser.calls.map(({ agent }) => agent);
      assert.deepEqual([a.name, a.id], ['cursor', b.id]);
      assert.notEqual(a.conversation, b.conversation);
    });

    await t.test('a large call and its reply arrive whole, with every kind of line break', async () => {
      const long = 'é😀\n\r\u2028\u2029'.repeat(100_000);
      browser.onCall = (params) => text(params.arguments.args.long);
      const script = { name: 'execute_script', arguments: { tabId: 'aa:1', code: '1', args: { long } } };
      assert.ok((await call(script)).content[0].text === long);
    });

    await t.test('a call past the limit is refused, and a thread is a conversation of its own', async () => {
      const script = { name: 'execute_script', arguments: { tabId: 'aa:1', code: 'é'.repeat(4.5 * 2 ** 20) } };
      await assert.rejects(call(script), /larger than 8 MiB/);
      browser.onCall = ({ agent }) => text(agent.conversation);
      assert.equal((await call({ ...CLICK, _meta: { threadId: 'thread 7' } })).content[0].text, 'thread 7');
    });

    await t.test('progress reaches the client, and its cancel reaches the browser', async () => {
      browser.onCall = (_, id) => {
        browser.peer.notify(methods.progress, { id, message: 'Waiting for the user' });
        return never();
      };
      const cancel = new AbortController();
      await assert.rejects(
        call(CLICK, { signal: cancel.signal, onprogress: ({ message }) => cancel.abort(message) }),
        /Waiting for the user/,
      );
      await until(() => browser.cancelled.length === 1, { what: 'the cancel' });
    });

    await t.test('when the hub dies, the call is reported and not sent again, and the next one works', async () => {
      const { pid } = await hubStatus(box.home);
      browser.onCall = () => process.kill(pid, 'SIGKILL') && never();
      assert.match((await call(CLICK)).content[0].text, /^BROWSER_LOST.*Outcome: unknown/s);
      assert.equal((await client.listTools()).tools.length, catalog().length);
      browser = await box.browser();
      assert.equal((await call(CLICK)).content[0].text, 'aa click aa:1');
      assert.equal(browser.calls.length, 1);
    });

    await t.test('it outlives a stopped hub and a rotated token, but not a disconnect', async () => {
      await stopHub(box.home);
      await box.tabduct('token', 'rotate', 'cursor');
      browser = await box.browser();
      assert.equal((await call(CLICK)).content[0].text, 'aa click aa:1');
      await box.tabduct('disconnect', 'cursor');
      await assert.rejects(call(CLICK), /no token named "cursor"/);
    });
  });
}

test('it ends with its client, and the call in flight is cancelled', async (t) => {
  const box = await sandbox(t);
  const browser = await box.browser();
  browser.onCall = never;
  const bridge = spawn(process.execPath, [CLI, 'mcp'], { env: box.env });
  bridge.stdin.write(line({ id: 1, method: 'tools/call', params: CLICK }));
  await until(() => browser.calls.length === 1, { what: 'the call' });
  bridge.stdin.end();
  assert.deepEqual(await once(bridge, 'exit'), [0, null]);
  await until(() => browser.cancelled.length === 1, { what: 'the cancel' });
});

test("a hub that it starts does not get the client's keys", { skip: process.platform !== 'linux' }, async (t) => {
  const box = await sandbox(t);
  const env = { ...box.env, CLIENT_API_KEY: 'of-the-client', CLIENT_COLOUR: 'green' };
  const { client } = await ERAS[2025]({ command: process.execPath, args: [CLI, 'mcp'], env });
  t.after(() => client.close());
  const variables = readFileSync(`/proc/${(await hubStatus(box.home)).pid}/environ`, 'utf8');
  assert.match(variables, /CLIENT_COLOUR=green/);
  assert.doesNotMatch(variables, /of-the-client/);
});

test('bad lines, an unknown toolset and a taken port each get an answer', async (t) => {
  const { env, port } = await sandbox(t);
  const errorsFor = async (input, ...flags) => {
    const bridge = spawn(process.execPath, [CLI, 'mcp', ...flags], { env });
    bridge.stdin.write(input);
    const answers = [];
    for await (const each of createInterface(bridge.stdout)) {
      answers.push(JSON.parse(each));
      if (answers.at(-1).id === 'x') bridge.stdin.end();
    }
    return answers;
  };
  const list = line({ id: 'x', method: 'tools/list' });
  let connections = 0;
  const squatter = createServer(() => connections++).listen(port, '127.0.0.1');
  const [taken] = await errorsFor(list).finally(() => squatter.close());
  assert.match(taken.error.message, new RegExp(`${port}.*process ${process.pid}`));
  assert.equal(connections, 0);

  const answers = await errorsFor(`not json\r\n\n7\n${list}`, '--tools', 'nope');
  assert.deepEqual(
    answers.map(({ id }) => id),
    [null, null, 'x'],
  );
  assert.deepEqual(
    answers.slice(0, 2).map(({ error }) => error.code),
    [-32700, -32600],
  );
  assert.match(answers[2].error.message, /no toolset "nope"/);
});
