import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { request } from 'undici';
import { cliScript, packageRoot } from '../../hosts/node/src/setup/app.ts';
import { refIn, until, useRig } from './rig/index.ts';
import { processesUsing } from './rig/processes.ts';

const rig = useRig();

const FORM = `
  import { useState } from 'react';
  import { createRoot } from 'react-dom/client';
  function Form() {
    const [state, setState] = useState({ name: '', note: 'old', size: 'S', gift: false });
    const bind = (key, property = 'value') => ({
      [property]: state[key],
      onChange: ({ target }) => setState((now) => ({ ...now, [key]: target[property] })),
    });
    return (
      <form onSubmit={(event) => { event.preventDefault(); window.saved = state; setTimeout(() => document.body.append('Saved'), 50); }}>
        <label>Name <input {...bind('name')} /></label>
        <label>Note <textarea {...bind('note')} /></label>
        <label>Size <select {...bind('size')}><option value="S">Small</option><option value="L">Large</option></select></label>
        <label><input type="checkbox" {...bind('gift', 'checked')} /> Gift</label>
        <button disabled={!state.name}>Save</button>
      </form>
    );
  }
  createRoot(document.querySelector('main')).render(<Form />);`;

/** The checkbox of a to-do has no name: it is the one just before the item's text. */
function checkboxBefore(outline, text) {
  const lines = outline.split('\n');
  const upToItem = lines.slice(0, lines.findIndex((line) => line.includes(text)) + 1);
  return refIn(upToItem.reverse().join('\n'), 'checkbox');
}

for (const [era, host] of [
  ['modern', 'a.test'],
  ['legacy', 'b.test'],
]) {
  test(`a ${era} client adds and completes items in TodoMVC`, async () => {
    rig.site.folder('/todo', join(packageRoot, 'node_modules/todomvc/examples/vanillajs'));
    const tab = await rig.open(rig.site.url('/todo/index.html', host));
    await tab.share();
    const client = await rig.client({ era });
    assert.match(await client.ok('list_tabs'), new RegExp(`${tab.tabId} .*TodoMVC`));
    assert.ok((await client.ok('get_active_tab')).includes(tab.tabId));

    const field = refIn(await client.ok('get_dom_snapshot'), 'What needs to be done?');
    for (const text of ['Buy milk', 'Walk the dog', 'Grüße 日本']) {
      await client.ok('type', { ref: field, text });
      await client.ok('press_key', { ref: field, key: 'Enter' });
    }
    await client.ok('click', { ref: checkboxBefore(await client.ok('get_dom_snapshot'), 'Walk the dog') });
    await client.ok('wait_for', { text: '2 items left' });

    const { todos } = await tab.evaluate(() => JSON.parse(localStorage['todos-vanillajs']));
    assert.deepEqual(
      todos.map(({ title, completed }) => [title, completed]),
      [
        ['Buy milk', false],
        ['Walk the dog', true],
        ['Grüße 日本', false],
      ],
    );
    await client.ok('navigate', { url: rig.site.url('/todo/index.html?again#/completed', host) });
    const text = await client.ok('get_page_content', { format: 'text' });
    assert.match(text, /Walk the dog/);
    assert.doesNotMatch(text, /Buy milk/);
    const { images } = await client.call('screenshot');
    assert.match(images[0].mimeType, /^image\//);
  });
}

test("a client fills a React-controlled form, and React's state holds the values", async () => {
  const tab = await rig.openShared(`<main></main>${await rig.site.bundle(FORM)}`);
  await tab.ok('wait_for', { text: 'Gift' });
  const outline = await tab.ok('get_dom_snapshot');
  await tab.ok('type', { ref: refIn(outline, 'textbox "Name'), text: 'Zoë' });
  await tab.ok('type', { ref: refIn(outline, 'textbox "Note'), text: 'two\nlines' });
  await tab.ok('act', { steps: [{ action: 'select', ref: refIn(outline, '"Size'), text: 'Large' }] });
  await tab.ok('click', { ref: refIn(outline, 'checkbox "Gift"') });
  await tab.ok('click', { ref: refIn(outline, 'button "Save"') });
  await tab.ok('wait_for', { text: 'Saved' });
  assert.deepEqual(await tab.evaluate('saved'), { name: 'Zoë', note: 'two\nlines', size: 'L', gift: true });
});

test('Settings shows the endpoint and the token that `tabduct token` prints', async () => {
  const printed = execFileSync(process.execPath, [cliScript(packageRoot), 'token'], { env: rig.env, encoding: 'utf8' });
  const settings = await rig.extensionPage('dist/ui/settings.html');
  const values = () => settings.evaluate(() => [...document.querySelectorAll('input')].map(({ value }) => value));
  await until(async () => (await values()).includes(rig.endpoint));
  assert.ok((await values()).includes(printed.trim()));
});

test('the endpoint refuses a missing or wrong token, an Origin header and a foreign Host', async () => {
  const statusWith = async (headers) => {
    const { statusCode, body } = await request(rig.endpoint, {
      method: 'POST',
      headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...headers },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
    });
    await body.dump();
    return statusCode;
  };
  const authorization = `Bearer ${rig.token}`;
  assert.equal(await statusWith({ authorization }), 200);
  assert.equal(await statusWith({}), 401);
  assert.equal(await statusWith({ authorization: `${authorization}x` }), 401);
  assert.equal(await statusWith({ authorization, origin: 'http://a.test' }), 403);
  assert.equal(await statusWith({ authorization, host: `a.test:${rig.port}` }), 403);
});

test('a tab that is not shared cannot be told from one that does not exist', async () => {
  const shared = await rig.openShared('<title>Open book</title>');
  const hidden = await rig.open('<title>Diary</title><button onclick="window.clicked = true">Diary</button>', {
    host: 'private.test',
  });
  const listing = await rig.ok('list_tabs');
  assert.match(listing, /Open book/);
  assert.doesNotMatch(listing + (await rig.call('get_active_tab')).text, /Diary|private/);
  const never = shared.tabId.replace(/\d+$/, '99999');
  for (const [tool, args] of [
    ['get_dom_snapshot'],
    ['get_page_content'],
    ['screenshot'],
    ['click', { selector: 'button' }],
  ]) {
    const reply = await hidden.call(tool, args);
    assert.equal(reply.code, 'TAB_NOT_FOUND');
    assert.deepEqual(reply, await rig.call(tool, { ...args, tabId: never }));
  }
  assert.equal(await hidden.evaluate('window.clicked'), undefined);
});

test('Share Everything shows every tab, and Revoke all sharing hides them again', async () => {
  await rig.open('<title>One</title>');
  await rig.open('<title>Two</title>', { host: 'b.test' });
  const listed = async () => (await rig.ok('list_tabs')).match(/"(One|Two)"/g)?.length ?? 0;
  await rig.extension.pressInPopup('Share Everything', async () => (await listed()) === 2);
  await rig.extension.pressInPopup('Revoke all sharing', async () => (await listed()) === 0);
  assert.deepEqual((await rig.view()).consent.shares, []);
});

test('an error about a bad argument names it', async () => {
  const tab = await rig.openShared('<input>');
  for (const [tool, args, name] of [
    ['type', { selector: 'input' }, 'text'],
    ['click', { ref: 5 }, 'ref'],
    ['get_page_content', { format: 'pdf' }, 'format'],
    ['navigate', { address: 'http://a.test' }, 'address'],
  ]) {
    const { code, text } = await tab.call(tool, args);
    assert.equal(code, 'INVALID_ARGUMENT');
    assert.ok(text.includes(`"${name}"`), text);
  }
});

const skip = process.platform !== 'linux' && 'finds the host through /proc, which only Linux has';

test('closing the browser, or its crash, leaves no host behind', { skip }, async () => {
  const hosts = () => processesUsing(rig.home).filter(({ command }) => /host\.cjs|tabduct-host/.test(command));
  for (const end of [() => rig.quit(), () => rig.kill()]) {
    if (!rig.running) await rig.restart();
    await until(() => hosts().length === 1);
    await end();
    await until(() => hosts().length === 0);
    assert.equal((await rig.call('list_tabs')).code, 'NO_BROWSER');
  }
});
