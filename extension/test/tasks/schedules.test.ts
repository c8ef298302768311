import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { afterEach, before, test } from 'node:test';
import { ScriptedAgent } from '../../../hosts/node/test/chat/scripted.ts';
import { openPanel, openView } from '../chat/panel.ts';
import { answering, assertRefused } from '../consent/helpers.ts';
import { until, useRig } from '../rig/index.ts';
import { assertAccessible, becomes, choose, notificationsOf, shows } from '../ui/helpers.ts';

const HOUR = 3_600_000;
const rig = useRig({ settings: { groupTabs: false } });
let agent = null;
before(async () => {
  agent = await ScriptedAgent.add(rig.home, 'robot');
});
afterEach(async () => {
  for (const { id } of await schedules()) await change({ type: 'remove', id });
});

const schedules = async () => (await rig.view()).schedules;
const change = (wanted) => rig.command({ type: 'schedule', change: wanted });
const alarm = () => rig.worker.evaluate("chrome.alarms.get('schedule').then((found) => found ?? null)");
const lastRun = () => until(async () => (await schedules())[0].last, { what: 'the run to end' });
const shares = async () => (await rig.view()).consent.shares;
const site = (host = 'a.test') => `${host}:${rig.site.port}`;
const open = (url, more) => ({ call: 'open_tab', args: { url, ...more } });
const click = (selector) => ({ call: 'click', args: { selector } });

/** Runs in the worker, which reads its store only as it starts. So to the next one, that time has passed. */
function ageStoredSchedule(ms) {
  return new Promise((resolve) => {
    indexedDB.open('keyval-store').onsuccess = ({ target: { result: database } }) => {
      const store = database.transaction('keyval', 'readwrite').objectStore('keyval');
      store.transaction.oncomplete = () => resolve(true);
      store.get('schedules').onsuccess = ({ target: { result: record } }) => {
        record.value[0].when.at -= ms;
        record.value[0].handledUntil -= ms;
        store.put(record, 'schedules');
      };
    };
  });
}

async function save(plan) {
  const usual = { name: 'Report', prompt: 'report', agent: 'robot', sites: [site()], level: 'act' };
  await change({ type: 'save', plan: { ...usual, when: { kind: 'interval', minutes: 60 }, ...plan } });
  return (await schedules()).at(-1);
}

test('a schedule that came due while the browser was closed runs after the restart, and only on its sites', async () => {
  assert.equal(await alarm(), null);
  const [reached, posts] = [[], []];
  const record = (request, response) => response.end(String(reached.push(request.url)));
  rig.site.route('/outside', record);
  rig.site.route('/paid', record);
  rig.site.route('/hook', async (request, response) => response.end(String(posts.push(await json(request)))));
  const outside = rig.site.url('/outside', 'b.test');
  const page = rig.site.page(`<h1>Sales: 42</h1><a id=away href="${outside}">More</a>
    <button id=pay onclick="fetch('/paid')">Pay now</button><button id=sort>Sort</button>`);
  const refused = [
    open(outside),
    open(rig.site.url('/paid?action=delete&id=1')),
    { call: 'navigate', args: { url: outside } },
    click('#away'),
    click('#pay'),
  ];
  const asking = [
    { call: 'request_access', args: { reason: 'Please' } },
    { call: 'handoff', args: { reason: 'Please' } },
  ];
  const read = [{ call: 'get_page_content' }, { say: '$result' }];
  agent.script({ report: [open(page, { active: true }), click('#sort'), ...refused, ...asking, ...read] });
  await rig.change({ type: 'preset', preset: 'full_access' });
  const when = { kind: 'once', at: Date.now() + HOUR };
  await save({ when, webhook: `http://127.0.0.1:${rig.site.port}/hook` });
  assert.equal((await alarm()).scheduledTime, when.at);
  await rig.worker.evaluate(ageStoredSchedule, 2 * HOUR);
  await rig.restart();

  const { outcome, chatId, refusals } = await lastRun();
  assert.equal(outcome, 'done');
  const codes = agent.records('result').map(({ text }) => /^[A-Z_]{5,}/.exec(text)?.[0] ?? 'ok');
  assert.deepEqual(codes, ['ok', 'ok', ...Array(7).fill('NOT_ALLOWED'), 'ok']);
  assert.deepEqual(reached, []);
  await until(() => posts.length > 0, { what: 'the webhook' });
  assert.deepEqual([posts.length, posts[0].schedule, posts[0].chatId], [1, 'Report', chatId]);
  assert.match(posts[0].answer, /Sales: 42/);
  assert.deepEqual([refusals, posts[0].refusals], [7, 7]);
  const { result } = await rig.command({ type: 'chat', name: 'chats/list', params: {} });
  assert.deepEqual([result.chats[0].info.id, result.chats[0].info.title], [chatId, 'Report']);
  assert.ok((await notificationsOf(rig)).some((key) => key.includes(chatId)));
  assert.deepEqual([await shares(), await alarm()], [[], null]);
  await becomes(() => rig.worker.evaluate(async (url) => (await chrome.tabs.query({ url })).length, page), 0);
});

test('a run sees no shared tab, and Revoke all ends it and switches its schedule off', async () => {
  await rig.openShared('<title>Mine</title>');
  await rig.change({ type: 'share_everything' });
  agent.script({ report: [{ call: 'list_tabs' }, { hang: true }] });
  const { id } = await save({ when: { kind: 'once', at: Date.now() + 200 } });
  const { text } = await until(() => agent.records('result').find(({ tool }) => tool === 'list_tabs'));
  assert.doesNotMatch(text, /Mine/);
  await rig.change({ type: 'revoke_all' });
  const { outcome, chatId } = await lastRun();
  assert.deepEqual([outcome, (await schedules()).find((each) => each.id === id).enabled], ['stopped', false]);
  const endOf = async () =>
    (await rig.command({ type: 'chat', name: 'chats/open', params: { chatId } })).result.info.lastEnd;
  await becomes(endOf, 'stopped');
});

for (const type of ['restart_hub', 'stop']) {
  test(`a run that ${type} cuts off loses its grant and its agent, is reported, and is not repeated`, async () => {
    agent.script({ [type]: [{ hang: true }] });
    const prompts = () => agent.records('prompt').filter(({ message }) => message.startsWith(type));
    const { id } = await save({ prompt: type });
    await change({ type: 'run', id });
    const { pid } = await until(() => prompts()[0], { what: 'the run to start' });
    assert.equal((await shares()).length, 1);
    await rig.command({ type });
    await until(() => !agent.running().includes(pid), { what: 'the agent to end' });
    await rig.command({ type: 'start' });
    assert.equal((await lastRun()).outcome, 'interrupted');
    await until(async () => (await rig.view()).status.state === 'connected');
    assert.deepEqual([await shares(), (await schedules())[0].running, prompts().length], [[], undefined, 1]);
  });
}

test('a run that cannot start, and a webhook that redirects, are reported and leave no grant', async () => {
  rig.site.route('/moved', (_request, response) => response.writeHead(307, { location: '/hook' }).end());
  const { id } = await save({ agent: 'gone', webhook: `http://127.0.0.1:${rig.site.port}/moved` });
  await change({ type: 'run', id });
  const last = await until(async () => (await lastRun()).webhookProblem && lastRun());
  assert.equal(last.outcome, 'failed');
  assert.match(last.problem, /gone/);
  assert.match(last.webhookProblem, /307/);
  assert.deepEqual(await shares(), []);
});

test('a proposal becomes a schedule only on Approve, and just as its card showed it', async () => {
  const proposal = { name: 'News', text: 'Read the news', sites: [site()], cron: '0 9 * * 1-5', runner: 'robot' };
  assertRefused(await rig.call('propose_schedule', { ...proposal, everyMinutes: 5 }), 'INVALID_ARGUMENT');
  assertRefused(await rig.call('propose_schedule', { ...proposal, level: 'full' }), 'INVALID_ARGUMENT');
  assertRefused(await answering(rig, rig.call('propose_schedule', proposal), { approved: false }), 'APPROVAL_DENIED');
  assert.deepEqual(await schedules(), []);
  const { card } = await answering(rig, rig.call('propose_schedule', proposal));
  const [saved] = await schedules();
  assert.deepEqual({ ...saved, ...card.question.plan }, saved);
  assert.deepEqual([saved.level, saved.sites, await shares()], ['read', [`http://${site()}`], []]);
});

test('the panel makes a schedule, runs it, and deletes it', async () => {
  agent.script({ 'Check the price': [{ say: 'It is 5.' }] });
  const tab = await rig.open('<title>Shop</title>');
  const panel = await openPanel(rig);
  await openView(panel, 'Schedules');
  await panel.press('New schedule');
  await panel.fill('Name', 'Price');
  await panel.fill('Task', 'Check the price');
  await choose(panel, 'Agent', 'robot');
  await choose(panel, 'Repeat', 'Cron');
  await panel.fill('Cron pattern', 'often');
  await shows(panel, 'a program on your computer');
  await panel.press('Approve and save');
  await shows(panel, 'A cron pattern has five fields');
  await assertAccessible(panel);
  await choose(panel, 'Repeat', 'Weekdays');
  await panel.press('Approve and save');
  await shows(panel, /Weekdays at 9:00/);
  const [{ sites, level, when }] = await schedules();
  assert.deepEqual([sites, level, when.pattern], [[new URL(tab.url).origin], 'read', '0 9 * * 1-5']);
  await panel.press('Run now');
  await shows(panel, 'The run finished.');
  await assertAccessible(panel);
  await panel.press('Edit Price');
  await panel.press('Delete');
  await panel.press('Delete for good');
  await becomes(schedules, []);
});
