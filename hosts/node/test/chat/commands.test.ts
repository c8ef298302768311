import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync, zipSync } from 'fflate';
import { create } from 'tar';
import { install } from '../../src/agent/install.ts';
import { platformKey } from '../../src/agent/registry.ts';
import { AddedAgents } from '../../src/chat/agents/added.ts';
import { KNOWN_AGENTS } from '../../src/chat/agents/known.ts';
import { shellQuote } from '../../src/setup/launcher.ts';
import { Tokens } from '../../src/state/tokens.ts';
import { listenOnLoopback } from '../../src/trial/loopback.ts';
import { until } from '../../src/trial/until.ts';
import { CLI, needsPosix, put, run, sandbox } from '../setup/sandbox.ts';
import { needsLinux, startSshd } from '../setup/sshd.ts';
import { FakePanel } from './panel.ts';
import { ScriptedAgent } from './scripted.ts';

const click = { call: 'click', args: { tabId: 'aa:1', ref: 'e1' } };
const launcher = (agent) => `#!/bin/sh\nexec ${agent.command.map(shellQuote).join(' ')}\n`;

test('tasks from a shell', needsPosix, async (t) => {
  const box = await sandbox(t);
  const shell = { ...box.env, PATH: process.env.PATH };
  const tabduct = (args, options) =>
    run(process.execPath, [CLI, ...args], { env: shell, cwd: box.userHome, ...options });
  const task = (text, ...flags) => tabduct(['task', 'run', '--agent', 'mine', ...flags, text]);
  const agent = new ScriptedAgent(box.userHome, 'mine');
  agent.script({
    buy: [{ say: 'Looking.' }, click, { ask: 'Run ls' }, { say: '$result \u001b[2J' }],
    crash: [{ crash: 'Out of memory' }],
    wait: [{ say: 'Waiting' }, { hang: true }],
  });
  // Only the login shell knows this folder, as with a version manager.
  put(join(box.userHome, 'managed', 'opencode'), launcher(agent), 0o755);
  box.env.SHELL = put(
    join(box.dir, 'shell'),
    '#!/bin/sh\necho Welcome\nPATH="$HOME/managed:/usr/bin:/bin"\neval "$4"\n',
    0o755,
  );
  // This starts the hub, which must not keep the key for later chats.
  const unknown = await tabduct(['task', 'run', '--agent', 'nobody', 'x'], { env: { ...box.env, ONE_KEY: 'k' } });
  const panel = new FakePanel(await box.browser());

  await t.test("agents are found on the login shell's PATH, and the missing ones have a hint", async () => {
    const { agents } = await panel.request('agents/list');
    assert.deepEqual(agents[0], {
      name: 'opencode',
      title: 'OpenCode',
      installed: true,
      options: [],
      signIn: [],
      commands: [],
    });
    assert.equal(agents.length, KNOWN_AGENTS.length + 1);
    assert.match(agents.find(({ name }) => name === 'antigravity').hint, /tabduct'? agent install antigravity$/);
  });

  await t.test(
    'an added agent runs as a delegate of the default agent, in the folder and with the variables of the shell',
    async () => {
      assert.match(
        (await tabduct(['agent', 'add', 'mine', '--', 'node agent.js'])).stderr,
        /not found\. Leave out the quotes/,
      );
      assert.equal((await tabduct(['agent', 'add', 'mine', '--', ...agent.command.slice(0, 2), 'mine.json'])).code, 0);
      assert.deepEqual(new AddedAgents(box.home).list()[0].command, agent.command);
      const done = await tabduct(['task', 'run', '--agent', 'mine', '-'], {
        input: 'buy it',
        env: { ...shell, KEY: 'k' },
      });
      assert.deepEqual([done.code, done.stdout], [0, 'Looking.\nreject \\u001b[2J\n']);
      assert.match(done.stderr, /· mcp__tabduct__click\n· Denied.*--yes.*Run ls/);
      const { chats } = await panel.request('chats/list');
      assert.deepEqual(panel.browser.calls[0].agent, {
        id: (await new Tokens(box.home).get()).id,
        name: 'mine for default',
        conversation: `task:${chats[0].info.id}`,
      });
      assert.equal(chats[0].info.caller.name, 'default');
      const [{ cwd, env }] = agent.records('session');
      assert.deepEqual([cwd, env.KEY], [box.userHome, 'k']);
      assert.deepEqual(agent.running(), []);
    },
  );

  await t.test('exit codes, --yes and --json', async () => {
    const [allowed, crashed] = await Promise.all([task('buy', '--yes', '--json'), task('crash')]);
    const events = allowed.stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.equal(events.find(({ type }) => type === 'answer').optionId, 'allow');
    assert.deepEqual([allowed.code, crashed.code, unknown.code], [0, 1, 2]);
    assert.match(crashed.stderr, /Out of memory/);
  });

  await t.test('Ctrl-C stops the task, and so does killing the command', async () => {
    const end = async (signal) => {
      const child = spawn(process.execPath, [CLI, 'task', 'run', '--agent', 'mine', 'wait'], { env: shell });
      await once(child.stdout, 'data');
      child.kill(signal);
      return (await once(child, 'exit'))[0];
    };
    assert.deepEqual(await Promise.all([end('SIGINT'), end('SIGKILL')]), [130, null]);
    await until(() => agent.running().length === 0);
    assert.equal(panel.heard('chats/ended').filter(({ reason }) => reason === 'stopped').length, 2);
  });

  await t.test("a shell's key reaches no later chat", async () => {
    const chat = panel.chat(agent);
    await chat.run('hello');
    assert.equal(agent.records('session').at(-1).env.ONE_KEY, undefined);
    await chat.request('chats/delete');
  });

  await t.test('an agent behind ssh reaches the tools through its own connection', needsLinux, async (t) => {
    const ssh = await startSshd(t, box, 'true');
    const remote = agent.command.map(shellQuote).join(' ');
    await tabduct(['agent', 'add', 'far', '--folder', '/srv/work', '--', 'ssh', ...ssh('user'), 'desktop', remote]);
    const chat = panel.chat({ name: 'far' });
    const uploads = [{ name: 'a.pdf', mimeType: 'application/pdf', data: '/wA=' }];
    await chat.run('buy', { uploads, settings: { autoApprove: true } });
    assert.equal(panel.browser.calls.at(-1).agent.id, `chat:${chat.id}`);
    const { server, cwd, env } = agent.records('session').at(-1);
    assert.ok(env.SSH_CONNECTION);
    assert.equal(cwd, '/srv/work');
    assert.notEqual(new URL(server.url).port, String(box.port));
    assert.equal(
      agent
        .records('prompt')
        .at(-1)
        .prompt.find(({ type }) => type === 'resource').resource.blob,
      '/wA=',
    );
    await chat.request('chats/delete');
    await until(() => agent.running().length === 0);
  });
});

test('agents are installed from a registry', needsPosix, async (t) => {
  const box = await sandbox(t);
  const program = '#!/bin/sh\necho "ran $*"\n';
  put(join(box.dir, 'package', 'bin', 'agent'), program, 0o755);
  put(
    join(box.dir, 'package', 'package.json'),
    JSON.stringify({ name: '@acme/agent', version: '1.0.0', bin: { 'acme-acp': 'bin/agent' } }),
  );
  const files = {
    '/a.zip': zipSync({ 'bin/agent': Buffer.from(program) }),
    '/a.tgz': await create({ cwd: box.dir, gzip: true }, ['package']).concat(),
    '/raw': Buffer.from(program),
    '/escape.zip': zipSync({ '../../escaped': Buffer.from(program) }),
  };
  const bzipped = spawnSync('bzip2', { input: gunzipSync(files['/a.tgz']) }).stdout;
  files['/a.tar.bz2'] = bzipped;
  const server = createServer(({ url }, response) => response.writeHead(files[url] ? 200 : 404).end(files[url]));
  const origin = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  t.after(() => server.close());
  const registry = `${origin}/registry.json`;
  const binary = (path, cmd, sha256) => ({
    binary: { [platformKey()]: { archive: origin + path, cmd, sha256, args: ['acp'] } },
  });
  const offer = (id, distribution) => {
    files['/registry.json'] = JSON.stringify({
      version: '1.0.0',
      agents: [{ id, name: 'Acme', version: '1.0.0', distribution }],
    });
  };
  const start = async (name) => {
    const [file, ...args] = new AddedAgents(box.home).list().find((agent) => agent.name === name).command;
    return (await run(file, args)).stdout;
  };
  t.mock.method(process.stderr, 'write', () => true);

  const sha256 = createHash('sha256').update(files['/a.zip']).digest('hex');
  for (const good of [
    binary('/a.zip', './bin/agent', sha256),
    binary('/a.tgz', 'package/bin/agent'),
    binary('/raw', './agent'),
    ...(bzipped ? [binary('/a.tar.bz2', 'package/bin/agent')] : []),
  ]) {
    offer('antigravity-acp', good);
    await install(box.home, 'antigravity', registry);
    assert.equal(await start('antigravity'), 'ran acp\n');
  }
  for (const [bad, error] of [
    [binary('/raw', './agent', sha256), /checksum/],
    [binary('/escape.zip', './agent'), /outside its folder/],
    [binary('/raw', '../../../tokens.json'), /outside its folder/],
    [binary('/a.zip', './other'), /does not hold/],
    [binary('/gone.zip', './agent'), /HTTP 404/],
    [{ binary: {} }, /has no build for/],
  ]) {
    offer('antigravity-acp', bad);
    await assert.rejects(install(box.home, 'antigravity', registry), error);
  }
  await assert.rejects(install(box.home, 'other', registry), /has no agent "other"/);
  assert.equal(await start('antigravity'), 'ran acp\n');
  assert.equal(readdirSync(join(box.home, 'agents', 'antigravity')).length, 1);

  offer('acme', { npx: { package: `${origin}/a.tgz`, args: ['--acp'] } });
  const env = { ...box.env, PATH: process.env.PATH, npm_config_registry: origin };
  const installed = await run(process.execPath, [CLI, 'agent', 'install', 'acme', '--registry', registry], { env });
  assert.equal(installed.code, 0, installed.stderr);
  assert.equal(await start('acme'), 'ran --acp\n');
  assert.match((await box.tabduct('agent', 'list')).stdout, /^acme +Acme +.*acme-acp --acp$/m);
  assert.equal((await box.tabduct('agent', 'remove', 'acme')).code, 0);
  assert.equal(existsSync(join(box.home, 'agents', 'acme')), false);
  assert.doesNotMatch(readFileSync(join(box.home, 'agents.json'), 'utf8'), /acme/);
});
