import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { WireCode } from '../../../../protocol/wire/errors.ts';
import { methods } from '../../../../protocol/wire/methods.ts';
import { until } from '../../src/trial/until.ts';
import { held, never, text } from './fake-browser.ts';
import { toolCall, useHub } from './setting.ts';

const hub = useHub();
let conversations = 0;
const newClient = () => hub.client({ name: `conversation ${conversations++}` });
const twoBrowsers = async () => [await hub.browser('aaaa'), await hub.browser('bbbb')];

describe('the route tab', () => {
  test('follows the handle, and then the last tab of each conversation', async () => {
    await twoBrowsers();
    const clients = [await hub.client({ era: 'legacy' }), await hub.client({ era: 'legacy' }), await newClient()];
    const tabs = ['aaaa:1', 'bbbb:1', 'bbbb:2'];
    for (const [index, client] of clients.entries()) await client.ok('click', { tabId: tabs[index] });
    const again = await Promise.all(clients.map((client) => client.ok('click')));
    assert.deepEqual(again, ['aaaa click aaaa:1', 'bbbb click bbbb:1', 'bbbb click bbbb:2']);
  });

  test('tells conversations apart by thread, header and token', async () => {
    const browser = await hub.browser('aaaa');
    const headers = { 'Tabduct-Conversation': 'bridge' };
    const other = { ...headers, authorization: `Bearer ${(await hub.tokens.ensure('other')).secret}` };
    await hub.post(toolCall('click', { tabId: 'aaaa:1' }), { headers });
    await hub.post(toolCall('click', {}, { _meta: { threadId: 'thread' } }), { headers });
    await hub.post(toolCall('click'), { headers: other });
    await hub.post(toolCall('click'), { headers });
    assert.deepEqual(
      browser.calls.slice(1).map((call) => [call.agent.conversation, call.arguments.tabId]),
      [
        ['thread', undefined],
        ['bridge', undefined],
        ['bridge', 'aaaa:1'],
      ],
    );
  });

  test('with no tab named, takes the only one in any browser, or lists them', async () => {
    const [a, b] = await twoBrowsers();
    const client = await newClient();
    assert.match((await client.call('click')).text, /^TAB_NOT_FOUND.*\nNext: .*Share Current Tab.*\n.*not_started/);
    a.tabs = ['aaaa:1'];
    b.tabs = ['bbbb:7'];
    assert.match((await client.call('click')).text, /^AMBIGUOUS_TAB.*\naaaa:1 "A tab"\nbbbb:7 "A tab"/);
    a.tabs = [];
    assert.equal(await client.ok('click'), 'bbbb click bbbb:7');
    assert.deepEqual(a.calls, []);
  });

  test('never moves to another browser when the last tab went with its own', async () => {
    const [a, b] = await twoBrowsers();
    b.tabs = ['bbbb:1'];
    const client = await newClient();
    await client.ok('click', { tabId: 'aaaa:1' });
    await a.stop();
    await until(async () => (await hub.status()).instances.length === 1);
    assert.equal((await client.call('click')).code, 'TAB_NOT_FOUND');
    assert.deepEqual(b.calls, []);
  });

  test('a lost connection gives an unknown outcome, and the change is not sent again', async () => {
    const first = await hub.browser('aaaa');
    first.onCall = () => first.quit().then(never);
    const client = await newClient();
    assert.match((await client.call('click', { tabId: 'aaaa:1' })).text, /^BROWSER_LOST.*\n.*\nOutcome: unknown/);
    const second = await hub.browser('aaaa');
    await client.ok('list_tabs');
    assert.deepEqual(
      second.calls.map(({ tool }) => tool),
      ['list_tabs'],
    );
  });

  test('a result that breaks the schema, and a tool that the extension lacks, are errors', async () => {
    const browser = await hub.browser('aaaa', { tools: ['click'] });
    browser.onCall = () => ({ content: 'text' });
    const client = await newClient();
    assert.match((await client.call('click')).text, /^INTERNAL.*\n.*\nOutcome: unknown/);
    assert.match((await client.call('screenshot')).text, /^UNKNOWN_TOOL.*\nNext: .*update/);
  });
});

test('the route instance follows instanceId or a token, and never guesses', async () => {
  await twoBrowsers();
  const client = await newClient();
  const url = 'about:blank';
  assert.match((await client.call('open_tab', { url })).text, /^AMBIGUOUS_INSTANCE.*"AAAA" \(aaaa\), "BBBB" \(bbbb\)/);
  assert.match(await client.ok('open_tab', { url, instanceId: 'bbbb' }), /^bbbb/);
  assert.match(await client.ok('commit', { token: 'aaaa:xyz' }), /^aaaa/);
  assert.equal((await client.call('open_tab', { url, instanceId: 'cccc' })).code, 'NO_BROWSER');
  assert.equal((await client.call('commit', { token: 'xyz' })).code, 'APPROVAL_VOID');
});

describe('the route all', () => {
  test('joins what the browsers say, unless one is named', async () => {
    const [a, b] = await twoBrowsers();
    a.onCall = () => text('from a');
    b.onCall = () => text('from b');
    const client = await newClient();
    assert.equal(await client.ok('list_tabs'), 'from a\nfrom b');
    assert.equal(await client.ok('list_tabs', { instanceId: 'bbbb' }), 'from b');
    assert.equal(await client.ok('find', { cursor: 'aaaa:2' }), 'from a');
    a.onCall = () => text('TIMEOUT: no', { isError: true });
    assert.equal(await client.ok('list_tabs'), 'TIMEOUT: no\nfrom b');
    b.onCall = () => ({ content: [] });
    assert.equal((await client.call('list_tabs')).code, 'TIMEOUT');
    a.onCall = b.onCall;
    assert.match(await client.ok('list_tabs'), /No tab is shared.*Share Current Tab/);
  });

  test('names a browser that does not answer, holds up no other, and takes it back', async () => {
    const [a, b] = await twoBrowsers();
    a.stuck = held();
    b.tabs = ['bbbb:1'];
    const client = await newClient();
    const [listed, others, revoked] = await Promise.all([
      client.ok('list_tabs'),
      b.peer.request(methods.listBrowsers, {}),
      b.peer.request(methods.controlBrowsers, { control: { action: 'revoke_all' } }),
    ]);
    assert.match(listed, /^Browser "AAAA" \(aaaa\) did not answer\.\nbbbb list_tabs/);
    assert.deepEqual(others.browsers, [{ instanceId: 'aaaa', label: 'AAAA' }]);
    assert.deepEqual(revoked.unanswered, ['AAAA']);
    assert.equal(await client.ok('list_tabs'), listed);
    assert.match((await client.call('click')).text, /^AMBIGUOUS_TAB.*did not answer/s);
    a.stuck.release();
    await until(() => a.cancelled.length && a.controls.length);
    assert.equal(a.calls.length, 1, 'once it was known to be stuck, it was not waited for');
    await until(async () => /^aaaa list_tabs/.test(await client.ok('list_tabs')));
  });
});

describe('hello', () => {
  test('a version mismatch names the side to update, whatever else the hello holds', async () => {
    const code = WireCode.versionMismatch;
    await assert.rejects(hub.browser('aaaa', { protocolVersion: 0 }), { code, fix: /Update the extension/ });
    await assert.rejects(hub.browser('aaaa', { protocolVersion: 2, tools: 1 }), { code, fix: /Update the host/ });
  });

  test('comes first, and once', async () => {
    const browser = await hub.socket('aaaa');
    await assert.rejects(browser.peer.request(methods.listBrowsers, {}), { code: WireCode.helloFirst });
    await browser.hello({ unknownField: true });
    await assert.rejects(browser.hello({ instanceId: 'bbbb' }), { code: WireCode.invalidRequest });
  });

  test('a copied profile must take a new id, and gets a label of its own', async () => {
    await hub.browser('aaaa', { label: 'Chrome' });
    await assert.rejects(hub.browser('aaaa'), { code: WireCode.instanceTaken });
    const copy = await hub.browser('bbbb', { label: 'Chrome' });
    assert.equal(copy.welcome.label, 'Chrome 2');
    assert.deepEqual(await copy.peer.request(methods.label, { label: 'Work' }), { label: 'Work' });
    assert.deepEqual(
      (await hub.status()).instances.map(({ label }) => label),
      ['Chrome', 'Work'],
    );
  });

  test('a profile joins by itself only between a Start and a stop of all', async () => {
    const first = await hub.browser('aaaa');
    const joined = await hub.browser('bbbb', { autoJoin: true });
    await first.peer.request(methods.controlBrowsers, { control: { action: 'stop' } });
    assert.deepEqual([first.controls, joined.controls], [[], [{ action: 'stop' }]]);
    await assert.rejects(hub.browser('cccc', { autoJoin: true }), { code: WireCode.notStarted });
  });
});

test('a control message reaches only the browser that it names, and none can grant', async () => {
  const [a, b] = await twoBrowsers();
  const c = await hub.browser('cccc');
  const send = (control, instanceId) => a.peer.request(methods.controlBrowsers, { control, instanceId });
  const unshare = { action: 'unshare', tabId: 'bbbb:1' };
  assert.deepEqual(await send(unshare, 'bbbb'), { unanswered: [] });
  assert.deepEqual(await send(unshare, 'gone'), { unanswered: ['gone'] });
  await assert.rejects(send({ action: 'share', tabId: 'bbbb:1' }), { code: WireCode.invalidParams });
  assert.deepEqual([b.controls, c.controls], [[unshare], []]);
});

test('a browser that dropped out gets the revocation that it missed, before any call', async () => {
  const [a, b] = await twoBrowsers();
  await b.quit();
  await until(async () => (await hub.status()).instances.length === 1);
  await a.peer.request(methods.controlBrowsers, { control: { action: 'revoke_all' } });
  const back = await hub.socket('bbbb');
  back.onCall = () => text(JSON.stringify(back.controls));
  await back.hello();
  assert.equal(await (await newClient()).ok('click', { tabId: 'bbbb:1' }), '[{"action":"revoke_all"}]');
});

test('Silent reaches a browser that connects later, once', async () => {
  const first = await hub.browser('aaaa');
  const control = { action: 'set_silent', silent: true };
  await first.peer.request(methods.controlBrowsers, { control });
  const later = await hub.browser('late');
  await later.stop();
  const again = await hub.browser('late');
  await (await newClient()).ok('list_tabs');
  assert.deepEqual([first.controls, later.controls, again.controls], [[], [control], []]);
});
