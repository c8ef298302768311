import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import { declarations } from '../../../protocol/generated/declarations.ts';
import { needsLinux, until, useRig } from '../rig/index.ts';
import { PAGE, pageCalls, READS } from './every-tool.ts';
import { chromeCall, detachAll, freeze, freezeInGroup, isAttached, openDialog } from './support.ts';
import { FOCUS_LOST, Typist } from './typist.ts';

/** Far below the 18 s that a silent page gets, and far above what a loaded machine needs. */
const AT_ONCE_MS = 9000;

describe('while the user types in another program', { skip: needsLinux }, () => {
  const rig = useRig({ headed: true, settings: { defaultLevel: 'full', groupTabs: false } });
  let typist: Typist;
  before(async () => {
    typist = await Typist.start(rig);
  });

  /** Leaves the focus with the typist. */
  async function tabThatIs(state, share = {}, html = PAGE) {
    const tab = await rig.openShared(html, { active: !['never shown', 'frozen'].includes(state), ...share });
    const { windowId } = await tab.info();
    if (state === 'in the background') await rig.open('about:blank');
    if (state === 'minimized') await chromeCall(rig, 'windows.update', windowId, { state: 'minimized' });
    if (state === 'frozen') await freeze(tab);
    await typist.takeFocus();
    await until(async () => {
      const window = await chromeCall(rig, 'windows.get', windowId);
      return !window.focused && (window.state === 'minimized') === (state === 'minimized');
    });
    return tab;
  }

  /** What the user can see of the browser. */
  function screen() {
    return rig.worker.evaluate(async () =>
      (await chrome.windows.getAll({ populate: true })).map(({ state, tabs }) => [
        state,
        tabs.find((tab) => tab.active).id,
      ]),
    );
  }

  /** Resolves with the tabs that came to the front during `work`. */
  async function switchesDuring(work) {
    await rig.worker.evaluate(() => {
      if (!self.switches) chrome.tabs.onActivated.addListener(({ tabId }) => self.switches.push(tabId));
      self.switches = [];
    });
    await work();
    return rig.worker.evaluate('switches');
  }

  function refusalFor(needs, state, devtools) {
    if (state === 'frozen' && !devtools) return 'TAB_FROZEN';
    const isSeen = state === 'active in an unfocused window';
    if (needs === 'pixels' && !devtools && !isSeen) return 'WAKE_NOT_ALLOWED';
    return needs === 'mouse' && isSeen ? 'WAKE_NOT_ALLOWED' : undefined;
  }

  async function useEveryTool(tab, state, devtools, manner) {
    const call = (tool, args) => {
      const takesQuiet = manner === 'quiet' && 'quiet' in declarations[tool].inputSchema.properties;
      return tab.call(tool, takesQuiet ? { ...args, quiet: true } : args);
    };
    for (const { tool, args, check, needs } of [...pageCalls(devtools), ...READS]) {
      const what = `${tool} ${JSON.stringify(args)}`;
      if (state === 'frozen' && devtools) await detachAll(rig).then(() => freeze(tab));
      const refusal = refusalFor(needs, state, devtools);
      if (refusal !== 'TAB_FROZEN') await tab.evaluate('log.length = 0');
      const started = Date.now();
      const reply = await call(tool, args);
      assert.equal(reply.code, refusal, `${what}: ${reply.text}`);
      if (!refusal) await check(tab, reply);
      else {
        assert.match(reply.text, manner === 'quiet' ? /quiet/ : /Silent/, what);
        assert.ok(Date.now() - started < AT_ONCE_MS, `${what} was not refused at once`);
        assert.deepEqual(await tab.evaluate('log'), [], `${what} was refused, and reached the page`);
      }
    }
    for (const tool of ['list_frames', 'get_console_logs', 'get_network']) {
      const { code, text } = await call(tool, {});
      assert.ok(!code || code === refusalFor(undefined, state, devtools), `${tool}: ${text}`);
    }
    for (const tool of ['list_instances', 'list_tabs']) await rig.ok(tool);
    await rig.call('get_active_tab');
    const url = `${tab.url}?next`;
    assert.equal((await call('navigate', { url })).code, undefined);
    assert.equal((await tab.info()).url, url);
    const opened = await rig.ok('open_tab', { url, active: manner === 'Silent' });
    await rig.ok('close_tab', { tabId: /\w+:\d+/.exec(opened)[0] });
    if (manner === 'Silent') assert.equal((await call('activate_tab', {})).code, 'WAKE_NOT_ALLOWED');
  }

  // The two manners end in the same rule, so each state meets each of them once.
  for (const [state, ...manners] of [
    ['active in an unfocused window', 'Silent', 'quiet'],
    ['in the background', 'quiet', 'Silent'],
    ['never shown', 'Silent', 'quiet'],
    ['minimized', 'quiet', 'Silent'],
    ['frozen', 'Silent', 'quiet'],
  ]) {
    for (const [devtools, manner] of [
      [false, manners[0]],
      [true, manners[1]],
    ]) {
      test(`every tool on a tab that is ${state}, DevTools ${devtools ? 'on' : 'off'}, under ${manner}`, async () => {
        await rig.settings({ devtools, silent: manner === 'Silent' });
        const tab = await tabThatIs(state);
        const seen = await screen();
        const switches = await switchesDuring(() =>
          typist.expectUndisturbed(() => useEveryTool(tab, state, devtools, manner)),
        );
        if (state !== 'minimized') assert.deepEqual(switches, []);
        assert.deepEqual(await screen(), seen);
      });
    }
  }

  test('the typist notices a call that takes the focus on purpose', async () => {
    const tab = await tabThatIs('in the background');
    const { arrived } = await typist.typeDuring(async () => {
      await tab.ok('activate_tab');
      await until(async () => (await rig.desktop.xdotool('getwindowfocus')) !== typist.window);
    });
    assert.ok(arrived.includes(FOCUS_LOST));
  });

  test('with the bell on, a real press on the tab in view keeps the focus away and puts the tab back', async () => {
    const tab = await tabThatIs('active in an unfocused window', { devtools: true });
    const seen = await screen();
    await typist.expectUndisturbed(() => tab.ok('click', { selector: '#pad', trusted: true }));
    assert.ok((await tab.evaluate('log')).includes('mouseup pad true'));
    assert.deepEqual(await screen(), seen);
    assert.equal((await chromeCall(rig, 'tabs.query', {})).length, 2);
  });

  test('a click that goes by key is stopped when the focus leaves its button, and says when no click followed', async () => {
    const html = `<button id=a onkeydown="b.focus()">A</button><button id=b onclick="clicks++">B</button>
      <button id=c onkeydown="return false">C</button><script>clicks = 0</script>`;
    const tab = await tabThatIs('active in an unfocused window', { devtools: true }, html);
    const click = async (selector) => (await tab.call('click', { selector, trusted: true })).text;
    assert.match(await click('#a'), /^NOT_APPLIED: The focus left e\d+/);
    assert.match(await click('#c'), /sent as Enter, unverified/);
    assert.equal(await tab.evaluate('clicks'), 0);
    assert.match(await click('#b'), /by Enter/);
    assert.equal(await tab.evaluate('clicks'), 1);
  });

  test('with the bell off, that press is refused, and a mere preference for it falls back on page events', async () => {
    await rig.settings({ preferTrusted: true });
    const tab = await tabThatIs('active in an unfocused window', { devtools: true, wake: false });
    await typist.expectUndisturbed(async () => {
      assert.match((await tab.call('click', { selector: '#pad', trusted: true })).text, /^WAKE_NOT_ALLOWED.*bell/);
      assert.doesNotMatch(await tab.ok('click', { selector: '#pad' }), /with trusted input/);
    });
    assert.ok((await tab.evaluate('log')).includes('click pad false'));
    assert.match(await rig.ok('list_tabs'), /wakeAllowed: false/);
  });

  test('without DevTools, a background tab is shown for its screenshot and the tab before it comes back', async () => {
    const tab = await tabThatIs('in the background');
    const seen = await screen();
    await typist.expectUndisturbed(async () => assert.equal((await tab.call('screenshot')).images.length, 1));
    assert.deepEqual(await screen(), seen);
  });

  test('without DevTools, a minimized window is woken for a screenshot and minimized again', async () => {
    const tab = await tabThatIs('minimized');
    const seen = await screen();
    assert.equal((await tab.call('screenshot')).images.length, 1);
    await until(async () => JSON.stringify(await screen()) === JSON.stringify(seen));
    await until(async () => (await rig.desktop.xdotool('getwindowfocus')) === typist.window);
  });

  test('without DevTools, a frozen tab is woken and put back with no loss of focus', async () => {
    const tab = await tabThatIs('frozen');
    const seen = await screen();
    await typist.expectUndisturbed(() => tab.ok('click', { selector: '#button' }));
    assert.ok((await tab.evaluate('log')).includes('click button false'));
    assert.deepEqual(await screen(), seen);
  });

  test('a tab in a collapsed group thaws with no switch of tabs, and the group closes again', async () => {
    const tab = await rig.open(PAGE, { active: false });
    const groupId = await freezeInGroup(rig, tab);
    await tab.grant();
    await typist.takeFocus();
    assert.deepEqual(await switchesDuring(() => tab.ok('click', { selector: '#button' })), []);
    assert.ok((await tab.evaluate('log')).includes('click button false'));
    assert.equal((await chromeCall(rig, 'tabGroups.get', groupId)).collapsed, true);
  });

  test('a window that the user is typing in is left alone', async () => {
    const tab = await rig.openShared(PAGE, { active: false });
    const front = await rig.open('<textarea autofocus></textarea>');
    await front.activate();
    await until(async () => (await chromeCall(rig, 'windows.getLastFocused')).focused);
    await rig.desktop.xdotool('type', 'mine');
    const switches = await switchesDuring(async () => {
      assert.match((await tab.call('screenshot')).text, /^WAKE_NOT_ALLOWED.*working in its window/);
      await freeze(tab);
      assert.match((await tab.call('get_dom_snapshot')).text, /^TAB_FROZEN.*working in its window/);
    });
    assert.deepEqual(switches, []);
  });

  test("Cancel on Chrome's banner keeps the debugger off that tab", async () => {
    const tab = await rig.openShared(PAGE, { devtools: true });
    const click = { selector: '#button', trusted: true };
    await tab.ok('click', click);
    const { left, top } = await chromeCall(rig, 'windows.get', (await tab.info()).windowId);
    // No protocol reaches the banner, so the mouse tries along it, below the toolbar.
    let tries = 0;
    await until(async () => {
      await rig.desktop.xdotool('mousemove', `${left + 300 + (tries++ % 15) * 40}`, `${top + 115}`, 'click', '1');
      return (await rig.view()).consent.devtoolsCancelled.includes(tab.chromeId);
    });
    assert.match((await tab.call('click', click)).text, /^NOT_ALLOWED.*Cancel/);
    await tab.ok('click', { selector: '#button' });
    assert.equal(await isAttached(rig, tab), false);
  });

  const dismiss = { steps: [{ action: 'dialog', dialog: 'dismiss' }] };

  async function tabHeldBy(dialog) {
    const tab = await rig.openShared(PAGE);
    await openDialog(tab, `'answer ' + ${dialog}('Still there?')`);
    await typist.takeFocus();
    await typist.expectUndisturbed(async () => {
      assert.match((await tab.call('act', { ...dismiss, quiet: true })).text, /^DIALOG_OPEN.*quiet/);
    });
    return tab;
  }

  test('an open confirm is dismissed without DevTools, and without taking the focus', async () => {
    const tab = await tabHeldBy('confirm');
    await typist.expectUndisturbed(async () => assert.match(await tab.ok('act', dismiss), /Still there\?/));
    assert.ok((await tab.evaluate('log')).includes('answer false'));
  });

  test('a page that an alert holds goes on once it is dismissed, which needs waking', async () => {
    const tab = await tabHeldBy('alert');
    assert.match(await tab.ok('act', dismiss), /Still there\?/);
    assert.match(await tab.ok('get_dom_snapshot'), /Count/);
  });
});
