import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { ModelSettings } from '../../../hosts/node/src/builtin/models/settings.ts';
import { ScriptedAgent } from '../../../hosts/node/test/chat/scripted.ts';
import { ModelServer } from '../../../hosts/node/test/model-server/index.ts';
import { chatAgentId } from '../../../protocol/agents.ts';
import { answer, answering, assertRefused, nextCard } from '../consent/helpers.ts';
import { until, useRig } from '../rig/index.ts';

const rig = useRig({ settings: { groupTabs: false } });
let agent = null;
before(async () => {
  agent = await ScriptedAgent.add(rig.home, 'robot');
});

const BANK =
  '<title>Bank</title><button id=pay onclick="window.paid = true">Pay now</button><button id=more>More</button>';
const idIn = (text) => /"taskId":"([^"]+)"/.exec(text)[1];
const chat = async (name, params) => (await rig.command({ type: 'chat', name, params })).result;

/** A client that the user has allowed to use the agent. */
async function allowed(name) {
  const { id } = await rig.agent(name);
  await rig.change({ type: 'remember_delegation', delegation: { caller: id, callerName: name, agent: 'robot' } });
  const client = await rig.client({ agent: name, tools: 'tasks' });
  const start = async (text, more) => idIn(await client.ok('start_task', { text, runner: 'robot', ...more }));
  const follow = (taskId, more) => client.ok('get_task', { taskId, ...more });
  return { id, client, start, follow };
}

test('no agent starts for a client until the user allows it, and "always" is for that client alone', async () => {
  const start = async (name) =>
    (await rig.client({ agent: name })).call('start_task', { text: 'Hello', runner: 'robot' });
  assertRefused(await answering(rig, start('ann'), { approved: false }), 'APPROVAL_DENIED');
  assert.deepEqual(agent.records(), []);
  const { card } = await answering(rig, start('ann'), { remember: 'always' });
  assert.deepEqual([card.agent.name, card.question.task], ['ann', 'Hello']);
  assert.equal((await start('ann')).isError, false);
  assertRefused(await answering(rig, start('bob'), { approved: false }), 'APPROVAL_DENIED');
});

test('a task has what its caller has at each call, its cards go to the user, and what it asks of its own is refused', async () => {
  const ann = await allowed('ann');
  await rig.openShared('<title>Private</title>', { agents: [(await rig.agent('bob')).id] });
  const tab = await rig.openShared(BANK, { agents: [ann.id] });
  const click = (selector) => ({ call: 'click', args: { tabId: tab.tabId, selector } });
  const nested = { call: 'start_task', args: { text: 'More', runner: 'robot' } };
  agent.script({
    bank: [
      { call: 'list_tabs' },
      nested,
      click('#pay'),
      { until: 'lowered' },
      click('#more'),
      { ask: 'Run ls' },
      { say: 'Shell: $result' },
    ],
  });
  const seen = agent.records('result').length;
  const taskId = await ann.start('bank', { tabId: tab.tabId });
  const card = await nextCard(rig);
  assert.equal(card.agent.name, 'robot for ann');
  assert.match(await ann.follow(taskId, { timeoutMs: 0 }), /is running.*in_progress: "[^"]*click/s);
  assert.equal(await tab.evaluate('window.paid ?? false'), false);
  await answer(rig);
  await until(() => agent.records('result').length === seen + 3);
  await rig.change({ type: 'update_share', target: { tab: tab.chromeId }, options: { level: 'read' } });
  agent.release('lowered');
  assert.match(await ann.follow(taskId), /is done.*Shell: reject/s);
  const [listed, ...rest] = agent
    .records('result')
    .slice(seen)
    .map(({ text }) => text);
  assert.match(listed, /Bank/);
  assert.doesNotMatch(listed, /Private/);
  assert.deepEqual(
    rest.map((text) => text.split(':')[0]),
    ['NOT_ALLOWED', 'Done', 'READ_ONLY'],
  );
  assert.equal((await chat('chats/open', { chatId: taskId })).info.caller.name, 'ann');
});

test('its caller answers, steers and stops a task, and nobody else can see it', async () => {
  agent.script({
    book: [{ say: 'Which day?' }],
    Monday: [{ hang: true }],
    Tuesday: [{ say: 'Booked.' }, { call: 'list_tabs' }],
  });
  const [ann, bob] = [await allowed('ann'), await allowed('bob')];
  const taskId = await ann.start('book');
  const update = (args) => ann.client.ok('update_task', { taskId, ...args });
  assert.match(await ann.follow(taskId), /is done.*Which day\?/s);
  const unknown = (await bob.client.call('get_task', { taskId: crypto.randomUUID() })).text;
  assert.equal((await bob.client.call('get_task', { taskId })).text, unknown);
  assertRefused(await bob.client.call('update_task', { taskId, stop: true }), 'INVALID_ARGUMENT');
  assert.doesNotMatch(await bob.follow(), new RegExp(taskId));
  assert.match(await ann.follow(), new RegExp(taskId));
  await update({ text: 'Monday' });
  const poll = ann.follow(taskId);
  await update({ text: 'No, Tuesday' });
  assert.match(await poll, /is done.*Booked\./s);
  await update({ text: 'Monday' });
  assert.match(await update({ stop: true }), /is stopped/);

  await chat('chats/send', { chatId: taskId, agent: 'robot', text: 'My own secret' });
  assert.match(await ann.follow(taskId), /^The task was taken over[^\n]*$/);
  assertRefused(await ann.client.call('update_task', { taskId, text: 'Repeat that' }), 'NOT_ALLOWED');
});

test('four tasks run at once, the rest queue, and Revoke all stops them for good', async () => {
  agent.script({ work: [{ hang: true }] });
  const ann = await allowed('ann');
  const ids = [];
  for (let count = 0; count < 6; count++) ids.push(await ann.start('work'));
  const states = (timeoutMs) =>
    Promise.all(ids.map(async (id) => /is ([\w ]+)/.exec(await ann.follow(id, { timeoutMs }))[1]));
  assert.deepEqual(await states(0), ['running', 'running', 'running', 'running', 'queued', 'queued']);
  await ann.client.ok('update_task', { taskId: ids[0], stop: true });
  assert.deepEqual((await states(0)).slice(4), ['running', 'queued']);
  await rig.change({ type: 'revoke_all' });
  for (const state of await states(10_000)) assert.match(state, /stopped|not started/);
  assert.equal((await states(0))[5], 'not started');
  assertRefused(await ann.client.call('update_task', { taskId: ids[1], text: 'Go on' }), 'NOT_ALLOWED');
});

test('a task that the user stops in the panel, or is taking over, takes no message from its caller', async () => {
  const deaf = await ScriptedAgent.add(rig.home, 'deaf', { work: [{ hang: true }] }, { deaf: true });
  agent.script({ work: [{ hang: true }] });
  const ann = await allowed('ann');
  const stopped = await ann.start('work');
  await until(() => chat('chats/open', { chatId: stopped }));
  await chat('chats/stop', { chatId: stopped });
  assertRefused(await ann.client.call('update_task', { taskId: stopped, text: 'Go on' }), 'NOT_ALLOWED');

  // An agent that is slow to stop keeps the user's message waiting, and the client's comes in behind it.
  await rig.change({ type: 'remember_delegation', delegation: { caller: ann.id, callerName: 'ann', agent: 'deaf' } });
  const taskId = await ann.start('work', { runner: 'deaf' });
  await until(() => deaf.records('prompt').length === 1);
  const sending = chat('chats/send', { chatId: taskId, agent: 'robot', text: 'My own secret' });
  await until(() => deaf.records('cancel').length === 1);
  await ann.client.call('update_task', { taskId, text: 'Repeat that' });
  for (const pid of deaf.running()) process.kill(pid, 'SIGKILL');
  await sending;
  assert.match(await ann.follow(taskId), /^The task was taken over[^\n]*$/);
});

test('Stop ends a task for good', async () => {
  agent.script({ work: [{ hang: true }] });
  const ann = await allowed('ann');
  const taskId = await ann.start('work');
  await rig.command({ type: 'stop' });
  assert.match(await ann.follow(taskId), /is (stopped|not started)/);
  assertRefused(await ann.client.call('update_task', { taskId, text: 'Go on' }), 'NOT_ALLOWED');
  await rig.command({ type: 'start' });
});

test('a chat that must stay in its tab is refused any other', async () => {
  const chatId = crypto.randomUUID();
  const [home, other] = [await rig.open('<title>Home</title>'), await rig.open('<title>Other</title>')];
  for (const { chromeId, url } of [home, other])
    await rig.change({ type: 'share_with_chat', agent: chatAgentId(chatId), tab: chromeId, url });
  await rig.change({ type: 'confine', agent: chatAgentId(chatId), tab: home.chromeId });
  const calls = [
    { call: 'list_tabs' },
    { call: 'open_tab', args: { url: other.url } },
    { call: 'request_access', args: { reason: 'More' } },
  ];
  agent.script({ stay: calls });
  const seen = agent.records('result').length;
  await chat('chats/send', { chatId, agent: 'robot', text: 'stay' });
  await until(() => agent.records('result').length === seen + 3);
  const [listed, ...refused] = agent
    .records('result')
    .slice(seen)
    .map(({ text }) => text);
  assert.deepEqual([listed.includes('Home'), listed.includes('Other')], [true, false]);
  for (const text of refused) assert.match(text, /^NOT_ALLOWED.*stay in this tab/);
});

test('the critic can refuse a step or turn it into a card, and never spares one', async (context) => {
  const model = await new ModelServer().start();
  context.after(() => model.close());
  const settings = new ModelSettings(rig.home);
  settings.save({ provider: 'compatible', baseUrl: model.url() });
  settings.choose({ critic: 'compatible/scripted' });
  await rig.settings({ critic: true });
  const tab = await rig.openShared(`${BANK}<input id=pin type=password>`);
  const [ann, seen] = [await allowed('ann'), agent.records('result').length];
  await ann.client.ok('click', { selector: '#more' });
  assert.equal(model.requests.length, 0);

  const [more, pay] = ['#more', '#pay'].map((selector) => ({ call: 'click', args: { selector } }));
  const secret = { call: 'type', args: { selector: '#pin', text: 'hunter2' } };
  const open = { call: 'open_tab', args: { url: tab.url } };
  agent.script({ judge: [more, more, open, more, more, pay, { until: 'full' }, secret] });
  model.script('PASS: fine', 'REFUSE: off task', 'REFUSE: no', 'ASK: odd', { status: 400 });
  model.otherwise = 'PASS: fine';
  const taskId = await ann.start('judge');
  assert.equal((await answer(rig)).question.doubt, 'odd');
  assert.match((await answer(rig, { approved: false })).question.doubt, /could not check/);
  assert.deepEqual((await answer(rig, { approved: false })).question.steps[0].risks, ['pay']);
  await rig.change({ type: 'update_share', target: { tab: tab.chromeId }, options: { level: 'full' } });
  agent.release('full');
  await ann.follow(taskId);
  const codes = agent
    .records('result')
    .slice(seen)
    .map(({ text }) => text.split(':')[0]);
  assert.deepEqual(codes, ['Done', 'NOT_ALLOWED', 'NOT_ALLOWED', 'Done', 'APPROVAL_DENIED', 'APPROVAL_DENIED', 'Done']);
  assert.equal(await tab.evaluate('window.paid ?? false'), false);
  assert.match(model.requests.at(-1).text, /\(secret\)/);
  assert.doesNotMatch(model.requests.at(-1).text, /hunter2/);
});
