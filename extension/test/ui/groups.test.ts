import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until, useRig } from '../rig/index.ts';
import { becomes, groupOf, notificationsOf, sharedTabs, shows } from './helpers.ts';

const rig = useRig();

async function openGrouped(html = '<title>Member</title>', options = {}) {
  const tab = await rig.openShared(html, options);
  await becomes(() => groupOf(tab), '⚡');
  return tab;
}

async function moveInto(member, tab) {
  const { groupId } = await member.info();
  await rig.worker.evaluate((tabIds, groupId) => chrome.tabs.group({ tabIds, groupId }), tab.chromeId, groupId);
}

function makeGroup(tab, title) {
  const make = async (tabIds, title) => chrome.tabGroups.update(await chrome.tabs.group({ tabIds }), { title });
  return rig.worker.evaluate(make, tab.chromeId, title);
}

/** Once a newly shared tab is grouped, whatever happened before has been looked at. */
const settled = () => openGrouped('<title>Marker</title>', { active: false });

test('a shared tab joins the ⚡ group of its own window without coming to the front, and leaves when unshared', async () => {
  const front = await rig.open('<title>Front</title>');
  const { id: windowId } = await rig.worker.evaluate('chrome.windows.create({ focused: false })');
  const here = await openGrouped('<p>Here', { active: false, windowId: (await front.info()).windowId });
  const there = await openGrouped('<p>There', { active: false, windowId });
  assert.deepEqual([(await front.info()).active, (await there.info()).windowId], [true, windowId]);
  await rig.change({ type: 'unshare', target: { tab: here.chromeId } });
  await becomes(() => groupOf(here), null);
  await rig.settings({ groupTabs: false });
  await becomes(() => groupOf(there), null);
  await rig.settings({ groupTabs: true });
  await becomes(() => groupOf(there), '⚡');
});

test("a tab in the user's own group, a pinned tab and a renamed group stay as they are, and stay shared", async () => {
  const [own, pinned] = [await rig.open('<p>Own'), await openGrouped()];
  await makeGroup(own, '⚡ Urgent');
  await own.grant();
  await rig.worker.evaluate((id) => chrome.tabs.update(id, { pinned: true }), pinned.chromeId);
  const renamed = await settled();
  await rig.worker.evaluate((id) => chrome.tabGroups.update(id, { title: 'Mine' }), (await renamed.info()).groupId);
  await settled();
  assert.deepEqual(
    [await groupOf(own), (await pinned.info()).pinned, await groupOf(renamed)],
    ['⚡ Urgent', true, 'Mine'],
  );
  assert.equal((await sharedTabs(rig)).length, 4);
});

test('a tab that is pinned while the strip is being read stays shared', async () => {
  const tab = await openGrouped();
  await rig.worker.evaluate((id) => {
    const { query } = chrome.tabGroups;
    chrome.tabGroups.query = async (filter) => {
      chrome.tabGroups.query = query;
      await chrome.tabs.update(id, { pinned: true });
      return chrome.tabGroups.query(filter);
    };
  }, tab.chromeId);
  const marker = await settled();
  assert.deepEqual([(await tab.info()).pinned, await sharedTabs(rig)], [true, [tab.chromeId, marker.chromeId]]);
});

test('the tab in hand is shared when it enters the group, and unshared when it leaves', async () => {
  const tab = await rig.open('<title>Dragged</title>');
  const member = await openGrouped('<p>Member', { active: false });
  await tab.activate();
  await moveInto(member, tab);
  await becomes(() => sharedTabs(rig), [member.chromeId, tab.chromeId]);
  await rig.worker.evaluate((id) => chrome.tabs.ungroup(id), tab.chromeId);
  await becomes(() => sharedTabs(rig), [member.chromeId]);
});

test('a tab that Chrome opens in the group is put out of it, and is neither shared nor offered', async () => {
  const member = await openGrouped(`<a href="${rig.site.page('<title>Linked</title>')}" target=_blank>Link</a>`);
  await member.withSession((session) =>
    session.send('Runtime.evaluate', { expression: 'document.links[0].click()', userGesture: true }),
  );
  const linked = await until(() => rig.worker.evaluate(async () => (await chrome.tabs.query({ title: 'Linked' }))[0]));
  const copy = await rig.worker.evaluate((id) => chrome.tabs.duplicate(id), member.chromeId);
  for (const { id } of [linked, copy]) await becomes(() => groupOf(rig.tab(id)), null);
  assert.deepEqual([await sharedTabs(rig), (await rig.view()).offers], [[member.chromeId], []]);
});

test('a background tab that enters the group is only offered, and one click shares it', async () => {
  const tab = await rig.open('<title>Doubtful</title>');
  const member = await openGrouped();
  await moveInto(member, tab);
  await becomes(() => notificationsOf(rig), [`offer:${tab.chromeId}`]);
  await becomes(() => groupOf(tab), null);
  assert.deepEqual(await sharedTabs(rig), [member.chromeId]);
  const popup = await rig.popup();
  await shows(popup, '“Doubtful” was moved into a ⚡ group.');
  await popup.press('Share Doubtful');
  await becomes(() => groupOf(tab), '⚡');
  await becomes(() => notificationsOf(rig), []);
  await popup.close();
});

test("an agent's tabs sit in a group of its name, in the background", async () => {
  const front = await rig.open('<title>Front</title>');
  await rig.change({ type: 'share_everything' });
  for (const agent of ['reader', 'writer', 'reader']) {
    await (await rig.client({ agent })).ok('open_tab', { url: rig.site.page('<p>Own') });
  }
  const { owned } = (await rig.view()).consent;
  await becomes(
    () => Promise.all(owned.map(({ tab }) => groupOf(rig.tab(tab)))),
    ['⚡ reader', '⚡ writer', '⚡ reader'],
  );
  assert.equal((await rig.worker.evaluate('chrome.tabGroups.query({})')).length, 2);
  assert.deepEqual([await groupOf(front), (await front.info()).active], [null, true]);
});

test('a reload of the extension keeps a share and its group', async () => {
  const tab = await openGrouped();
  await rig.reloadExtension();
  const marker = await settled();
  await becomes(async () => (await tab.info()).groupId, (await marker.info()).groupId);
  assert.deepEqual(await sharedTabs(rig), [tab.chromeId, marker.chromeId]);
});

test('a group that comes back with a restored session is dissolved, and shares nothing', async () => {
  const own = await rig.open('<title>Own</title>');
  await makeGroup(own, 'Mine');
  await openGrouped('<title>Restored</title>');
  await rig.quit();
  await rig.launch({ ...rig.launchOptions, flags: ['--restore-last-session'] });
  const restored = (title) =>
    until(() => rig.worker.evaluate(async (title) => (await chrome.tabs.query({ title }))[0]?.id, title));
  await becomes(async () => groupOf(rig.tab(await restored('Own'))), 'Mine');
  await becomes(async () => groupOf(rig.tab(await restored('Restored'))), null);
  assert.deepEqual([await sharedTabs(rig), (await rig.view()).offers], [[], []]);
});
