import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import harSchemas from 'har-schema';
import { advanceClock, answering, assertRefused, goTo, installClock } from '../consent/helpers.ts';
import { until } from '../rig/index.ts';
import { becomes } from '../ui/helpers.ts';
import { filter, rig } from './rig.ts';
import { hasMagenta, savedFile, textIn } from './support.ts';

const FULL = { level: 'full' };
const saved = async (tab, tool, args) => textIn(savedFile(await tab.ok(tool, args)));

test("cookies and storage are the shared site's alone, and reading or removing them asks", async () => {
  const cookies = (...all) => ({ 'set-cookie': all });
  await rig.open('', { host: 'other.shop.test', headers: cookies('sibling=1', 'parent=2; Domain=shop.test') });
  const tab = await rig.openShared(
    '<script>localStorage.key1 = "a\\nb"; localStorage.setItem("length", "x")</script>',
    {
      host: 'www.shop.test',
      headers: cookies('sid=top; HttpOnly; Max-Age=999', 'sid=deep; Path=/admin'),
    },
  );
  const read = await answering(rig, tab.call('get_storage', { area: 'cookies' }), { remember: 'share' });
  assert.deepEqual(read.card.question.steps[0].risks, ['site_data']);
  assert.deepEqual(read.text.match(/^"\w+" = "\w+"/gm), ['"parent" = "2"', '"sid" = "deep"', '"sid" = "top"']);
  assert.match(await tab.ok('get_storage', { area: 'local' }), /"key1" = "a\\nb"\n"length" = "x"/);

  await tab.ok('set_storage', { area: 'session', name: 'n', value: 'v' });
  assert.equal(await tab.evaluate('sessionStorage.n'), 'v');
  assert.match((await tab.call('set_storage', { area: 'cookies', name: 'sid', value: 'x' })).text, /Give the "path"/);
  assertRefused(
    await tab.call('set_storage', { area: 'cookies', name: 'a', value: 'b; Domain=x' }),
    'INVALID_ARGUMENT',
  );
  const set = (name, more) => answering(rig, tab.call('set_storage', { area: 'cookies', name, value: 'new', ...more }));
  assert.deepEqual((await set('sid', { path: '/' })).card.question.steps[0].risks, ['delete']);
  assert.deepEqual((await set('parent')).card.question.steps[0].facts.cookieDomains, ['shop.test']);
  await answering(rig, tab.call('set_storage', { area: 'cookies', name: 'sid', path: '/admin', remove: true }));
  assert.match(
    await tab.ok('get_storage', { area: 'cookies', name: 'sid' }),
    />\n"sid" = "new" .* expires=.* httpOnly\n</,
  );
  assert.match((await answering(rig, tab.call('set_storage', { area: 'cookies', remove: true }))).text, /Removed 2 /);
  const left = await rig.worker.evaluate(() => chrome.cookies.getAll({ domain: 'shop.test' }));
  assert.deepEqual(
    left.map(({ name }) => name),
    ['sibling'],
  );

  await rig.settings({ readOnly: true });
  await tab.ok('get_storage', { area: 'session' });
  assertRefused(await tab.call('set_storage', { area: 'local', name: 'n', value: 'v' }), 'READ_ONLY');
});

test('a cookie that also goes to a blocked site is out of reach, and so is one of another partition', async () => {
  const jar = (more) => ({ url: 'http://localhost/', name: 'chip', secure: true, ...more });
  const all = [
    { url: 'http://a.test/', domain: 'a.test', name: 'sso', value: 'hush' },
    jar({ value: 'own', partitionKey: { topLevelSite: 'http://localhost', hasCrossSiteAncestor: false } }),
    jar({ value: 'hush', partitionKey: { topLevelSite: 'https://c.test' } }),
  ];
  await rig.worker.evaluate((each) => Promise.all(each.map((cookie) => chrome.cookies.set(cookie))), all);
  for (const [host, shown] of [
    ['app.a.test', /nothing.*\n.*out of reach: 1/],
    ['localhost', /"chip" = "own" .*partitioned\n</],
  ]) {
    const tab = await rig.openShared('', { host, ...FULL });
    const text = await tab.ok('get_storage', { area: 'cookies' });
    assert.match(text, shown);
    assert.doesNotMatch(text, /hush/);
    await tab.ok('set_storage', { area: 'cookies', remove: true });
  }
  const left = await rig.worker.evaluate(() => chrome.cookies.getAll({ partitionKey: {} }));
  assert.deepEqual(
    left.flatMap(({ name, value }) => (/sso|chip/.test(name) ? value : [])),
    ['hush', 'hush'],
  );
});

const environment = () => [
  innerWidth,
  matchMedia('(prefers-color-scheme: dark)').matches,
  navigator.language,
  (1234.5).toLocaleString(),
  Intl.DateTimeFormat().resolvedOptions().timeZone,
  navigator.userAgent.includes('Android'),
  navigator.maxTouchPoints,
];

test('emulation outlasts the idle detach and a handoff, and ends with the share that began it', async () => {
  const tab = await rig.open('<meta name=viewport content="width=device-width">', { host: 'localhost' });
  const before = await tab.evaluate(environment);
  const now = () => tab.evaluate(environment);
  await rig.change({ type: 'share_everything', options: { agents: [(await rig.agent('other')).id] } });
  await tab.grant();
  await installClock(rig);
  await tab.ok('emulate', { mobile: true, colorScheme: 'dark', locale: 'de_de' });
  await tab.ok('emulate', { timeZone: 'asia/tokyo', latitude: 35.5, longitude: 139.5 });
  const emulated = [390, true, 'de-DE', '1.234,5', 'Asia/Tokyo', true, 5];
  await advanceClock(rig, 21_000);
  await tab.ok('navigate', { history: 'reload' });
  assert.deepEqual(await now(), emulated);
  assertRefused(await tab.call('emulate', { timeZone: 'Mars/Base' }), 'INVALID_ARGUMENT');

  const handoff = tab.call('handoff', { reason: 'Look' });
  await becomes(now, before);
  await answering(rig, handoff);
  await becomes(now, emulated);

  const { id } = (await rig.view()).consent.shares.find(({ scope }) => scope === 'tab');
  await rig.change({ type: 'update_share', target: { share: id }, options: { agents: ['nobody'] } });
  await becomes(now, before);
});

test('a page gets the emulated position unasked, and the site gains no permission by it', async () => {
  const WATCH = 'seen = []; navigator.geolocation.watchPosition(({ coords }) => seen.push(coords.latitude))';
  const permission = (on) => on.evaluate("navigator.permissions.query({ name: 'geolocation' }).then((it) => it.state)");
  const other = await rig.open('<p>Other', { host: 'localhost' });
  const tab = await rig.openShared('<p>Map', { host: 'localhost' });
  await tab.ok('emulate', { latitude: 35.5, longitude: 139.5 });
  const latitude = 'new Promise((ok) => navigator.geolocation.getCurrentPosition((at) => ok(at.coords.latitude)))';
  assert.equal(await tab.evaluate(latitude), 35.5);
  await tab.ok('navigate', { url: rig.site.page(`<script>${WATCH}</script>`, { host: 'localhost' }) });
  await becomes(() => tab.evaluate('seen'), [35.5]);
  await tab.ok('emulate', { latitude: -3, longitude: 0 });
  await becomes(() => tab.evaluate('seen'), [35.5, -3]);
  assert.deepEqual([await permission(tab), await permission(other)], ['granted', 'prompt']);
  await tab.ok('navigate', { history: 'back' });
  await becomes(() => permission(tab), 'granted');
  await tab.ok('emulate', { reset: true });
  assert.equal(await permission(tab), 'prompt');
  await tab.ok('emulate', { latitude: 1, longitude: 1 });
  for (const held of [true, false]) {
    await rig.change({ type: 'hold', tab: tab.chromeId, held });
    await becomes(() => permission(tab), held ? 'prompt' : 'granted');
  }
  await rig.change({ type: 'revoke_all' });
  await becomes(() => permission(tab), 'prompt');
});

test('a slow network delays requests, offline fails them, and a revoke undoes it', async () => {
  const tab = await rig.openShared('<p>Page');
  const timed = () =>
    tab.evaluate(async () => {
      const start = performance.now();
      return fetch('/none').then(
        () => performance.now() - start,
        () => 'failed',
      );
    });
  await tab.ok('emulate', { network: '4g' });
  assert.ok((await timed()) >= 150);
  await tab.ok('emulate', { network: 'offline' });
  assert.equal(await timed(), 'failed');
  assert.equal(await tab.ok('emulate', { reset: true }), 'Nothing is emulated.');
  assert.notEqual(await timed(), 'failed');
  await tab.ok('emulate', { network: 'offline' });
  await rig.change({ type: 'revoke_all' });
  await until(async () => (await timed()) !== 'failed');
});

test('emulation does not follow the tab to a site that only another agent may work on', async () => {
  const away = rig.site.page('Away', { host: 'c.test' });
  const tab = await rig.openShared('<p>Page');
  const isDark = () => tab.evaluate('matchMedia("(prefers-color-scheme: dark)").matches');
  await rig.change({ type: 'share_everything', options: { agents: [(await rig.agent('other')).id] } });
  await tab.ok('emulate', { colorScheme: 'dark' });
  assert.equal(await isDark(), true);
  await goTo(tab, away);
  await becomes(isDark, false);
});

test('on an emulated phone, masks and real clicks land, and a full-page screenshot keeps the viewport', async () => {
  const body = `<input type=password value=hunter2 style="background:#f0f;margin:200px 0 0 150px">
    <p style="width:900px;height:1500px"><span onclick="this.id='hit'" style="margin-left:250px">Here</span>`;
  for (const head of ['', '<meta name=viewport content="width=device-width, initial-scale=1">']) {
    const tab = await rig.openShared(head + body);
    await tab.ok('emulate', { mobile: true, pixelRatio: 2 });
    for (const fullPage of [false, true]) {
      const { images, text } = await tab.call('screenshot', { format: 'png', fullPage });
      assert.match(text, /1 filled secret field/);
      assert.equal(hasMagenta(images[0]), false, `${head} ${fullPage}`);
    }
    assert.equal(await tab.evaluate('screen.width'), 390);
    await tab.ok('click', { selector: 'span', trusted: true });
    assert.equal(await tab.evaluate('document.querySelector("span").id'), 'hit');
  }
});

test('web vitals cover what happened before the call, and name the elements', async () => {
  const tab = await rig.openShared(`<h1 id=hero>Large heading</h1>
    <p id=slow onclick="for (const end = Date.now() + 120; Date.now() < end; );">Slow`);
  await until(() => tab.evaluate('performance.getEntriesByType("paint").length === 2'));
  const text = await tab.ok('get_performance');
  assert.match(text, /^TTFB \d+ ms .*\nFCP \d+ ms .*\nLCP \d+ ms \S+ at "#hero" .*\nCLS 0.000 good\nINP none/);
  await tab.ok('click', { selector: '#slow', trusted: true });
  const [, handlers] = await until(async () => /INP \d+ ms .*handlers (\d+)/.exec(await tab.ok('get_performance')));
  assert.ok(handlers >= 100);
});

test('a trace holds nothing of a blocked frame or another tab in the same process', async () => {
  const work = (
    name,
  ) => `<script>function ${name}Work() { performance.mark('${name}-mark'); fetch('/${name}?token=abc') }
    onmessage = ({ source }) => { ${name}Work(); source.postMessage('done', '*') }; setTimeout(${name}Work)</script>`;
  const frame = rig.site.page(work('stranger'), { host: 'blocked.a.test', path: '/stranger-frame' });
  const tab = await rig.openShared(
    `${work('own')}<p>Page</p><iframe src="${frame}"></iframe><iframe src="${rig.site.page('Leaves')}"></iframe>`,
  );
  await tab.ok('get_performance', { trace: 'start' });
  await tab.ok('navigate', { history: 'reload' });
  const far = rig.site.page(`<script>setTimeout(function strangerFar() { top.postMessage('far', '*') })</script>`, {
    host: 'blocked.test',
  });
  await tab.evaluate(`new Promise((done) => { onmessage = () => done(); frames[1].location = '${far}' })`);
  const popup = rig.site.page(`${work('stranger')}<script>strangerWork(); opener.postMessage('done', '*')</script>`);
  await tab.withSession((session) =>
    session.send('Runtime.evaluate', {
      expression: `new Promise((done) => { onmessage = () => setTimeout(function longWork() {
        for (const end = Date.now() + 80; Date.now() < end; ); done() }); open('${popup}') })`,
      userGesture: true,
      awaitPromise: true,
    }),
  );
  const reply = await tab.ok('get_performance', { trace: 'stop' });
  assert.match(reply, /Tasks over 50 ms: [1-9]/);
  const trace = await textIn(savedFile(reply));
  for (const own of ['own-mark', 'ownWork', 'longWork', '/own?token=(masked)']) assert.ok(trace.includes(own), own);
  assert.ok(JSON.parse(trace).traceEvents.some(({ name }) => name === 'Layout'));
  assert.equal(JSON.parse(trace).traceEvents[0].args.data.frames[0].url, tab.url);
  assert.doesNotMatch(trace, /stranger|blocked\.a|token=abc/);

  await tab.ok('get_performance', { trace: 'start' });
  await goTo(tab, rig.site.page('Away', { host: 'c.test' }));
  await tab.ok('navigate', { url: tab.url });
  assert.match((await tab.call('get_performance', { trace: 'stop' })).text, /No trace of yours/);
});

test('a HAR masks credentials, leaves out blocked sites, and asks before it holds bodies', async () => {
  const ajv = addFormats(new Ajv({ schemas: Object.values(harSchemas), strict: false, validateSchema: false }));
  rig.site.route('/api', (_request, response) =>
    response
      .writeHead(200, { 'content-type': 'application/json', 'set-cookie': 'sid=hush-cookie' })
      .end('{"name":"Ada","token":"hush-reply"}'),
  );
  const tab = await rig.openShared('<p>Page');
  await tab.ok('get_network');
  await tab.evaluate(
    async (blocked) => {
      const init = { method: 'POST', headers: { authorization: 'Bearer hush-header' }, body: 'user=ada&password=hush' };
      await (await fetch('/api?page=2&api_key=hush-url', init)).text();
      await fetch(blocked, { mode: 'no-cors' });
    },
    rig.site.url('/hush', 'blocked.test'),
  );
  await until(async () => /POST 200 .*ms/.test(await tab.ok('get_network')));
  const plain = await saved(tab, 'export_page', { format: 'har' });
  const full = await textIn(
    savedFile((await answering(rig, tab.call('export_page', { format: 'har', body: true }))).text),
  );
  assert.doesNotMatch(plain, /hush|blocked\.test|Ada/);
  assert.doesNotMatch(full, /hush|blocked\.test/);
  for (const har of [plain, full]) assert.ok(ajv.validate('har.json', JSON.parse(har)), ajv.errorsText());
  const { request, response, time, timings } = JSON.parse(full).log.entries.find(
    (entry) => entry.request.method === 'POST',
  );
  assert.equal(timings.blocked + timings.wait + timings.receive, time);
  assert.deepEqual(request.queryString[0], { name: 'page', value: '2' });
  assert.equal(request.postData.text, 'user=ada&password=(masked)');
  assert.deepEqual([response.status, response.content.text], [200, '{"name":"Ada","token":"(masked)"}']);
});

test('a PDF leaves out blocked frames and secret fields, also those that only printing shows', async () => {
  const field = (name) => `<input autocomplete=one-time-code value=hush-${name} style="transition:all 9s">`;
  const blocked = rig.site.page('hush-frame', { host: 'blocked.test' });
  const allowed = rig.site.page(`Framed ${field('framed')}<iframe src="${blocked}"></iframe>`, { host: 'c.test' });
  const drawing =
    '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="40"><text y="20">hush-picture</text></svg>';
  const picture = rig.site
    .route('/p.svg', (_request, response) => response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(drawing))
    .replace('a.test', 'blocked.test');
  const tab = await rig.openShared(`<title>Report</title>
    <style>.print { display: none } @media print { .print { display: block } * { visibility: visible !important } }</style>
    <h1>Heading</h1><input value=Ordinary>${field('top')}<a href="/next?token=hush">Link</a><a href="/kept">Link</a>
    <div><template shadowrootmode=closed>${field('shadow')}</template></div>
    <img src="${picture}"><p style="height:40px;background:url(${picture})">Over</p>
    <iframe src="${allowed}" height=300></iframe><iframe class=print src="${blocked}"></iframe>
    <script>onbeforeprint = () => document.body.insertAdjacentHTML('beforeend', '${field('late')}')</script>`);
  const file = savedFile(await tab.ok('export_page', { format: 'pdf' }));
  const text = await textIn(file);
  assert.doesNotMatch(text, /hush/);
  for (const shown of ['Heading', 'Ordinary', 'Framed', 'Over', '/Title (Report)', '/kept)'])
    assert.ok(text.includes(shown), shown);
  assert.doesNotMatch(await tab.evaluate('document.body.innerHTML'), /data-tabduct/);
  const viewer = rig.site.route('/a.pdf', (_request, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(file),
  );
  assertRefused(await (await rig.openShared(viewer)).call('export_page', { format: 'pdf' }), 'WRONG_TARGET');
  const unpictured = await rig.openShared('<p>Page', { screenshots: false });
  assertRefused(await unpictured.call('export_page', { format: 'pdf' }), 'NOT_ALLOWED');
});

const declaring = (name, execute) => `<script>window.withdraw = new AbortController();
  document.modelContext.registerTool({ name: '${name}', description: 'About ${name}', execute: ${execute},
    inputSchema: { type: 'object', properties: { a: { type: 'number' } } }, annotations: { readOnlyHint: true } },
    { signal: withdraw.signal })</script>`;

test("a page's tools are listed by frame, and calling one asks whatever the page says of it", async () => {
  await rig.settings({ filter: { ...filter, block: ['127.0.0.1'] } });
  const frame = (name, host) =>
    `<iframe allow=tools src="${rig.site.page(declaring(name, '() => "inside"'), { host })}"></iframe>`;
  const tab = await rig.openShared(
    `${declaring('add', '({ a }) => ({ sum: (window.ran = a.valueOf() + 1) })')}${frame('framed', 'localhost')}${frame('hush', '127.0.0.1')}`,
    { host: 'localhost' },
  );
  const list = await tab.ok('list_page_tools');
  assert.match(list, /"add" readOnlyHint: "About add"\n {2}args: \{.*"a"/);
  assert.doesNotMatch(list, /hush/);
  const [, frameId] = /"framed" frameId=(\w+)/.exec(list);
  const add = (args) => tab.call('call_page_tool', { name: 'add', args });
  assertRefused(await answering(rig, add({ a: 1 }), { approved: false }), 'APPROVAL_DENIED');
  assert.equal(await tab.evaluate('window.ran'), undefined);
  const { card, text } = await answering(rig, add({ a: 2 }), { remember: 'share' });
  assert.deepEqual(
    [card.question.steps[0].risks, card.question.steps[0].facts.description],
    [['page_tool'], 'About add'],
  );
  assert.match(text, /\{"sum":3\}/);
  assertRefused(await add({}), 'SCRIPT_FAILED');
  assertRefused(await tab.call('call_page_tool', { name: 'framed' }), 'TARGET_NOT_FOUND');
  assert.match(await tab.ok('call_page_tool', { name: 'framed', frameId }), /inside/);
  assert.match(await (await rig.openShared('Not secure')).ok('list_page_tools'), /no WebMCP/);
});

test('a form that declares itself a tool is filled in, and sent if it allows that', async () => {
  const action = rig.site.page('Results');
  const form = `<form toolname=search tooldescription=Search toolautosubmit action="${new URL(action).pathname}"><input name=q></form>`;
  const manual = '<form toolname=draft tooldescription=Draft><input name=note id=note><button>Send</button></form>';
  const tab = await rig.openShared(form + manual, { host: 'localhost', ...FULL });
  assert.match(await tab.ok('call_page_tool', { name: 'draft', args: { note: 'Hi' } }), /filled in a form/);
  assert.equal(await tab.evaluate('note.value'), 'Hi');
  assert.match(await tab.ok('call_page_tool', { name: 'search', args: { q: 'cats' } }), /page elsewhere/);
  await until(async () => (await tab.info()).url.endsWith('?q=cats'));
});
