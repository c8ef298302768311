import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { hubStatus } from '../../../hosts/node/src/state/hub-client.ts';
import { until, useRig } from '../rig/index.ts';

// The tests follow three profiles, in order.
const rig = useRig({ reset: false });
const stateOf = async (browser) => (await browser.view()).status.state;
const reaches = (browser, state) => until(async () => (await stateOf(browser)) === state);
const instances = async () => (await hubStatus(rig.home)).instances;

test('after one Start, a second profile joins by itself, and a copy of it takes an id of its own', async () => {
  const second = await rig.addBrowser({ start: false });
  await reaches(second, 'connected');
  const before = await instances();
  await second.quit();
  const copy = join(rig.dir, 'copy');
  cpSync(second.userDataDir, copy, { recursive: true, filter: (path) => !basename(path).startsWith('Singleton') });
  await second.restart();
  await reaches(await rig.addBrowser({ start: false, userDataDir: copy }), 'connected');
  const after = await instances();
  assert.deepEqual(after.slice(0, 2), before);
  assert.equal(new Set(after.map(({ instanceId }) => instanceId)).size, 3);
  assert.equal(new Set(after.map(({ label }) => label)).size, 3);
});

test('a label reaches agents', async () => {
  for (const [index, label] of ['Home', 'Work', ' Side\nproject '].entries()) {
    await rig.browsers[index].command({ type: 'set_label', label });
  }
  assert.match(await rig.ok('list_instances'), /"Home".*\n.*"Side project".*\n.*"Work"/);
});

test('five clients in three profiles each reach their own tab', async () => {
  const seats = [];
  for (const [index, era] of ['modern', 'legacy', 'modern', 'legacy', 'legacy'].entries()) {
    const tab = await rig.browsers[index % 3].openShared('<button onclick="this.textContent++">0</button>');
    seats.push({ tab, client: await rig.client({ era, name: `client ${index}` }), clicks: index + 2 });
  }
  const listed = await rig.ok('list_tabs');
  for (const { tab } of seats) assert.ok(listed.includes(`${tab.tabId} `), listed);
  assert.equal((await rig.call('click', { selector: 'button' })).code, 'AMBIGUOUS_TAB');
  await Promise.all(
    seats.map(async ({ tab, client, clicks }) => {
      await client.ok('click', { tabId: tab.tabId, selector: 'button' });
      for (let click = 1; click < clicks; click++) await client.ok('click', { selector: 'button' });
    }),
  );
  for (const { tab, clicks } of seats) assert.equal(await tab.evaluate('document.body.innerText'), String(clicks));
});

test("one browser sees, unshares and revokes the others' shares", async () => {
  const { browsers } = await rig.command({ type: 'other_browsers' });
  assert.deepEqual(
    browsers.map(({ label, shares }) => [label, shares.tabs.length]),
    [
      ['Side project', 1],
      ['Work', 2],
    ],
  );
  const { instanceId, shares } = browsers[1];
  const [gone, kept] = shares.tabs.map(({ tabId }) => `${tabId} `);
  await rig.command({ type: 'control_other', instanceId, control: { action: 'unshare', tabId: gone.trim() } });
  const listed = await rig.ok('list_tabs');
  assert.deepEqual([listed.includes(gone), listed.includes(kept)], [false, true]);
  assert.deepEqual((await rig.command({ type: 'revoke_everywhere' })).unanswered, []);
  assert.match(await rig.ok('list_tabs'), /^No tab is shared/);
});

test('stopping one browser leaves the others', async () => {
  await rig.browsers[2].command({ type: 'stop' });
  await until(async () => (await instances()).length === 2);
  assert.doesNotMatch(await rig.ok('list_instances'), /Side project/);
});

test('after stop all, each browser stays stopped until its own Start', async () => {
  const [, second] = rig.browsers;
  await second.openShared('<p>Shared');
  assert.deepEqual((await rig.command({ type: 'stop_all' })).unanswered, []);
  await until(async () => (await instances()).length === 0);
  assert.equal((await rig.call('list_tabs')).code, 'NO_BROWSER');
  await rig.start();
  await second.reloadExtension();
  assert.equal(await stateOf(second), 'stopped');
  assert.equal(await second.worker.evaluate(() => chrome.alarms.get('link')), undefined);
  await second.start();
  assert.match(await rig.ok('list_instances'), /"Home".*\n.*"Work" \(shared tabs: 0\)/);
});
