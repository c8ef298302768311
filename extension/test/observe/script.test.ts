import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { until, useRig } from '../rig/index.ts';
import { blocking } from './support.ts';

const rig = useRig({ settings: { groupTabs: false } });
const STRICT = { 'content-security-policy': "script-src 'none'" };
const TRUSTED_TYPES = { 'content-security-policy': "require-trusted-types-for 'script'" };
const open = (html = '<p>', options = {}) => rig.openShared(html, { level: 'full', ...options });
const inside = (text) => /^<(untrusted-page-\d+)>\n([\s\S]*)\n<\/\1>/.exec(text)?.[2] ?? assert.fail(text);
const run = async (tab, code, args) => inside(await tab.ok('execute_script', { code, ...args }));
const frameIdOf = async (tab, host) =>
  /f\d+/.exec((await tab.ok('list_frames')).split('\n').find((line) => line.includes(host)))[0];

for (const [way, settings] of [
  ['in the page', {}],
  ['through DevTools', { devtools: true, scriptsThroughDevtools: true }],
]) {
  describe(`a script ${way}`, () => {
    test('sees the page’s own world and its arguments, may await, and returns what JSON cannot hold', async () => {
      await rig.settings(settings);
      const tab = await open('<h1 id=t>Hi</h1><input type=password value=CANARY><script>let own = 40</script>');
      const args = { n: 2, text: '"); alert(1) // \u2028' };
      const sum = await tab.ok('execute_script', { code: 'await null; return [own + args.n, args.text] // end', args });
      assert.deepEqual(JSON.parse(inside(sum)), [42, args.text]);
      assert.equal(sum.includes('through DevTools'), way === 'through DevTools');
      const values = {
        'const a = { b: {} }; a.b.a = a; return a': '{"b":{"a":[Circular]}}',
        'const a = {}; return [a, a]': '[{},{}]',
        'return [10n, NaN, undefined, Symbol("s"), function f() {}]': '[10n,NaN,undefined,Symbol(s),[Function f]]',
        'return [new Map([[1, new Set(["a"])]]), new Date(0)]': '[Map {1 => Set ["a"]},"1970-01-01T00:00:00.000Z"]',
        'return document.querySelectorAll("h1, input")': 'NodeList [<h1 id="t">Hi</h1>,<input type="password">]',
        'return { e: new TypeError("no"), get bad() { throw 1 }, window }':
          '{"e":TypeError("no"),"bad":[unreadable],"window":[Window]}',
        'return new DOMPoint(1, 2)': '{"x":1,"y":2,"z":0,"w":1}',
        'return "\\ud800"': '\ufffd',
        'return ""': '""',
      };
      for (const [code, expected] of Object.entries(values)) assert.equal(await run(tab, code), expected);
      assert.match(await tab.ok('execute_script', { code: '1 + 1' }), /returned undefined/);
    });

    test('that fails says why, and whether it started', async () => {
      await rig.settings(settings);
      const tab = await open();
      const failure = async (code) => (await tab.call('execute_script', { code })).text;
      assert.match(await failure('window.ran = 1; return ('), /^SCRIPT_FAILED: .*syntax error[\s\S]*not_started/);
      assert.equal(await tab.evaluate(() => window.ran), undefined);
      assert.match(
        await failure('\nnull.x'),
        /TypeError.*\n +at \w+ \(execute_script:2:\d+\)\n<\/untrusted[\s\S]*unknown/,
      );
      assert.match(await failure('await Promise.reject({ why: 1 })'), /\{"why":1\}/);
      assert.match(await failure('JSON.parse("{")'), /The script threw:\n.*\nSyntaxError/);
      assert.match(await failure('location.reload(); await new Promise(() => {})'), /^NAVIGATED[\s\S]*unknown/);
    });

    test('runs in the frame that is named, and in no blocked one', async () => {
      await rig.settings({ ...settings, ...blocking('blocked.test') });
      const frames = ['blocked.test', 'b.test'].map(
        (host) => `<iframe src="${rig.site.page('<p>', { host })}"></iframe>`,
      );
      const tab = await open(
        `${frames.join('')}<iframe src="${rig.site.page('<p>', { path: '/same-site' })}"></iframe>`,
      );
      assert.equal(await run(tab, 'return location.hostname', { frameId: await frameIdOf(tab, 'b.test') }), 'b.test');
      const frameId = await frameIdOf(tab, '/same-site');
      assert.equal(await run(tab, 'return location.pathname', { frameId }), '/same-site');
      const blocked = { code: 'return 1', frameId: await frameIdOf(tab, 'unreadable') };
      assert.equal((await tab.call('execute_script', blocked)).code, 'FRAME_NOT_FOUND');
    });
  });
}

test('a huge result is bounded, and a cursor reads on without running the script again', async () => {
  const tab = await open();
  const code = 'window.runs = (window.runs ?? 0) + 1; return Array.from({ length: 3e6 }, (_, n) => n)';
  const first = await tab.ok('execute_script', { code, maxChars: 10 });
  const [, cursor] = /cursor "(.*?)"/.exec(first);
  assert.equal(inside(first) + (await run(tab, code, { maxChars: 10, cursor })), '[0,1,2,3,4,5,6,7,8,9');
  assert.equal((await tab.call('execute_script', { code: `${code} `, cursor })).code, 'INVALID_ARGUMENT');
  const rival = await rig.client({ agent: 'rival' });
  assert.equal((await rival.call('execute_script', { tabId: tab.tabId, code, cursor })).code, 'INVALID_ARGUMENT');
  assert.equal(await tab.evaluate(() => window.runs), 1);
  const wide = 'let a = []; for (let n = 0; n < 60; n++) a = [a, a]; return a';
  assert.match(await tab.ok('execute_script', { code: wide }), /Cut: /);
});

test('the card shows the code and its arguments, and a denied script does not run', async () => {
  const tab = await rig.openShared('<p>');
  const call = tab.call('execute_script', { code: 'window.ran = args.value', args: { value: 7 } });
  const card = await rig.answerCard('Deny');
  assert.match(JSON.stringify(card), /window\.ran = args\.value.*value\\":7/);
  assert.equal((await call).code, 'APPROVAL_DENIED');
  assert.equal(await tab.evaluate(() => window.ran), undefined);
});

test('a strict policy or Trusted Types asks for DevTools once, and the script then runs once', async () => {
  const code = 'document.title += "x"; return document.title';
  const strict = await open('<p>', { headers: STRICT });
  const call = strict.ok('execute_script', { code });
  assert.equal((await rig.answerCard('Approve')).question.kind, 'devtools');
  assert.match(await call, /\nx\n.*\nIt ran through DevTools/);
  const typed = await open('<p>', { headers: TRUSTED_TYPES, devtools: true });
  assert.equal(await run(typed, code), 'x');
});

test('a script does not run in the page that replaced its own, which went into the back-forward cache', async () => {
  const tab = await open();
  await rig.worker.evaluate(
    (tabId, url) => {
      const { executeScript } = chrome.scripting;
      chrome.scripting.executeScript = async (injection) => {
        // The script's injection carries its ticket. The dialog hook's, which sharing sets off, may still be to come.
        if (!/^[\da-f-]{36}$/.test(injection.args?.[0])) return executeScript(injection);
        chrome.scripting.executeScript = executeScript;
        const committed = Promise.withResolvers();
        chrome.webNavigation.onCompleted.addListener(committed.resolve);
        await chrome.tabs.update(tabId, { url });
        await committed.promise;
        chrome.webNavigation.onCompleted.removeListener(committed.resolve);
        return executeScript(injection).finally(() => Object.assign(globalThis, { injected: true }));
      };
    },
    tab.chromeId,
    rig.site.page('<p>'),
  );
  assert.equal((await tab.call('execute_script', { code: 'localStorage.ran = 1' })).code, 'NAVIGATED');
  await until(() => rig.worker.evaluate(() => globalThis.injected));
  assert.equal(await tab.evaluate(() => localStorage.ran), undefined);
});

test('a script that was cancelled while the page was busy never runs', async () => {
  const tab = await open();
  await run(tab, 'return 1');
  const arrived = new Promise((resolve) => rig.site.route('/hold', (_request, response) => resolve(response)));
  await tab.evaluate(() => {
    const request = new XMLHttpRequest();
    request.open('GET', '/hold', false);
    setTimeout(() => request.send());
  });
  const held = await arrived;
  await assert.rejects(tab.call('execute_script', { code: 'window.ran = 1' }, { signal: AbortSignal.timeout(300) }));
  // A change waits its turn, so this one ends after the cancelled call has.
  await tab.ok('activate_tab');
  held.end();
  assert.equal(await run(tab, 'return window.ran ?? "no"'), 'no');
});

test('a dialog that a script opens is reported', async () => {
  const tab = await open();
  assert.equal((await tab.call('execute_script', { code: 'confirm("Sure?")' })).code, 'DIALOG_OPEN');
});
