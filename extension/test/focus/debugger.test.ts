import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { until, useRig } from '../rig/index.ts';
import { chromeCall, freeze, freezeInGroup, isAttached, openDialog } from './support.ts';

const rig = useRig({ settings: { defaultLevel: 'full', groupTabs: false } });
const hidden = { active: false };
const PAGE = '<button onclick="log.push(event.isTrusted)">Count</button><script>const log = []</script>';
const CLICK = { selector: 'button' };
const TRUSTED_CLICK = { ...CLICK, trusted: true };

async function attachedTab() {
  const tab = await rig.openShared(PAGE, { devtools: true });
  await tab.ok('click', TRUSTED_CLICK);
  assert.ok(await isAttached(rig, tab));
  return tab;
}

test('by default no debugger attaches, and the first trusted click asks for it', async () => {
  const tab = await rig.openShared(PAGE, hidden);
  await tab.ok('click', CLICK);
  assert.equal(await isAttached(rig, tab), false);
  const clicked = tab.ok('click', TRUSTED_CLICK);
  assert.equal((await rig.answerCard('Approve')).question.kind, 'devtools');
  await clicked;
  assert.deepEqual(await tab.evaluate('log'), [false, true]);
});

test('the debugger leaves 20 s after the last call', async () => {
  await rig.worker.evaluate(() => {
    const { setTimeout, clearTimeout } = self;
    self.longTimers = new Map();
    self.setTimeout = (run, ms, ...args) => {
      const id = setTimeout(run, ms, ...args);
      if (ms === 20_000) longTimers.set(id, run);
      return id;
    };
    self.clearTimeout = (id) => longTimers.delete(id) + clearTimeout(id);
    self.restoreTimers = () => Object.assign(self, { setTimeout, clearTimeout }) && true;
  });
  const tab = await attachedTab();
  const first = await rig.worker.evaluate('[...longTimers.keys()]');
  await tab.ok('get_dom_snapshot');
  const second = await rig.worker.evaluate('restoreTimers() && [...longTimers.keys()]');
  assert.equal(second.length, 1);
  assert.notDeepEqual(second, first, 'any call starts the 20 s afresh');
  assert.ok(await isAttached(rig, tab));
  await rig.worker.evaluate('longTimers.forEach((run) => run())');
  await until(async () => !(await isAttached(rig, tab)), { timeoutMs: 10_000 });
});

for (const [event, happen] of Object.entries({
  'a revoke': () => rig.change({ type: 'revoke_all' }),
  'switching DevTools off': () => rig.settings({ devtools: false }),
  Pause: (tab) => rig.change({ type: 'hold', tab: tab.chromeId, held: true }),
  'a move to another site': (tab) => tab.evaluate((url) => location.assign(url), rig.site.page('', { host: 'b.test' })),
  Stop: () => rig.command({ type: 'stop' }).then(() => rig.command({ type: 'start' })),
})) {
  test(`the debugger leaves at once on ${event}`, async () => {
    const tab = await attachedTab();
    await happen(tab);
    await until(async () => !(await isAttached(rig, tab)), { timeoutMs: 10_000 });
  });
}

test('trusted input works while another DevTools client is attached', async () => {
  const tab = await rig.openShared(PAGE, { devtools: true });
  await tab.withSession(async (session) => {
    await Promise.all(['Page', 'Runtime', 'Debugger'].map((domain) => session.send(`${domain}.enable`)));
    await tab.ok('click', TRUSTED_CLICK);
  });
  await tab.ok('click', TRUSTED_CLICK);
  assert.deepEqual(await tab.evaluate('log'), [true, true]);
});

test("beside another extension's frame, trusted input names the cause and page events go on", async () => {
  const path = join(rig.dir, 'password-manager');
  const resources = [{ resources: ['menu.html'], matches: ['<all_urls>'] }];
  mkdirSync(path);
  writeFileSync(join(path, 'menu.html'), 'Menu');
  writeFileSync(
    join(path, 'manifest.json'),
    JSON.stringify({ manifest_version: 3, name: 'Other', version: '1', web_accessible_resources: resources }),
  );
  const { id } = await rig.cdp.send('Extensions.loadUnpacked', { path });
  await rig.settings({ preferTrusted: true });
  const tab = await attachedTab();
  await tab.evaluate(
    (src) =>
      new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), { src, onload }))),
    `chrome-extension://${id}/menu.html`,
  );
  assert.match((await tab.call('click', TRUSTED_CLICK)).text, /^DEVTOOLS_UNAVAILABLE.*another extension/);
  assert.doesNotMatch(await tab.ok('click', CLICK), /with trusted input/);
  await tab.evaluate('document.querySelector("iframe").remove()');
  await until(async () => !(await tab.call('click', TRUSTED_CLICK)).isError);
  assert.deepEqual(await tab.evaluate('log'), [true, false, true]);
});

test('a hidden page that waits to be visible, and for frames, goes on while an agent works in it', async () => {
  const tab = await rig.openShared(
    `<script>
      let frames = 0;
      const draw = () => (++frames < 20 ? requestAnimationFrame(draw) : document.body.append('Ready'));
      document.onvisibilitychange = () => document.hidden || draw();
    </script><body>`,
    { ...hidden, devtools: true },
  );
  assert.equal(await tab.evaluate('frames'), 0);
  await tab.ok('wait_for', { text: 'Ready' });
  assert.equal((await tab.info()).active, false);
});

test('DevTools thaws a tab in a collapsed group, and leaves the group as it is', async () => {
  const tab = await rig.open(PAGE, hidden);
  const groupId = await freezeInGroup(rig, tab);
  await tab.grant({ devtools: true });
  assert.match(await rig.ok('list_tabs'), /frozen: true/);
  await tab.ok('click', { ...CLICK, quiet: true });
  assert.deepEqual(await tab.evaluate('log'), [false]);
  assert.equal((await chromeCall(rig, 'tabGroups.get', groupId)).collapsed, true);
});

for (const [tool, args] of [
  ['click', CLICK],
  ['execute_script', { code: 'log.push("ran")' }],
]) {
  test(`a call of ${tool} that gave up on a frozen tab does not run after the thaw`, async () => {
    const tab = await rig.openShared(PAGE, hidden);
    await tab.ok('get_dom_snapshot');
    await freeze(tab);
    // The tab freezes just after the gate has looked: the first answer is the one from before.
    await rig.worker.evaluate(() => {
      const { get } = chrome.tabs;
      const until = Date.now() + 300;
      chrome.tabs.get = async (id) => ({ ...(await get(id)), ...(Date.now() < until && { frozen: false }) });
      self.restoreGet = () => Object.assign(chrome.tabs, { get }) && true;
    });
    const { code, text } = await tab.call(tool, { ...args, quiet: true });
    await rig.worker.evaluate('restoreGet()');
    assert.match(code, /TAB_FROZEN|TIMEOUT/, text);
    await tab.activate();
    // The page takes its messages in order, so whatever was queued has had its turn by now.
    await until(async () => !(await tab.info()).frozen);
    await tab.ok('execute_script', { code: 'log.push("later")' });
    await tab.ok('get_dom_snapshot');
    assert.deepEqual(await tab.evaluate('log'), ['later']);
  });
}

test('a shared tab is not discardable; one that was discarded keeps its id and loads only when asked', async () => {
  let loads = 0;
  const url = rig.site.route('/counted', (_request, response) => {
    loads++;
    response.writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' }).end(PAGE);
  });
  const tab = await rig.openShared(url, hidden);
  await until(async () => !(await tab.info()).autoDiscardable);
  await chromeCall(rig, 'tabs.discard', tab.chromeId);
  await until(async () => /discarded/.test(await rig.ok('list_tabs')));
  for (const tool of ['get_dom_snapshot', 'screenshot']) assert.equal((await tab.call(tool)).code, 'TAB_DISCARDED');
  assert.equal(loads, 1);
  await tab.ok('navigate', { history: 'reload' });
  assert.match(await tab.ok('get_dom_snapshot'), /Count/);
  assert.equal(loads, 2);
});

test('a prompt that opens under the debugger is reported, and takes an answer', async () => {
  const tab = await rig.openShared(PAGE, { ...hidden, devtools: true });
  await openDialog(tab, 'prompt("Your name?")');
  assert.equal((await tab.call('click', CLICK)).code, 'DIALOG_OPEN');
  assert.match(await tab.ok('act', { steps: [{ action: 'dialog', dialog: 'accept', text: 'Ada' }] }), /Your name\?/);
  assert.deepEqual(await tab.evaluate('log'), ['Ada']);
});

test('a confirm that opened before the debugger can be dismissed, and only the user can accept it', async () => {
  const tab = await rig.openShared(PAGE, { devtools: true });
  await openDialog(tab, 'confirm("Sure?")');
  assert.equal((await tab.call('click', TRUSTED_CLICK)).code, 'DIALOG_OPEN');
  assert.match(
    (await tab.call('act', { steps: [{ action: 'dialog', dialog: 'accept' }] })).text,
    /^DIALOG_OPEN.*only the user/,
  );
  assert.match(await tab.ok('act', { steps: [{ action: 'dialog', dialog: 'dismiss' }] }), /Sure\?/);
  await tab.ok('click', TRUSTED_CLICK);
  assert.deepEqual(await tab.evaluate('log'), [false, true]);
});

test('a page cannot make Tabduct believe in a dialog', async () => {
  const tab = await rig.openShared(PAGE);
  await tab.ok('get_dom_snapshot');
  await tab.evaluate(() =>
    dispatchEvent(new CustomEvent('tabduct-dialog', { detail: { type: 'confirm', message: 'Forged' } })),
  );
  assert.equal((await tab.call('wait_for', { text: 'Never', timeoutMs: 900 })).code, 'TIMEOUT');
  assert.equal((await tab.call('act', { steps: [{ action: 'dialog', dialog: 'dismiss' }] })).code, 'TARGET_NOT_FOUND');
});

test('Silent reaches every browser, and each share has its own bell back afterwards', async (t) => {
  const other = await rig.addBrowser();
  t.after(() => other.quit());
  const [loud, mute] = [await other.openShared(PAGE, hidden), await other.openShared(PAGE, { ...hidden, wake: false })];
  const isSilent = async () => (await other.view()).consent.settings.silent;
  await rig.extension.pressInPopup('Silent', isSilent);
  assert.match((await loud.call('activate_tab')).text, /^WAKE_NOT_ALLOWED.*Silent/);
  await rig.extension.pressInPopup('Silent', async () => !(await isSilent()));
  assert.match((await mute.call('activate_tab')).text, /^WAKE_NOT_ALLOWED.*bell/);
  await loud.ok('activate_tab');
  assert.equal((await loud.info()).active, true);
});
