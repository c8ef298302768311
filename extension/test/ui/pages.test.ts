import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_SETTINGS } from '../../src/consent/state.ts';
import { until, useRig } from '../rig/index.ts';
import { assertAccessible, badgeOf, becomes, choose, consentOf, shows, tabTo } from './helpers.ts';

const rig = useRig();
const settingsOf = async () => (await consentOf(rig)).settings;

async function open(screen, heading) {
  const page = await rig.extensionPage(`dist/ui/${screen}.html`);
  await shows(page, heading);
  return page;
}

async function add(page, field, text) {
  await page.fill(field, text);
  await page.key('Enter');
}

test('Settings opens from the popup, and copies an endpoint and token that work', async () => {
  await (await rig.popup()).press('Settings');
  const page = await rig.extension.findPage(({ url }) => url.endsWith('/settings.html'));
  // The system's clipboard belongs to whoever runs the tests.
  await page.evaluate(() => {
    window.copied = [];
    navigator.clipboard.writeText = async (text) => window.copied.push(text);
  });
  await page.press('Copy endpoint');
  await page.press('Copy token');
  await choose(page, 'Client', 'Codex');
  await page.press('Copy command');
  await page.press(/^Or paste/);
  await page.press('Copy configuration');
  const [endpoint, token, command, snippet] = await until(() => page.evaluate('copied.length === 4 && copied'));
  assert.deepEqual([endpoint, command], [rig.endpoint, 'tabduct connect codex']);
  assert.ok(snippet.startsWith('[mcp_servers.tabduct]') && snippet.includes(`Bearer ${token}`));
  await (await rig.client({ token })).ok('list_tabs');
});

test('every setting can be changed in Settings', async () => {
  await rig.settings({ originLevels: { 'http://localhost:3000': 'full', 'http://old.test': 'read' } });
  const page = await open('settings', 'Presets');
  const saved = (name, value) => becomes(async () => (await settingsOf())[name], value);
  const switches = {
    readOnly: 'Read-only',
    lock: 'Lock a shared tab to its site',
    shareAgentTabs: 'Share the tabs that agents open',
    groupTabs: 'Keep shared tabs in a ⚡ group',
    devtools: 'Allow DevTools',
    preferTrusted: 'Prefer trusted input',
    scriptsThroughDevtools: 'Run scripts through DevTools',
    wakeByDefault: 'New shares may come to the front',
    silent: 'Silent',
    showCursor: 'Show what the agent does',
  };
  for (const [name, label] of Object.entries(switches)) {
    await page.press(label);
    await saved(name, !DEFAULT_SETTINGS[name]);
  }
  await choose(page, 'Default level', 'Ask');
  await choose(page, 'End shares after', '2 h');
  await choose(page, 'Mode', 'Allow list');
  await shows(page, 'The list is empty, so every site is blocked.');
  await choose(page, 'Banking', 'Block');
  await saved('filter', { mode: 'allow', block: [], allow: [], categories: { banking: 'block' } });
  await page.press('Forget the level for http://old.test');
  await saved('originLevels', { 'http://localhost:3000': 'full' });
  await add(page, 'Words for publishing', 'Ship it');
  await until(() => page.has('Remove ship it'));
  await add(page, 'Words to ignore', 'send feedback');
  await saved('riskWords', { added: { publish: ['ship it'] }, ignored: ['send feedback'] });
  await add(page, 'Upload folders', '/srv/exports');
  await saved('uploadFolders', ['/srv/exports']);
  const settings = await settingsOf();
  assert.deepEqual([settings.defaultLevel, settings.expiryMinutes], ['ask', 120]);
  const unchanged = Object.keys(settings).filter((name) => isDeepStrictEqual(settings[name], DEFAULT_SETTINGS[name]));
  assert.deepEqual(unchanged.sort(), ['critic', 'recordTasks'], 'Only the side panel’s own switches are elsewhere.');
  await page.press('Built-in words');
  await shows(page, /Delete\s+.*delete/);
  await assertAccessible(page);
});

test('the presets, the label and remembered sites, by keyboard', async () => {
  await rig.change({ type: 'remember_site', site: { agent: 'a1', agentName: 'reviewer', origin: 'https://b.test' } });
  const page = await open('settings', 'reviewer may open https://b.test');
  await add(page, 'Name of this browser', 'Work');
  await becomes(async () => (await rig.view()).label, 'Work');
  await tabTo(page, 'Full access');
  await page.key('Enter');
  await becomes(async () => (await settingsOf()).defaultLevel, 'full');
  await page.key('Tab', { shift: true });
  await page.key('Space');
  await becomes(settingsOf, DEFAULT_SETTINGS);
  await tabTo(page, 'Forget https://b.test for reviewer');
  await page.key('Enter');
  await becomes(async () => (await consentOf(rig)).always, []);
});

test('a pasted URL becomes a pattern, and what is no site stays in the field with the reason', async () => {
  const page = await open('settings', 'Blocked sites');
  await add(page, 'Blocked sites', 'HTTPS://Bücher.example/login?next=/ ftp://files.example');
  await shows(page, '“ftp://files.example” is not a site.');
  assert.equal(await page.evaluate('document.activeElement.value'), 'ftp://files.example');
  await becomes(async () => (await settingsOf()).filter.block, ['xn--bcher-kva.example']);
  await page.press('Remove xn--bcher-kva.example');
  await becomes(async () => (await settingsOf()).filter.block, []);
});

test('the activity view is live, and filters by tab and by agent', async () => {
  const [one, two] = [await rig.openShared('<p>One'), await rig.openShared('<p>Two', { host: 'b.test' })];
  const [reader, writer] = [await rig.client({ agent: 'reader' }), await rig.client({ agent: 'writer' })];
  const page = await open('activity', 'Outcome');
  await reader.ok('get_dom_snapshot', { tabId: one.tabId });
  await reader.ok('list_frames', { tabId: two.tabId });
  await writer.ok('get_dom_snapshot', { tabId: two.tabId });
  const rows = () =>
    page.evaluate(() =>
      [...document.querySelectorAll('tbody tr')].map(
        ({ cells }) => `${cells[1].textContent} ${cells[2].textContent.trim()}`,
      ),
    );
  await choose(page, 'Filter by tab', two.tabId);
  await becomes(rows, ['writer get_dom_snapshot', 'reader list_frames', 'All agents Grant share tab']);
  await assertAccessible(page);
  await choose(page, 'Filter by agent', 'reader');
  await becomes(rows, ['reader list_frames']);
  await choose(page, 'Filter by tab', 'All tabs');
  await becomes(rows, ['reader list_frames', 'reader get_dom_snapshot']);
});

test('"How it works" is accessible', async () => {
  await assertAccessible(await open('help', 'On your machine'));
});

test('the first-run page opens once, offers DevTools, and names a broken link with its fix', async () => {
  const fresh = await rig.addBrowser({ start: false, register: false });
  const welcomes = () => fresh.worker.evaluate(async () => (await chrome.tabs.query({ title: 'Welcome*' })).length);
  const page = await fresh.extension.findPage(({ url }) => url.endsWith('/welcome.html'));
  await page.press('Allow DevTools');
  await becomes(async () => (await consentOf(fresh)).settings.devtools, true);
  await page.press('Start');
  await shows(page, /Not working.*register/s);
  await becomes(() => badgeOf(fresh), '!');
  await assertAccessible(page);
  assert.equal(await welcomes(), 1);
  await fresh.closeTabs();

  await fresh.restart();
  const popup = await fresh.popup();
  await shows(popup, /Not working.*register/s);
  await assertAccessible(popup);
  assert.equal(await welcomes(), 0);
  await fresh.quit();
});
