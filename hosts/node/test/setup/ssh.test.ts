import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { findOnPath, thisMachine } from '../../src/setup/machine.ts';
import { freePort } from '../../src/trial/loopback.ts';
import { until } from '../../src/trial/until.ts';
import { put, sandbox } from './sandbox.ts';

const needsLinux = {
  skip: process.platform !== 'linux' && 'It starts an sshd of its own, which is arranged for Linux.',
};

/** Starts a program that ends with the test, and waits until its log matches. */
async function daemon(t, command, args, ready) {
  const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  t.after(() => child.kill() && exited);
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  await until(() => ready.test(log) || child.exitCode !== null, { what: command });
  assert.match(log, ready);
}

/** An sshd on loopback with keys of its own. Returns the arguments by which ssh reaches it as `desktop`. */
async function startSshd(t, { dir, userHome }, restrictedCommand) {
  const at = (name) => join(dir, name);
  for (const key of ['host', 'user', 'restricted'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);
  const publicKey = (name) => readFileSync(at(`${name}.pub`), 'utf8');
  put(at('authorized'), `${publicKey('user')}restrict,command="${restrictedCommand}" ${publicKey('restricted')}`);
  put(at('known'), `desktop ${publicKey('host')}`);
  const port = await freePort();
  const settings = `ListenAddress 127.0.0.1:${port}
HostKey ${at('host')}
AuthorizedKeysFile ${at('authorized')}
SetEnv "HOME=${userHome}"
PidFile none
StrictModes no
PermitUserRC no
PasswordAuthentication no
KbdInteractiveAuthentication no
`;
  // As root, sshd wants the empty folder that its service unit would make.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const sshd = findOnPath('sshd', thisMachine()) ?? '/usr/sbin/sshd';
  await daemon(t, sshd, ['-D', '-e', '-f', put(at('sshd_config'), settings)], /Server listening/);
  const config = `HostName 127.0.0.1\nPort ${port}\nHostKeyAlias desktop\nUserKnownHostsFile ${at('known')}\nIdentitiesOnly yes\n`;
  put(at('ssh_config'), config);
  return (key) => ['-F', at('ssh_config'), '-i', at(key), '-o', 'BatchMode=yes'];
}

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
