import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until, useRig } from '../rig/index.ts';
import {
  advanceClock,
  answer,
  answering,
  arrived,
  assertRefused,
  goTo,
  installClock,
  nextCard,
  tabIdIn,
} from './helpers.ts';

const rig = useRig({ settings: { groupTabs: false } });
const COUNTER =
  '<title>Counter</title><button onclick="window.clicks = (window.clicks ?? 0) + 1">Count</button><input>';
const click = (tab) => tab.call('click', { selector: 'button' });
const clicks = (tab) => tab.evaluate('window.clicks ?? 0');
const read = (tab) => tab.call('get_page_content');
const filter = (changes) =>
  rig.settings({ filter: { mode: 'block', block: [], allow: [], categories: {}, ...changes } });

test('an unshared tab gives the same error as one that never was', async () => {
  const shared = await rig.openShared(COUNTER);
  const hidden = await rig.open('<title>Private</title>');
  const never = await rig.call('get_page_content', { tabId: shared.tabId.replace(/\d+$/, '99999') });
  assertRefused(never, 'TAB_NOT_FOUND');
  assert.equal((await read(hidden)).text, never.text);
  assert.doesNotMatch(await rig.ok('list_tabs'), /Private/);
  assertRefused(await rig.call('get_active_tab'), 'TAB_NOT_FOUND');
});

test('with no tabId a call takes the last-used or only tab, never the one in front', async () => {
  const first = await rig.openShared('<p>first');
  await rig.open('<p>in front');
  assert.match(await rig.ok('get_page_content'), /first/);
  await rig.openShared('<p>second');
  assert.match(await rig.ok('get_page_content'), /first/);
  const fresh = await rig.client({ era: 'legacy' });
  assertRefused(await fresh.call('get_page_content'), 'AMBIGUOUS_TAB');
  await first.close();
  assertRefused(await rig.call('get_page_content'), 'TAB_NOT_FOUND');
});

test('a share for one agent is hidden from another', async () => {
  const [ann, bot] = await Promise.all([rig.client({ agent: 'ann' }), rig.client({ agent: 'bot' })]);
  const { tabId } = await rig.openShared(COUNTER, { agents: [(await rig.agent('ann')).id] });
  assert.match(await ann.ok('get_page_content', { tabId }), /Count/);
  assertRefused(await bot.call('get_page_content', { tabId }), 'TAB_NOT_FOUND');
});

test('Share Everything has no lock, and leaves out an unshared tab and extension pages', async () => {
  const [kept, dropped] = [await rig.open('<title>Kept</title>'), await rig.open('<title>Dropped</title>')];
  const settings = await rig.extensionPage('dist/ui/settings.html');
  await rig.change({ type: 'share_everything' });
  await rig.change({ type: 'unshare', target: { tab: dropped.chromeId } });
  await goTo(kept, rig.site.page('<title>Elsewhere</title>', { host: 'b.test' }));
  const list = await rig.ok('list_tabs');
  assert.match(list, /Elsewhere/);
  assert.doesNotMatch(list, /Dropped|chrome-extension/);
  await settings.close();
});

for (const [name, restrict] of [
  ['the level read', (tab) => tab.grant({ level: 'read' })],
  ['Read-only', (tab) => tab.grant({ level: 'full' }).then(() => rig.settings({ readOnly: true }))],
]) {
  test(`${name} allows reading, and no input, script, navigation, opening or closing`, async () => {
    const tab = await rig.open(COUNTER);
    await restrict(tab);
    assert.match((await read(tab)).text, /Count/);
    const changes = {
      click: { selector: 'button' },
      type: { selector: 'input', text: 'x' },
      press_key: { key: 'a' },
      act: { steps: [{ action: 'click', selector: 'button' }] },
      execute_script: { code: 'window.clicks = 1' },
      navigate: { history: 'reload' },
      close_tab: {},
    };
    for (const [tool, args] of Object.entries(changes)) assertRefused(await tab.call(tool, args), 'READ_ONLY');
    assert.equal(await clicks(tab), 0);
    const opening = rig.call('open_tab', { url: tab.url });
    if (name === 'Read-only') assertRefused(await opening, 'READ_ONLY');
    else assertRefused(await answering(rig, opening, { approved: false }), 'APPROVAL_DENIED');
  });
}

test('a level remembered for an origin applies there and nowhere else', async () => {
  const other = await rig.openShared(COUNTER, { host: 'b.test' });
  const trusted = await rig.openShared(`<iframe src="${other.url}"></iframe>`);
  const [frameId] = /\bf\d+\b/.exec(await trusted.ok('list_frames'));
  const originLevels = { [new URL(trusted.url).origin]: 'full' };
  await rig.settings({ originLevels });
  assert.match(await trusted.ok('execute_script', { code: 'return 6 * 7' }), /42/);
  for (const [tab, where] of [[other], [trusted, { frameId }]]) {
    const call = tab.call('execute_script', { code: 'return 1', ...where });
    assertRefused(await answering(rig, call, { approved: false }), 'APPROVAL_DENIED');
  }
  await rig.settings({ originLevels: { ...originLevels, [new URL(other.url).origin]: 'read' } });
  assertRefused(await trusted.call('click', { frameId, selector: 'button' }), 'READ_ONLY');
});

test('the presets set levels, lock and DevTools, and leave the site filter alone', async () => {
  const tab = await rig.openShared(COUNTER, { level: 'read' });
  await filter({ block: ['b.test'] });
  await rig.change({ type: 'preset', preset: 'full_access' });
  await tab.ok('navigate', { url: rig.site.page(COUNTER, { host: 'c.test' }) });
  assert.match(await tab.ok('execute_script', { code: 'return location.hostname' }), /c\.test/);
  assertRefused(await tab.call('navigate', { url: rig.site.url('/', 'b.test') }), 'SITE_BLOCKED');
  await rig.change({ type: 'preset', preset: 'safe_defaults' });
  const { settings } = (await rig.view()).consent;
  assert.deepEqual([settings.lock, settings.devtools, settings.filter.block], [true, false, ['b.test']]);
  assert.equal((await answering(rig, tab.call('execute_script', { code: 'return 1' }))).card.question.kind, 'steps');
});

test('a blocked site is hidden under every share, and refused as a destination before anything happens', async () => {
  let hits = 0;
  rig.site.route('/blocked', (_request, response) => response.end(String(++hits)));
  const blockedUrl = rig.site.url('/blocked', 'b.test');
  const blocked = await rig.openShared('<title>Blocked</title>', { host: 'b.test' });
  const tab = await rig.open(`<a href="${blockedUrl}">Go</a><form action="${blockedUrl}"><button>Next</button></form>`);
  await rig.change({ type: 'share_everything', options: { level: 'full' } });
  await filter({ block: ['b.test'] });
  assertRefused(await read(blocked), 'TAB_NOT_FOUND');
  assertRefused(await tab.call('navigate', { url: blockedUrl }), 'SITE_BLOCKED');
  assertRefused(await tab.call('click', { selector: 'a' }), 'SITE_BLOCKED');
  assertRefused(await click(tab), 'SITE_BLOCKED');
  assertRefused(await rig.call('open_tab', { url: blockedUrl }), 'SITE_BLOCKED');
  assertRefused(await rig.call('request_access', { reason: 'x', sites: ['b.test'] }), 'SITE_BLOCKED');
  assert.equal(hits, 0);
});

test('an allow list hides every site that is not on it', async () => {
  await rig.open('<title>Listed</title>');
  await rig.open('<title>Unlisted</title>', { host: 'b.test' });
  await rig.change({ type: 'share_everything' });
  await filter({ mode: 'allow', allow: ['a.test'] });
  const list = await rig.ok('list_tabs');
  assert.match(list, /Listed/);
  assert.doesNotMatch(list, /Unlisted/);
});

test('a category set to ask needs a card even under Share Everything, and one set to block is refused', async () => {
  await rig.change({ type: 'share_everything' });
  await filter({ categories: { government: 'ask', adult: 'block' } });
  assertRefused(await rig.call('open_tab', { url: 'http://example.xxx/' }), 'SITE_BLOCKED');
  const { card, code } = await answering(rig, rig.call('open_tab', { url: 'http://example.gov/' }), {
    approved: false,
  });
  assert.deepEqual([code, card.question.rememberable], ['APPROVAL_DENIED', false]);
});

test('only http, https and about:blank may be opened', async () => {
  const tab = await rig.openShared(COUNTER, { level: 'full' });
  for (const url of [
    'javascript:window.clicks=1',
    'file:///etc/hosts',
    'chrome://settings',
    'data:text/html,x',
    'a.test',
  ]) {
    assertRefused(await tab.call('navigate', { url }), 'INVALID_ARGUMENT');
    assertRefused(await rig.call('open_tab', { url }), 'INVALID_ARGUMENT');
  }
  assert.match(await rig.ok('open_tab', { url: 'about:blank' }), /Opened/);
});

test('a tab that leaves its site is paused and unlisted, and resumes when the agent sends it back', async () => {
  const away = rig.site.page('<title>Away</title>', { host: 'b.test' });
  const tab = await rig.openShared(`<title>Home</title><a href="${away}">Go</a>`);
  const reply = await tab.call('click', { selector: 'a' });
  assertRefused(reply, 'TAB_PAUSED');
  assert.match(reply.text, /Steps done: click/);
  assert.doesNotMatch(reply.text + (await rig.ok('list_tabs')), /b\.test|Away/);
  assertRefused(await read(tab), 'TAB_PAUSED');
  assertRefused(await tab.call('navigate', { history: 'reload' }), 'TAB_PAUSED');
  assertRefused(await tab.call('close_tab'), 'TAB_PAUSED');
  await tab.ok('navigate', { history: 'back' });
  assert.match(await rig.ok('list_tabs'), /Home/);
});

test('a paused tab resumes when the user confirms the site, or switches the lock off', async () => {
  const tab = await rig.openShared(COUNTER);
  const second = rig.site.page('<p>second', { host: 'b.test' });
  await goTo(tab, second);
  await rig.change({ type: 'confirm_site', tab: tab.chromeId, url: second });
  assert.match(await tab.ok('get_page_content'), /second/);
  await goTo(tab, rig.site.page('<p>third', { host: 'c.test' }));
  assertRefused(await read(tab), 'TAB_PAUSED');
  await rig.settings({ lock: false });
  assert.match(await tab.ok('get_page_content'), /third/);
});

test('a bounce through another site is ridden out, and www counts as the same site', async () => {
  const landing = rig.site.page('<p>landed', { host: 'www.a.test' });
  const bounce = rig.site.page(`<script>location.replace(${JSON.stringify(landing)})</script>`, { host: 'b.test' });
  const tab = await rig.openShared(`<a href="${bounce}">Go</a>`);
  await tab.ok('click', { selector: 'a' });
  assert.match(await tab.ok('get_page_content'), /landed/);
});

test('an error page counts as the address that was tried', async () => {
  const tab = await rig.openShared(COUNTER);
  const url = rig.site.route('/broken', (request) => request.socket.destroy());
  assertRefused(await tab.call('navigate', { url }), 'NAVIGATION_FAILED');
  assert.match(await rig.ok('list_tabs'), /\/broken/);
});

test('a share expires, and takes the tabs that the agent opened under it along', async () => {
  await installClock(rig);
  await rig.settings({ expiryMinutes: 5 });
  const tab = await rig.openShared(COUNTER);
  const own = tabIdIn(await rig.ok('open_tab', { url: tab.url }));
  await advanceClock(rig, 5 * 60_000);
  assertRefused(await read(tab), 'TAB_NOT_FOUND');
  assertRefused(await rig.call('get_page_content', { tabId: own }), 'TAB_NOT_FOUND');
});

test('a revoke ends a call in flight, and its later steps never run', async () => {
  const tab = await rig.openShared(COUNTER);
  const count = { action: 'click', selector: 'button' };
  const call = tab.call('act', { steps: [count, { action: 'wait', text: 'Ready', timeoutMs: 40_000 }, count] });
  await until(async () => (await clicks(tab)) === 1);
  await rig.change({ type: 'revoke_all' });
  assertRefused(await call, 'TAB_NOT_FOUND');
  await tab.evaluate(() => document.body.append('Ready'));
  await tab.grant();
  // A batch that still ran would have its turn before this click.
  await click(tab);
  assert.equal(await clicks(tab), 2);
});

test("navigating the user's tab to a new site asks, and gives that site to that agent alone", async () => {
  const tab = await rig.openShared(COUNTER);
  const url = rig.site.page('<p>new site', { host: 'b.test' });
  const refused = await answering(rig, tab.call('navigate', { url }), { approved: false });
  assertRefused(refused, 'APPROVAL_DENIED');
  assert.equal((await tab.info()).url, tab.url);
  const { card, isError } = await answering(rig, tab.call('navigate', { url }));
  assert.deepEqual([isError, card.question.urls, card.question.rememberable], [false, [url], false]);
  assert.match(await tab.ok('get_page_content'), /new site/);
  assertRefused(
    await (await rig.client({ agent: 'other' })).call('get_page_content', { tabId: tab.tabId }),
    'TAB_PAUSED',
  );
});

test('two agents that open one URL each get a background tab that the other cannot see', async () => {
  const front = await rig.open('<p>front');
  await rig.change({ type: 'share_everything' });
  const agents = await Promise.all([rig.client({ agent: 'ann' }), rig.client({ agent: 'bot' })]);
  const url = rig.site.page(COUNTER, { host: 'b.test' });
  const ids = (await Promise.all(agents.map((agent) => agent.ok('open_tab', { url })))).map(tabIdIn);
  assert.notEqual(ids[0], ids[1]);
  assertRefused(await agents[0].call('get_page_content', { tabId: ids[1] }), 'TAB_NOT_FOUND');
  assert.match(await agents[1].ok('get_page_content'), /Count/);
  assert.equal((await front.info()).active, true);
  await agents[1].ok('close_tab');
  assertRefused(await agents[1].call('get_page_content', { tabId: ids[1] }), 'TAB_NOT_FOUND');
});

test("an agent's tab has the level of the share that allowed it, and ends when that is revoked", async () => {
  const tab = await rig.openShared(COUNTER, { level: 'ask' });
  const tabId = tabIdIn((await answering(rig, rig.call('open_tab', { url: tab.url }))).text);
  assert.equal((await answering(rig, rig.call('click', { tabId, selector: 'button' }))).isError, false);
  await rig.change({ type: 'unshare', target: { tab: tab.chromeId } });
  assertRefused(await rig.call('get_page_content', { tabId }), 'TAB_NOT_FOUND');
});

test("with agents' tabs unshared, an agent cannot read what it opens", async () => {
  await rig.change({ type: 'share_everything' });
  await rig.settings({ shareAgentTabs: false });
  assert.match(await rig.ok('open_tab', { url: rig.site.page('<title>Unseen</title>') }), /cannot read/);
  assert.doesNotMatch(await rig.ok('list_tabs'), /Unseen|a\.test/);
});

test('a pop-up from a click belongs to the agent, and starts paused on another site', async () => {
  const [near, far] = [rig.site.page('<p>near'), rig.site.page('<title>Far</title>', { host: 'b.test' })];
  const tab = await rig.openShared(
    `<button id=near onclick="window.open('${near}')">A</button><button id=far onclick="window.open('${far}')">B</button>`,
  );
  const popupOf = async (selector) => /Pop-up (\S+)/.exec(await tab.ok('click', { selector }))[1];
  const nearId = await popupOf('#near');
  await rig.ok('wait_for', { tabId: nearId, text: 'near' });
  assertRefused(
    await (await rig.client({ agent: 'other' })).call('get_page_content', { tabId: nearId }),
    'TAB_NOT_FOUND',
  );
  const farId = await popupOf('#far');
  assertRefused(await rig.call('get_page_content', { tabId: farId }), 'TAB_PAUSED');
  await rig.ok('close_tab', { tabId: farId });
});

test('request_access lets the user pick a tab, for that agent alone', async () => {
  const picked = await rig.open('<title>Picked</title>');
  await rig.open('<title>Other</title>');
  const { card, text } = await answering(rig, rig.call('request_access', { reason: 'To read it' }), {
    tab: picked.chromeId,
  });
  assert.equal(card.question.reason, 'To read it');
  assert.match(text, /Picked/);
  assert.doesNotMatch(await (await rig.client({ agent: 'other' })).ok('list_tabs'), /Picked/);
});

test("sites from request_access cover the agent's own tabs, not the user's", async () => {
  const users = await rig.open('<title>Mine</title>', { host: 'b.test' });
  await answering(rig, rig.call('request_access', { reason: 'Research', sites: [new URL(users.url).host] }));
  assertRefused(await read(users), 'TAB_NOT_FOUND');
  assert.match(await rig.ok('open_tab', { url: users.url }), /Mine/);
});

test('a handoff keeps every agent out until Done', async () => {
  const tab = await rig.openShared(COUNTER);
  const other = await rig.client({ agent: 'other' });
  const waiting = other.call('wait_for', { tabId: tab.tabId, text: 'never', timeoutMs: 40_000 });
  await other.ok('get_page_content', { tabId: tab.tabId });
  const handoff = tab.call('handoff', { reason: 'Please sign in' });
  assert.equal((await nextCard(rig)).question.reason, 'Please sign in');
  for (const tool of ['get_page_content', 'screenshot', 'get_console_logs'])
    assertRefused(await tab.call(tool), 'TAB_HELD');
  assertRefused(await click(tab), 'TAB_HELD');
  assertRefused(await waiting, 'TAB_HELD');
  await answer(rig);
  assert.match((await handoff).text, /done/);
  await tab.ok('get_page_content');
});

test('a window that opens from a tab in handoff is not shared, even under Share Everything', async () => {
  const tab = await rig.open(COUNTER);
  await rig.change({ type: 'share_everything' });
  const handoff = tab.call('handoff', { reason: 'Sign in' });
  await nextCard(rig);
  const expression = `void open('${rig.site.page('<title>Sign-on</title>', { host: 'b.test' })}')`;
  await tab.withSession((session) => session.send('Runtime.evaluate', { expression, userGesture: true }));
  await until(() => rig.worker.evaluate(async () => (await chrome.tabs.query({ title: 'Sign-on' }))[0]));
  await answering(rig, handoff);
  const list = await rig.ok('list_tabs');
  assert.match(list, /Counter/);
  assert.doesNotMatch(list, /Sign-on/);
});

test('a handoff ends by its stated condition, and cancelling it does not reopen the tab', async () => {
  const tab = await rig.openShared(COUNTER);
  const handoff = tab.call('handoff', { reason: 'Sign in', url: '/inbox' });
  await nextCard(rig);
  await goTo(tab, rig.site.page('<p>', { host: 'b.test', path: '/inbox-login' }));
  assert.equal((await rig.view()).cards.length, 1);
  await goTo(tab, rig.site.page('<title>Inbox</title>', { path: '/inbox' }));
  assert.match((await handoff).text, /done/);

  const cancel = new AbortController();
  const cancelled = assert.rejects(tab.call('handoff', { reason: 'Again' }, { signal: cancel.signal }));
  await nextCard(rig);
  cancel.abort();
  await cancelled;
  await until(async () => (await rig.view()).cards.length === 0);
  assertRefused(await read(tab), 'TAB_HELD');
});

test("an agent's condition cannot end the user's own Pause", async () => {
  const tab = await rig.openShared(COUNTER);
  await rig.change({ type: 'hold', tab: tab.chromeId, held: true });
  const handoff = tab.call('handoff', { reason: 'x', url: '/' });
  await nextCard(rig);
  const next = rig.site.page('<p>private');
  await goTo(tab, next);
  await arrived(tab, next);
  await answer(rig, { approved: false });
  assertRefused(await handoff, 'APPROVAL_DENIED');
  assertRefused(await read(tab), 'TAB_HELD');
});

test('a page that Chrome closes to extensions allows only tab-level tools', async () => {
  const tab = await rig.openShared('chrome://version/');
  assertRefused(await read(tab), 'RESTRICTED_PAGE');
  await tab.ok('close_tab');
});

test('a script in a web page can read no consent from extension storage', async () => {
  const tab = await rig.openShared(COUNTER);
  const seen = await rig.worker.evaluate(async (tabId) => {
    const func = async () => [await chrome.storage.local.get(null), await indexedDB.databases()];
    return (await chrome.scripting.executeScript({ target: { tabId }, func }))[0].result;
  }, tab.chromeId);
  assert.doesNotMatch(JSON.stringify(seen), /shares|a\.test|keyval/);
});

test('shares and handles survive an extension reload, and old refs are refused', async () => {
  const tab = await rig.openShared(COUNTER);
  const [ref] = /e\d+/.exec(/\[e\d+\]/.exec(await tab.ok('get_dom_snapshot'))[0]);
  await rig.reloadExtension();
  assert.doesNotMatch(await tab.ok('get_dom_snapshot'), new RegExp(`\\[${ref}\\]`));
  assertRefused(await tab.call('click', { ref }), 'STALE_REF');
});

test('shares end with the browser, and "always" outlives it for that agent', async () => {
  const tab = await rig.openShared(COUNTER);
  await rig.change({ type: 'share_everything', options: { agents: ['someone'] } });
  const url = rig.site.page('<title>Always</title>', { host: 'b.test' });
  await answering(rig, rig.call('open_tab', { url }), { remember: 'always' });
  await rig.restart();
  assert.deepEqual((await rig.view()).consent.shares, []);
  const opened = await rig.ok('open_tab', { url });
  assert.match(opened, /Always/);
  assert.notEqual(tabIdIn(opened), tab.tabId);
  const other = await rig.client({ agent: 'other' });
  assertRefused(await answering(rig, other.call('open_tab', { url }), { approved: false }), 'APPROVAL_DENIED');
});
