import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { Tokens } from '../../src/state/tokens.ts';
import { until } from '../../src/trial/until.ts';
import { CLI, needsPosix, sandbox } from '../setup/sandbox.ts';
import { FakePanel } from './panel.ts';
import { ScriptedAgent } from './scripted.ts';

const OPEN = { call: 'open_tab', args: { url: 'https://shop.example/' } };

test('delegated tasks', needsPosix, async (t) => {
  const box = await sandbox(t);
  const panel = new FakePanel(await box.browser());
  const tokens = new Tokens(box.home);
  const agent = await ScriptedAgent.add(box.home, 'robot', { work: [{ hang: true }], open: [OPEN] });
  const start = async (client, text = 'work') => {
    const { id, name } = await tokens.ensure(client);
    return (await panel.request('tasks/start', { caller: { id, name }, agent: 'robot', text })).taskId;
  };
  const endOf = (id) => until(() => panel.heard('chats/ended').find(({ info }) => info.id === id), { what: 'its end' });
  const shell = async () => {
    const child = spawn(process.execPath, [CLI, 'task', 'run', '--agent', 'robot', 'Hello'], { env: box.env });
    const exit = once(child, 'exit').then(([code]) => code);
    assert.match(String(await once(child.stderr, 'data')), /Queued/);
    return { child, exit };
  };
  const ids = [];
  for (const client of ['ann', 'bob', 'cy', 'cy']) ids.push(await start(client));
  await until(() => agent.records('prompt').length === 4);

  await t.test('a shell queues behind four tasks, and Ctrl-C takes it out of the queue', async () => {
    const [impatient, patient] = await Promise.all([shell(), shell()]);
    impatient.child.kill('SIGINT');
    assert.deepEqual([await impatient.exit, agent.records('start').length], [130, 4]);
    await panel.request('chats/stop', { chatId: ids[3] });
    assert.deepEqual([await patient.exit, agent.records('start').length], [0, 5]);
  });

  await t.test('a task ends when the token that started it is revoked or replaced', async () => {
    await tokens.revoke('ann');
    await tokens.rotate('bob');
    for (const id of ids.slice(0, 2)) assert.equal((await endOf(id)).reason, 'stopped');
    assert.equal((await panel.request('chats/open', { chatId: ids[2] })).info.state, 'running');
  });

  await t.test('with two browsers, a task, a run and a chat open tabs in the one that started them', async () => {
    const other = await box.browser('bb');
    await endOf(await start('cy', 'open'));
    await panel.chat(agent).run('open', { schedule: { id: 's', name: 'Daily' } });
    await new FakePanel(other).chat(agent).run('open');
    assert.deepEqual([panel.browser.calls.length, other.calls.length], [2, 1]);
  });
});
