import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { freePort } from '../../src/trial/loopback.ts';
import { sandbox } from './sandbox.ts';
import { daemon, needsLinux, startSshd } from './sshd.ts';

test('an agent on another machine comes in over OpenSSH', needsLinux, async (t) => {
  const box = await sandbox(t);
  await box.tabduct('register', '--user-data-dir', join(box.dir, 'profile'));
  const token = (await box.tabduct('token', 'create', 'server')).stdout.trim();
  const browser = await box.browser();
  const command = '~/.tabduct/bin/tabduct mcp --agent server';
  const ssh = await startSshd(t, box, command);

  async function clicksAsServer(transport) {
    const client = new Client({ name: 'remote', version: '1' });
    await client.connect(transport);
    const result = await client
      .callTool({ name: 'click', arguments: { tabId: 'aa:1', ref: 'e1' } })
      .finally(() => client.close());
    assert.equal(result.content[0].text, 'aa click aa:1');
    assert.equal(browser.calls.pop().agent.name, 'server');
  }

  await t.test('stdio', () =>
    clicksAsServer(new StdioClientTransport({ command: 'ssh', args: [...ssh('user'), '-T', 'desktop', command] })),
  );

  await t.test('stdio with a key that can run nothing else', () => {
    const args = [...ssh('restricted'), '-T', 'desktop', '~/.tabduct/bin/tabduct mcp --agent default'];
    return clicksAsServer(new StdioClientTransport({ command: 'ssh', args }));
  });

  for (const [flag, ready] of [
    ['-L', /Entering interactive session/],
    ['-R', /remote forward success/],
  ]) {
    await t.test(`a port forwarded with ${flag}`, async (t) => {
      const port = await freePort();
      const forward = [flag, `127.0.0.1:${port}:127.0.0.1:${box.port}`];
      await daemon(
        t,
        'ssh',
        [...ssh('user'), '-v', '-N', '-o', 'ExitOnForwardFailure=yes', ...forward, 'desktop'],
        ready,
      );
      const url = new URL(`http://127.0.0.1:${port}/mcp`);
      assert.equal((await fetch(url, { method: 'POST' })).status, 401);
      const requestInit = { headers: { Authorization: `Bearer ${token}` } };
      await clicksAsServer(new StreamableHTTPClientTransport(url, { requestInit }));
    });
  }
});
