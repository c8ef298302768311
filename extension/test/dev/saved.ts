import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ScriptedAgent } from '../../../hosts/node/test/chat/scripted.ts';
import { answering, assertRefused, goTo } from '../consent/helpers.ts';
import { refIn, until } from '../rig/index.ts';
import { part, user } from '../show/support.ts';
import { assertAccessible, becomes, shows } from '../ui/helpers.ts';
import { rig } from './rig.ts';
import { hasMagenta, savedFile, textIn } from './support.ts';

const VALUE = 'Hush &"pa_ss*42é';
const LEAK = /hush|pa\\?_ss/i;
const FULL = { level: 'full' };

const storeSecret = (name, value, ...sites) =>
  rig.command({ type: 'saved', change: { type: 'save_secret', name, value, sites } });
const settings = () => rig.extensionPage('dist/ui/settings.html');

test('a secret from Settings is typed after approval, and no page or script can read the store', async () => {
  const page = await settings();
  await page.press('Add a secret');
  await page.fill('Name of the secret', 'login');
  await page.fill('Value', `${VALUE} `);
  await page.press('Save');
  await shows(page, 'Name at least one site.');
  await page.fill('Sites of the secret', 'A.test, c.test');
  await page.key('Enter');
  await shows(page, /\{\{SECRET:login\}\}\s+a\.test, c\.test/);
  await page.press('Edit login');
  assert.equal(await page.evaluate('document.querySelector("input[type=password]").value'), '');
  await page.fill('Sites of the secret', 'a.test');
  await page.key('Enter');
  await shows(page, /\{\{SECRET:login\}\}\s+a\.test\n/);

  await rig.reloadExtension();
  const tab = await rig.openShared('<input type=password id=field>');
  const { card, text } = await answering(rig, tab.call('type', { selector: 'input', text: '{{SECRET:login}}' }));
  assert.equal(await tab.evaluate('field.value'), VALUE);
  assert.equal(card.question.steps[0].facts.text, '{{SECRET:login}}');
  assert.doesNotMatch(text + JSON.stringify(card), LEAK);
  const reached = await rig.worker.evaluate(`chrome.scripting.executeScript({ target: { tabId: ${tab.chromeId} },
    func: async () => [await chrome.storage.local.get(), await indexedDB.databases(),
      await chrome.runtime.sendMessage({ command: { type: 'saved', change: { type: 'save_secret', name: 'login', sites: ['b.test'] } } })] })`);
  assert.doesNotMatch(JSON.stringify(reached), LEAK);
  assert.match(reached[0].result[2].error, /own pages/);
});

test("a secret goes only into a secret field whose own frame is on one of the secret's sites", async () => {
  await storeSecret('login', VALUE, 'a.test');
  await storeSecret('code', '739153', 'a.test');
  const FIELD = '<input type=password oninput="top.postMessage(value, \'*\')">';
  const HEARS = '<script>window.heard = []; onmessage = ({ data }) => heard.push(data)</script>';
  const frame = (host, extra = '') => `<iframe ${extra} src="${rig.site.page(FIELD, { host })}"></iframe>`;
  const boxes = '<input maxlength=1 oninput="nextElementSibling?.focus()">'.repeat(6);
  const tab = await rig.openShared(
    `${HEARS}<input id=plain><input id=shy type=password onkeydown="plain.focus()"><p id=boxes>${boxes}</p>
    ${frame('c.test')}${frame('a.test', 'sandbox=allow-scripts')}`,
    FULL,
  );
  const type = (on, target, text = '{{SECRET:login}}') => on.call('type', { text, ...target });
  const framesOf = async (on) => (await on.ok('list_frames')).match(/\bf\d+\b/g);
  assertRefused(await type(tab, { selector: '#plain' }), 'NOT_ALLOWED');
  for (const frameId of await framesOf(tab)) {
    const refusal = await type(tab, { frameId, selector: 'input' });
    assert.match(refusal.text, /^NOT_ALLOWED: .* Those that are: none\./);
  }
  assertRefused(await type(tab, { selector: '#shy', trusted: true }), 'NOT_APPLIED');
  assert.match(
    (await type(tab, { selector: '#shy' }, '{{ secret:lgin }}')).text,
    /\{\{SECRET:code\}\}, \{\{SECRET:login\}\}/,
  );
  assert.deepEqual(await tab.evaluate('[plain.value, heard.filter((data) => typeof data === "string")]'), ['', []]);
  await tab.ok('type', { selector: '#boxes :first-child', text: '{{SECRET:code}}' });
  assert.equal(await tab.evaluate('[...boxes.children].map((box) => box.value).join()'), '7,3,9,1,5,3');

  const outer = await rig.openShared(HEARS + FIELD + frame('a.test'), { host: 'b.test', ...FULL });
  assertRefused(await type(outer, { selector: 'input' }), 'NOT_ALLOWED');
  await outer.ok('type', { frameId: (await framesOf(outer))[0], selector: 'input', text: '{{SECRET:login}}' });
  await becomes(() => outer.evaluate('heard.filter((data) => typeof data === "string")'), [VALUE]);
});

test('a secret that the page echoes is in no result, card, log, picture, file or audit line', async () => {
  await storeSecret('login', VALUE, 'a.test');
  rig.site.route('/echo', (request, response) =>
    request.pipe(response.writeHead(200, { 'content-type': 'text/plain' })),
  );
  const tab = await rig.openShared(
    `<meta charset=utf-8><form action=/echo><input type=password id=field><input id=copy name=copy style="color:#f0f"><button>Send</button></form>
    <p>Typed: <b id=echo style="color:#f0f;font-size:30px"></b> <a id=link>Link</a></p><script>field.oninput = () => {
      const { value } = field;
      document.title = copy.value = echo.textContent = localStorage.last = value;
      link.href = '/next?x=' + encodeURIComponent(value);
      history.replaceState(null, '', link.href);
      console.log('typed', value, btoa(unescape(encodeURIComponent(value))));
      performance.mark(value);
      fetch('/echo?' + new URLSearchParams({ note: value }), { method: 'POST', body: JSON.stringify({ note: value }) })
        .then((response) => response.text()).then(() => (window.echoed = true));
    }</script>`,
    FULL,
  );
  await tab.ok('get_performance', { trace: 'start' });
  const seen = [await tab.ok('type', { selector: '#field', text: '{{SECRET:login}}' })];
  await until(() => tab.evaluate('window.echoed'));
  const id = Number(/#(\d+) POST/.exec(await tab.ok('get_network'))[1]);
  const echoing = [
    ['list_tabs', { tabId: undefined }],
    ['get_dom_snapshot'],
    ['find', { text: 'Typed' }],
    ...['markdown', 'text', 'html'].map((format) => ['get_page_content', { format }]),
    ['get_console_logs'],
    ['get_network', { id, body: true }],
    ['execute_script', { code: 'return [field.value]' }],
    ['execute_script', { code: 'throw new Error(field.value)' }],
    ['get_storage', { area: 'local' }],
    ['get_performance', { trace: 'stop' }],
    ['export_page', { format: 'har', body: true }],
  ];
  for (const [tool, args] of echoing) {
    const { text } = await tab.call(tool, args);
    const file = savedFile(text);
    seen.push(file ? await textIn(file) : text);
    assert.match(seen.at(-1), /\{\{SECRET:login\}\}/, tool);
  }
  seen.push(await tab.ok('get_page_content', { format: 'text', selector: '#echo', maxChars: 6 }));
  seen.push(await textIn(savedFile(await tab.ok('export_page', { format: 'pdf' }))));
  assert.match(seen.at(-1), /Typed/);
  assert.equal(hasMagenta((await tab.call('screenshot', { format: 'png' })).images[0]), false);
  await rig.change({ type: 'update_share', target: { tab: tab.chromeId }, options: { level: 'ask' } });
  const { card } = await answering(rig, tab.call('click', { selector: 'button' }), { approved: false });
  assert.match(JSON.stringify(card), /\{\{SECRET:login\}\}/);
  for (const text of [...seen, JSON.stringify(card), readFileSync(join(rig.home, 'audit.jsonl'), 'utf8')]) {
    assert.doesNotMatch(text, LEAK);
    assert.ok(!text.includes(Buffer.from(VALUE).toString('base64').slice(0, 16)));
  }
});

test('a search cannot test guesses against an echoed secret, and no cut or edit leaves a piece of it', async () => {
  await storeSecret('login', VALUE, 'a.test');
  const long = `${'word '.repeat(40)}start ${'.'.repeat(58)} ${VALUE.replace('&', '&amp;')}`;
  const tab = await rig.openShared(
    `<meta charset=utf-8><p>${long}</p><button id=b>${'.'.repeat(50)}${VALUE}</button><a title='${VALUE}' href=/x>Link</a>
    <input id=copy value='${VALUE}'><input type=password id=field maxlength=12><select id=list><option>One</select>`,
    { ...FULL, path: `/at-${encodeURIComponent(VALUE)}` },
  );
  for (const query of [{ text: 'Hush' }, { name: 'pa_ss' }]) assert.match(await tab.ok('find', query), /^No match/);
  assert.doesNotMatch(await tab.ok('find', { text: 'start' }), LEAK);
  assert.match(await tab.ok('find', { text: '{{SECRET:login}}' }), /^\d matches/);
  for (const wait of [{ text: 'Hush' }, { url: 'at-Hush' }])
    assertRefused(await tab.call('wait_for', { ...wait, timeoutMs: 0 }), 'TIMEOUT');
  assert.doesNotMatch(await tab.ok('wait_for', { selector: '#b' }), LEAK);
  await tab.evaluate(`console.log(new Text('.'.repeat(72) + copy.value), b.cloneNode(true))`);
  const logged = await tab.ok('get_console_logs');
  assert.match(logged, /#text "\.+\{\{SECRET:login\}\}"/);
  assert.doesNotMatch(logged, LEAK);
  for (const selector of ['[title^=H]', '[title^=X]'])
    assertRefused(await tab.call('get_page_content', { selector }), 'INVALID_ARGUMENT');
  assertRefused(await tab.call('type', { selector: '#field', text: '{{SECRET:login}}' }), 'INVALID_ARGUMENT');
  const refused = [
    ['press_key', { selector: '#copy', key: 'Backspace' }],
    ['type', { selector: '#copy', text: 'x', clear: false }],
    ['type', { selector: '#field', text: 'pad{{SECRET:login}}' }],
    ['navigate', { url: `${tab.url}?{{SECRET:login}}` }],
    ['execute_script', { code: 'field.value = "{{SECRET:login}}"' }],
    ['set_storage', { area: 'local', name: 'n', value: '{{SECRET:login}}' }],
    [
      'act',
      {
        steps: [
          { action: 'type', selector: '#copy', text: '' },
          { action: 'select', selector: '#list', text: '{{SECRET:login}}' },
        ],
      },
    ],
  ];
  for (const [tool, args] of refused) assertRefused(await tab.call(tool, args), 'NOT_ALLOWED');
  assert.deepEqual(await tab.evaluate('[copy.value, field.value]'), [VALUE, '']);
});

test('a secret is found however it enters a page that has been searched before', async () => {
  const ways = {
    text: 'p.firstChild.data += value',
    'second half': 'p.append(value.slice(4))',
    attribute: 'link.ariaLabel = value',
    element: "p.innerHTML = '<b><button aria-label=' + value + '></button></b>'",
    field: 'field.value = value',
    'known root': 'root.firstChild.ariaLabel = value',
    'late root': 'p.attachShadow({ mode: "closed" }).append(value)',
    flood: 'link.ariaLabel = value; for (let n = 0; n < 10_001; n++) p.title = n',
  };
  const tab = await rig.openShared(
    `<p id=p>Text</p><a id=link href=/>Link</a><input id=field><div id=host></div><div id=late>Zq-later</div>
    <button id=go>Go</button>
    <script>root = host.attachShadow({ mode: 'closed' }); root.innerHTML = '<button>In</button>'</script>`,
    FULL,
  );
  const find = (text) => tab.ok('find', { text });
  const values = Object.keys(ways).map((_, index) => `Hush${index}-word${index}`);
  for (const [index, value] of values.entries()) await storeSecret(`way${index}`, value, 'c.test');
  for (const [index, [way, code]] of Object.entries(ways).entries()) {
    if (way === 'second half') await tab.evaluate('p.append(" Hush")');
    assert.match(await find(`SECRET:way${index}`), /^No match/);
    await tab.evaluate(`{ const value = '${values[index]}'; ${code} }`);
    assert.match(await find(`-word${index}`), /^No match/, way);
    assert.match(await find(`SECRET:way${index}`), /^\d match/, way);
  }
  await storeSecret('stored-later', 'Zq-later', 'c.test');
  assert.match(await find('SECRET:stored-later'), /^\d match/);

  await storeSecret('cut', 'Hush-and-then-cut', 'c.test');
  await tab.evaluate(`go.onclick = () => late.attachShadow({ mode: 'closed' }).innerHTML =
    '<button aria-label=${'.'.repeat(290)}Hush-and-then-cut></button>'`);
  const ref = refIn(await find('Go'), 'Go');
  assert.doesNotMatch(await tab.ok('click', { ref }), LEAK);
  assert.match(await tab.ok('get_dom_snapshot'), /\.{290}\{\{SECRET/);
});

test('a pick gives no piece of a secret, in a label that is cut or in a selector', async () => {
  await storeSecret('login', VALUE, 'a.test');
  await storeSecret('code', '739153', 'a.test');
  const tab = await rig.openShared(`<meta charset=utf-8><button id=739153>${'.'.repeat(50)}${VALUE}</button>`);
  const picked = tab.ok('pick', { reason: 'Which?' });
  await part(tab, 'panel');
  await user(tab).click('button');
  assert.match(await picked, /selector="button"/);
  assert.doesNotMatch(await picked, LEAK);
});

test("a secret in a tab's title does not reach the chat's agent", async () => {
  await storeSecret('login', VALUE, 'a.test');
  const agent = await ScriptedAgent.add(rig.home, 'ada', {});
  const page = { url: 'http://a.test/', title: `Hello ${VALUE}` };
  const params = { chatId: crypto.randomUUID(), agent: 'ada', text: 'Look', page };
  await rig.command({ type: 'chat', name: 'chats/send', params });
  const prompt = JSON.stringify(await until(() => agent.records('prompt')[0]));
  assert.match(prompt, /Hello \{\{SECRET:login\}\}/);
  assert.doesNotMatch(prompt, LEAK);
});

const looks = (tab) => tab.evaluate('[getComputedStyle(document.body).color, window.runs ?? []]');
const [BLACK, RED, BLUE] = ['rgb(0, 0, 0)', 'rgb(255, 0, 0)', 'rgb(0, 0, 255)'];
const noting = (word) => `(window.runs ??= []).push('${word}')`;

test("the user's preset runs where it matches, and an agent's change of it only once the user ticks that", async () => {
  const page = await settings();
  await page.press('Add a page preset');
  await page.fill('Name of the preset', 'Tint');
  await page.fill('Pages', 'styled.test/docs/*');
  await page.fill('CSS', 'body { color: red }');
  await page.fill('Script', noting('user'));
  await page.press('Save');
  await shows(page, 'styled.test/docs/*');
  const tab = await rig.open('<p>Page', { host: 'styled.test', path: '/docs/one' });
  await becomes(() => looks(tab), [RED, ['user']]);
  await tab.evaluate('history.pushState(null, "", "/other")');
  await becomes(() => looks(tab), [BLACK, ['user']]);

  await tab.grant();
  const preset = (args) => tab.call('page_preset', { name: 'Tint', ...args });
  assertRefused(await preset({ action: 'delete' }), 'NOT_ALLOWED');
  assert.match((await preset({ action: 'save', css: 'body { color: blue }', code: noting('agent') })).text, /draft/);
  await goTo(tab, tab.url);
  await becomes(() => looks(tab), [RED, ['user']]);
  const { card } = await answering(rig, preset({ action: 'run' }));
  assert.deepEqual(card.question.steps[0].risks, ['script']);
  assert.deepEqual(await looks(tab), [BLUE, ['user', 'agent']]);
  const content = { name: 'Wide', match: '*.styled.test/*', css: 'p { margin: 0 }', code: '' };
  await rig.command({ type: 'saved', change: { type: 'save_preset', content } });
  assert.match((await preset({ action: 'save', name: 'Wide', code: '1' })).text, /for this site alone/);
  const elsewhere = await rig.openShared('<p>Page');
  assert.equal(await elsewhere.ok('page_preset', { action: 'list' }), 'This site has no presets.');

  const again = await settings();
  await shows(again, /default saved this to replace your preset[\s\S]*push\('agent'\)/);
  await again.press('Add a secret');
  await assertAccessible(again);
  await again.press('Tint (draft)');
  await until(async () => !(await again.has('Tint (draft)')));
  await tab.ok('navigate', { history: 'reload' });
  await becomes(() => looks(tab), [BLUE, ['agent']]);
  await again.press('Delete Tint');
  await again.press('Delete for good: Tint');
  await becomes(() => looks(tab), [BLACK, ['agent']]);
});

test("a preset's script passes a strict security policy once the user allows user scripts", async () => {
  const content = { name: 'Strict', match: 'strict.test/*', css: 'body { color: red }', code: noting('user') };
  await rig.command({ type: 'saved', change: { type: 'save_preset', content } });
  await shows(await settings(), 'Allow user scripts');
  const extensionId = await rig.worker.evaluate('chrome.runtime.id');
  const allow = (id) =>
    chrome.developerPrivate.updateExtensionConfiguration({ extensionId: id, userScriptsAccess: true });
  await (await rig.open('chrome://extensions')).evaluate(allow, extensionId);
  await until(() => rig.worker.evaluate('chrome.userScripts !== undefined'));
  const tab = await rig.open('<p>Page', {
    host: 'strict.test',
    headers: { 'content-security-policy': "default-src 'none'" },
  });
  await becomes(() => looks(tab), [RED, ['user']]);
});
