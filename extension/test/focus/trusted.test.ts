import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { refIn, until, useRig } from '../rig/index.ts';
import { detachAll } from './support.ts';

const rig = useRig({ settings: { devtools: true, defaultLevel: 'full', groupTabs: false } });
const hidden = { active: false };
const trusted = true;

const LOG = `<script>
  const log = [];
  for (const type of ['mousedown', 'click', 'dblclick', 'keydown', 'keyup', 'drop', 'paste']) {
    addEventListener(type, (event) => event.isTrusted && log.push([type, event.key ?? event.target.id].join(' ')));
  }
</script>`;
const TARGET = `<div id="target" style="width: 80px; height: 30px">Target</div>${LOG}`;

test('200 of 200 trusted clicks land in tabs that were never shown', async () => {
  const [tabs, loads, clicksPerLoad] = [10, 2, 10];
  let landed = 0;
  for (let count = 0; count < tabs; count++) {
    const tab = await rig.openShared(TARGET, hidden);
    for (let load = 0; load < loads; load++) {
      // The first click in a document is the one that Chrome drops.
      if (load > 0) await tab.ok('navigate', { url: `${tab.url}?${load}` });
      for (let click = 0; click < clicksPerLoad; click++)
        await tab.ok('click', { selector: '#target', trusted, settle: false });
      landed += (await tab.evaluate('log')).filter((entry) => entry === 'click target').length;
    }
    assert.equal((await tab.info()).active, false);
    await tab.close();
  }
  assert.equal(landed, 200);
});

test('a command typed into xterm.js arrives, and so does Control+C', async () => {
  const tags = await rig.site.bundle(`
    import { Terminal } from '@xterm/xterm';
    import '@xterm/xterm/css/xterm.css';
    const terminal = new Terminal();
    terminal.open(document.querySelector('main'));
    window.received = '';
    terminal.onData((data) => { window.received += data; terminal.write(data); });`);
  const tab = await rig.openShared(`<main></main>${tags}`, hidden);
  const ref = refIn(await tab.ok('get_dom_snapshot'), /terminal/i);
  await tab.ok('type', { ref, text: 'ls -la "ä b" | wc', submit: true, trusted });
  await tab.ok('press_key', { ref, key: 'Control+c', trusted });
  await tab.ok('type', { ref, text: 'pwd', submit: true, trusted });
  assert.equal(await tab.evaluate('received'), 'ls -la "ä b" | wc\r\x03pwd\r');
});

test("a hidden tab's screenshot shows the latest change", async () => {
  const tab = await rig.openShared('<body></body>', hidden);
  for (const color of [
    [255, 0, 0],
    [0, 128, 0],
    [0, 0, 255],
  ]) {
    await tab.evaluate(`document.body.style.background = 'rgb(${color})'`);
    const { images, text } = await tab.call('screenshot', { format: 'png', quiet: true });
    assert.equal(images.length, 1, text);
    assert.deepEqual([...PNG.sync.read(Buffer.from(images[0].data, 'base64')).data.subarray(0, 3)], color);
    if (color[1]) await detachAll(rig);
  }
});

test('real input reaches a cross-origin frame inside another, below the fold', async () => {
  const report = `<script>
    for (const type of ['click', 'input', 'mouseover', 'wheel', 'keydown']) {
      addEventListener(type, (event) => event.isTrusted && top.postMessage(type + ' ' + event.target.id, '*'));
    }
  </script>`;
  const inner = rig.site.page(`<button id="go">Go</button><input id="field" aria-label="Field">${report}`, {
    host: 'c.test',
  });
  const middle = rig.site.page(
    `<p>Middle</p><iframe src="${inner}" style="margin: 20px; border: 9px solid"></iframe>`,
    { host: 'b.test' },
  );
  const tab = await rig.openShared(
    `<script>const log = []; onmessage = ({ data }) => log.push(data)</script>
    <iframe src="${middle}" width="500" height="300" style="margin-top: 2000px"></iframe>`,
    hidden,
  );
  const outline = await tab.ok('get_dom_snapshot', { filter: 'interactive' });
  const [go, field] = [refIn(outline, '"Go"'), refIn(outline, '"Field"')];
  const steps = [
    { action: 'click', ref: go },
    { action: 'hover', ref: field },
    { action: 'type', ref: field, text: 'deep' },
    { action: 'press', ref: field, key: 'Home' },
    { action: 'scroll', ref: go, dy: 10 },
  ];
  assert.match(await tab.ok('act', { steps, trusted }), /with trusted input/);
  const expected = ['click go', 'mouseover field', 'input field', 'keydown field', 'wheel go'];
  await until(() => tab.evaluate((all) => all.every((entry) => log.includes(entry)), expected));
});

test('a double click and a chord arrive with every event that a person causes', async () => {
  const tab = await rig.openShared(TARGET, hidden);
  await tab.ok('click', { selector: '#target', count: 2, trusted });
  await tab.ok('press_key', { key: 'Control+Shift+K', trusted });
  assert.deepEqual(await tab.evaluate('log'), [
    ...['mousedown', 'click', 'mousedown', 'click', 'dblclick'].map((type) => `${type} target`),
    ...['keydown Control', 'keydown Shift', 'keydown K', 'keyup K', 'keyup Shift', 'keyup Control'],
  ]);
});

test('an HTML drag carries its data to the drop zone', async () => {
  const tab = await rig.openShared(
    `<p id="card" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card 7')">Card</p>
    <p id="zone" style="height: 200px" ondragover="event.preventDefault()" ondrop="log.push(event.dataTransfer.getData('text/plain'))">Zone</p>${LOG}`,
    hidden,
  );
  await tab.ok('act', { steps: [{ action: 'drag', selector: '#card', to: { selector: '#zone' } }], trusted });
  assert.deepEqual(await tab.evaluate('log'), ['mousedown card', 'card 7', 'drop zone']);
});

test('a press is stopped when something else slides under the pointer', async () => {
  const tab = await rig.openShared(
    `${TARGET}<button id="buy" hidden style="position: fixed; inset: 0">Buy</button>
    <script>target.onpointermove = () => { buy.hidden = false }</script>`,
    hidden,
  );
  const { code, text } = await tab.call('click', { selector: '#target', trusted });
  assert.equal(code, 'COVERED', text);
  assert.deepEqual(await tab.evaluate('log'), []);
});

test("real input neither reads nor replaces the user's clipboard", async () => {
  const mine = await rig.open('<input id="field" value="my secret"><script>field.select()</script>');
  const edit = (command) =>
    mine.withSession((session) => session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', commands: [command] }));
  await edit('copy');
  const tab = await rig.openShared(`<input id="field" value="page text"><input id="empty">${LOG}`, hidden);
  await tab.ok('click', { selector: '#empty', button: 'middle', trusted });
  assert.ok((await tab.call('press_key', { selector: '#empty', key: 'Mod+v', trusted })).isError);
  assert.equal(await tab.evaluate('empty.value'), '');
  const steps = ['Mod+a', 'Mod+c'].map((key) => ({ action: 'press', selector: '#field', key }));
  await tab.ok('act', { steps, trusted });
  await mine.evaluate('field.value = ""');
  await edit('paste');
  assert.equal(await mine.evaluate('field.value'), 'my secret');
});

test('the setting makes input trusted, and the result says which way was used', async () => {
  await rig.settings({ preferTrusted: true });
  const tab = await rig.openShared(TARGET, hidden);
  assert.doesNotMatch(await tab.ok('click', { selector: '#target', trusted: false }), /with trusted input/);
  assert.deepEqual(await tab.evaluate('log'), []);
  assert.match(await tab.ok('click', { selector: '#target' }), /with trusted input/);
  assert.deepEqual(await tab.evaluate('log'), ['mousedown target', 'click target']);
});

test('a trusted click on a link reports the new page', async () => {
  const next = rig.site.page('<title>Next page</title>');
  const tab = await rig.openShared(`<a href="${next}">On</a>`, hidden);
  assert.ok((await tab.ok('click', { selector: 'a', trusted })).includes(next));
});
