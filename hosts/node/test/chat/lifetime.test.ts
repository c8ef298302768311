import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { stopHub } from '../../src/state/hub-client.ts';
import { until } from '../../src/trial/until.ts';
import { freshSetting } from '../hub/setting.ts';
import { needsPosix } from '../setup/sandbox.ts';
import { FakePanel } from './panel.ts';
import { isRunning, ScriptedAgent } from './scripted.ts';

const work = [{ child: 'plain' }, { child: 'detached' }, { say: 'Working' }, { hang: true }];

function childrenOf(parent) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .flatMap(([pid, ppid]) => (ppid === parent ? [pid] : []));
}

/** Resolves once the agent has started its children and spoken, with the ids of all the processes that the chat took. */
async function startWork(panel, agent, hubPid) {
  const chat = panel.chat(agent);
  await chat.send('work');
  await chat.next('text');
  const [chatPid] = childrenOf(hubPid);
  const all = [chatPid, ...childrenOf(chatPid), ...agent.running()];
  assert.equal(agent.running().length, 3);
  return { chat, chatPid, gone: () => until(() => !all.some(isRunning), { what: 'every process to end' }) };
}

test('whatever ends, no process is left and nothing shown is lost', needsPosix, async (t) => {
  const setting = await freshSetting(t);
  let { pid } = await setting.startHub();
  // It outlives the end of its input, a cancel and SIGTERM.
  const deaf = await ScriptedAgent.add(setting.home, 'deaf', { work }, { deaf: true });
  const agent = await ScriptedAgent.add(setting.home, 'plain', { work });
  let panel = await FakePanel.open(setting);
  const restart = async () => {
    ({ pid } = await setting.startHub());
    panel = await FakePanel.open(setting);
  };
  const reopened = async (chat) => {
    const { info, events } = await panel.request('chats/open', { chatId: chat.id });
    assert.deepEqual(events.slice(0, 2), chat.events().slice(0, 2));
    assert.deepEqual(
      events.map(({ seq, type }) => `${seq} ${type}`),
      ['1 message', '2 text', '3 end'],
    );
    assert.deepEqual([info.state, info.lastEnd, info.updated], ['idle', 'crashed', events.at(-1).time]);
  };

  await t.test('the chat process starts only when it is asked for', () => assert.deepEqual(childrenOf(pid), []));

  await t.test('the chat process is killed in mid-write', async () => {
    const { chat, chatPid, gone } = await startWork(panel, deaf, pid);
    process.kill(chatPid, 'SIGKILL');
    await gone();
    await until(() => panel.heard('chat/lost').length === 1);
    const log = join(setting.home, 'chats', chat.id, 'log.jsonl');
    appendFileSync(log, '{"seq":3,"type":"text","text":"caf');
    await reopened(chat);
    assert.ok(
      readFileSync(log, 'utf8')
        .trimEnd()
        .split('\n')
        .every((line) => JSON.parse(line)),
    );
  });

  await t.test('the log cannot be written', async () => {
    const talker = await ScriptedAgent.add(setting.home, 'talker', {
      talk: [{ until: 'go' }, { say: 'Unsaved' }, { hang: true }],
    });
    const chat = panel.chat(talker);
    await chat.send('talk');
    await until(() => talker.records('prompt').length === 1);
    const log = join(setting.home, 'chats', chat.id, 'log.jsonl');
    rmSync(log);
    mkdirSync(log);
    talker.release('go');
    assert.match((await until(() => panel.heard('chats/ended')[0])).answer, /could not be saved/);
    assert.deepEqual(chat.events('text'), []);
    await chat.request('chats/delete');
  });

  await t.test('the hub is killed', async () => {
    const { chat, gone } = await startWork(panel, agent, pid);
    process.kill(pid, 'SIGKILL');
    await gone();
    await restart();
    await reopened(chat);
  });

  await t.test('the hub is stopped', async () => {
    const { chat, chatPid } = await startWork(panel, agent, pid);
    await stopHub(setting.home);
    assert.deepEqual([isRunning(chatPid), agent.running()], [false, []]);
    await restart();
    await reopened(chat);
    await panel.chat(agent, chat.id).run('Continue');
    assert.match(agent.records('prompt').at(-1).text, /"user":"work".*"agent":"Working"/s);
  });
});
