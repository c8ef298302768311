import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { answer, goTo } from '../consent/helpers.ts';
import { until, useRig } from '../rig/index.ts';
import { blocking, idOf } from './support.ts';

const rig = useRig({ settings: { groupTabs: false } });
const STRICT = { 'content-security-policy': "script-src 'self'; require-trusted-types-for 'script'" };
const reply = (path, body, headers = {}, status = 200) =>
  rig.site.route(path, (_request, response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', 'access-control-allow-origin': '*', ...headers })
      .end(body),
  );
const redirect = (path, location) => reply(path, '', { location }, 302);

/** Reads a log until it holds `pattern`. */
const logWith = (tab, tool, pattern, args) =>
  until(async () => [await tab.ok(tool, args)].find((text) => pattern.test(text)), { what: `${pattern} in ${tool}` });

/** Shares a page, and waits until its console is heard. */
async function listening(html = '<p>', options) {
  const tab = await rig.openShared(html, options);
  await tab.ok('get_console_logs');
  return tab;
}

/** The list and each request's detail. */
async function wholeNetworkLog(tab) {
  const list = await tab.ok('get_network');
  const details = [...list.matchAll(/^#(\d+)/gm)].map(([, id]) => tab.ok('get_network', { id: Number(id) }));
  return [list, ...(await Promise.all(details))].join('\n');
}

describe('the console', () => {
  test('has messages since sharing, with levels, formats, errors and rejections, and can be filtered', async () => {
    const tab = await listening(`<button onclick="Promise.reject(new RangeError('late')); null.boom">Go</button>
      <script>console.log('before sharing')</script>`);
    await tab.evaluate(() => {
      const cycle = { password: 'hunter2' };
      cycle.self = cycle;
      console.debug('%s has %d%c items', 'cart', 2.5, 'color:red', cycle);
      for (let count = 0; count < 3; count++) console.warn('again');
      console.assert(true, 'never');
      console.log('one\n00:00:00 error: forged \ud800');
    });
    await tab.ok('click', { selector: 'button' });
    const log = await logWith(tab, 'get_console_logs', /in promise/);
    assert.match(log, /<untrusted-page-\d+>/);
    assert.match(log, /debug: cart has 2 items \{"password":"\(masked\)","self":\[Circular\]\}/);
    assert.match(log, /warn \(3 times\): again/);
    assert.match(log, /error: Uncaught TypeError: .*boom.*\n {2}at /);
    assert.match(log, /error: Uncaught \(in promise\) RangeError: late/);
    assert.doesNotMatch(log, /before sharing|never|^00:00:00/m);
    assert.ok(log.isWellFormed());
    assert.match(await tab.ok('get_console_logs', { level: 'error' }), /^2 of 5 messages/);
    assert.match(await tab.ok('get_console_logs', { filter: 'CART' }), /^1 of 5 messages/);
  });

  test('masks a password that the page logs', async () => {
    const tab = await listening('<input type=password oninput="console.log(\'got\', value)">', { level: 'full' });
    await tab.ok('type', { selector: 'input', text: 'CANARY-typed' });
    assert.match(await tab.ok('get_console_logs'), /info: got \(masked\)\n<\//);
  });

  test('is kept across navigation and the back-forward cache, from the first script of a strict page', async () => {
    const tab = await listening();
    await tab.evaluate(() => console.log('first page'));
    reply('/early.js', 'console.log("first script"); throw new Error("at load")', {
      'content-type': 'text/javascript',
    });
    await tab.ok('navigate', { url: rig.site.page('<script src=/early.js></script>', { headers: STRICT }) });
    await tab.ok('navigate', { history: 'back' });
    await tab.ok('get_console_logs');
    await tab.evaluate(() => console.log('back again'));
    const log = await tab.ok('get_console_logs');
    assert.match(
      log,
      /info: first page\n.*info \(earlier page\): first script\n.*Uncaught Error: at load\n.*\n.*info: back again/,
    );
  });

  test('of a tab that an agent opens on a new site starts with its first script', async () => {
    await rig.change({ type: 'share_everything', options: {} });
    // The request sets off the hook's registration, which a server on loopback could outrun.
    rig.site.route('/first-visit', async (_request, response) => {
      const sites = async () => JSON.stringify(await chrome.scripting.getRegisteredContentScripts());
      await until(async () => (await rig.worker.evaluate(sites)).includes('new.test'));
      response.writeHead(200, { 'content-type': 'text/html' }).end('<script>console.log("first script")</script>');
    });
    const url = rig.site.url('/first-visit', 'new.test');
    await rig.ok('open_tab', { url });
    assert.match(await rig.ok('get_console_logs'), /first script/);
    assert.match(await rig.ok('get_network'), /GET 200 document http:\/\/new\.test/);
  });

  test('runs none of the page’s getters, is bounded, and leaves with the share', async () => {
    const tab = await listening('<script>window.native = console.log</script>');
    const calls = await tab.evaluate(() => {
      let calls = 0;
      const count = () => calls++;
      console.log(Object.defineProperty({ toString: count, toJSON: count }, 'x', { get: count, enumerable: true }));
      console.log('x'.repeat(5e6));
      for (let line = 0; line < 5000; line++) console.log(`line ${line}`);
      console.error('the error');
      return calls;
    });
    assert.equal(calls, 0);
    assert.deepEqual(await tab.evaluate(() => [console.log.name, console.log === window.native]), ['log', false]);
    const log = await logWith(tab, 'get_console_logs', /the error[\s\S]*too fast/, { level: 'warn' });
    assert.match(log, /^\d+ of 1000 messages, oldest first\. Older ones were dropped/);
    assert.match(await tab.ok('get_console_logs'), /newest first[\s\S]*the error[\s\S]*Cut: .* cursor "/);
    await rig.change({ type: 'revoke_all' });
    await until(() => tab.evaluate(() => console.log === window.native));
    await tab.grant();
    assert.match(await tab.ok('get_console_logs'), /^No messages/);
  });

  test('with DevTools has the browser’s own messages too, once each', async () => {
    await rig.settings({ devtools: true });
    const tab = await rig.openShared('<p>', { headers: { 'content-security-policy': "img-src 'none'" } });
    await tab.evaluate(() => document.body.append(Object.assign(new Image(), { src: '/refused.png' })));
    const log = await logWith(tab, 'get_console_logs', /Content Security Policy/);
    assert.match(log, /^1 messages.*through DevTools/);
  });
});

describe('the network log', () => {
  test('keeps the document’s own request and each redirect, and can be filtered', async () => {
    const tab = await rig.openShared('<p>');
    const target = rig.site.page('<script>fetch("/missing"); fetch("http://a.test:1/")</script>', { path: '/landing' });
    await tab.ok('navigate', { url: redirect('/moved', target) });
    const log = await logWith(tab, 'get_network', /^(?=[\s\S]*404 fetch)(?=[\s\S]*failed)/);
    assert.match(log, /#1 GET 302 document \S+\/moved \d+ms\n#2 GET 200 document \S+\/landing/);
    assert.match(log, /GET failed\(net::ERR_UNSAFE_PORT\) fetch/);
    assert.match(await tab.ok('get_network', { filter: '404' }), /^1 of \d requests[\s\S]*\/missing/);
    assert.match(await tab.ok('get_network', { id: 1 }), /location: \S+\/landing/);
    assert.equal((await tab.call('get_network', { id: 99 })).code, 'INVALID_ARGUMENT');
    assert.equal((await tab.call('get_network', { body: true })).code, 'INVALID_ARGUMENT');
  });

  test('keeps each tab’s requests apart when more tabs are shared than have listeners of their own', async () => {
    await rig.change({ type: 'share_everything' });
    await rig.worker.evaluate(() =>
      Promise.all(Array.from({ length: 16 }, () => chrome.tabs.create({ url: 'about:blank', active: false }))),
    );
    const [one, two] = [await rig.open('<p>'), await rig.open('<p>')];
    await one.evaluate(() => fetch('/of-one').then(() => {}));
    await two.evaluate(() => fetch('/of-two').then(() => {}));
    assert.equal((await logWith(two, 'get_network', /of-two/)).match(/of-\w+/g).join(), 'of-two');
  });

  test('masks credentials in addresses and headers, also for the filter, whatever a secret field is called', async () => {
    const tab = await listening('<form><input type=password name=x value=CANARY1><input name=q value=shoes></form>');
    reply('/api', '{}', { 'set-cookie': 'id=CANARY2; HttpOnly' });
    await tab.evaluate(async () => {
      await fetch('/api?page=2&access_token=CANARY3', { headers: { authorization: 'Bearer CANARY4' } });
      await fetch('/api', { method: 'POST', body: 'note=CANARY5' });
      document.forms[0].submit();
    });
    await logWith(tab, 'get_network', /200 document/);
    const log = await wholeNetworkLog(tab);
    assert.doesNotMatch(log, /CANARY/);
    assert.match(log, /\?x=\(masked\)&q=shoes/);
    assert.match(log, /page=2&access_token=\(masked\)/);
    assert.match(log, /authorization: Bearer \(masked\)/i);
    assert.match(log, /Cookie: id=\(masked\)/);
    assert.match(await tab.ok('get_network', { filter: 'CANARY3' }), /^0 of/);
  });

  test('gives each of several like requests its own bodies, masked, after a card and a navigation', async () => {
    await rig.settings({ devtools: true });
    rig.site.route('/graphql', async (request, response) => {
      const { n } = JSON.parse(Buffer.concat(await request.toArray()));
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ echo: n, token: 'CANARY' }));
    });
    const tab = await rig.openShared('<p>');
    assert.match(await tab.ok('get_network'), /DevTools is recording/);
    await tab.evaluate(() => {
      const post = (n) => fetch('/graphql', { method: 'POST', body: JSON.stringify({ n, password: 'CANARY' }) });
      return Promise.all([1, 2, 3].map(async (n) => (await post(n)).text()));
    });
    await tab.ok('navigate', { history: 'reload' });
    // The browser's request for the site's icon may come before or between them.
    const listed = await tab.ok('get_network', { filter: 'graphql' });
    const ids = [...listed.matchAll(/#(\d+) POST/g)].map(([, id]) => Number(id));
    assert.equal(ids.length, 3);
    const denied = tab.call('get_network', { id: ids[0], body: true });
    await answer(rig, { approved: false });
    assert.equal((await denied).code, 'APPROVAL_DENIED');
    await tab.grant({ level: 'full' });
    for (const id of ids) {
      const detail = await tab.ok('get_network', { id, body: true });
      assert.match(detail, /\{"n":(\d),"password":"\(masked\)"\}\nResponse body:\n\{"echo":\1,"token":"\(masked\)"\}/);
      assert.match(detail, /through DevTools/);
    }
  });

  test('takes a body from the cache if DevTools came too late, or says what to do', async () => {
    await rig.settings({ devtools: true });
    const tab = await rig.openShared('<p>', { level: 'full' });
    const urls = [reply('/kept', '{"kept":1}'), reply('/unkept', '{}', { 'cache-control': 'no-store' })];
    await tab.evaluate((urls) => Promise.all(urls.map(async (url) => (await fetch(url)).text())), urls);
    // The browser's request for the icon may come before the share or after it.
    const list = await logWith(tab, 'get_network', /^(?![\s\S]*pending)2 (of 3 )?requests/, { filter: 'kept' });
    assert.match(await tab.ok('get_network', { id: idOf(list, '/kept'), body: true }), /"kept":1[\s\S]*cache/);
    assert.match(await tab.ok('get_network', { id: idOf(list, '/unkept'), body: true }), /repeat the request/);
  });

  test('with DevTools has what a service worker answers', async () => {
    await rig.settings({ devtools: true });
    const worker = `onactivate = () => clients.claim();
      onfetch = (event) => event.respondWith(Response.json({ from: 'worker' }))`;
    reply('/sw/worker.js', worker, { 'content-type': 'text/javascript' });
    const tab = await rig.openShared('<p>', { host: 'localhost', path: '/sw/', level: 'full' });
    await tab.evaluate(() => navigator.serviceWorker.register('worker.js').then(() => {}));
    await until(() => tab.evaluate(() => navigator.serviceWorker.controller !== null));
    await tab.ok('get_network');
    await tab.evaluate(async () => (await fetch('data')).text());
    const list = await logWith(tab, 'get_network', /\/sw\/data from service worker/);
    assert.match(await tab.ok('get_network', { id: idOf(list, '/sw/data'), body: true }), /\{"from":"worker"\}/);
  });
});

describe('neither log', () => {
  const leak = (where) =>
    `<script>console.log('CANARY ${where}'); fetch('${rig.site.url(`/CANARY-${where}`)}')</script>`;
  const bothLogs = async (tab) => `${await tab.ok('get_console_logs')}\n${await wholeNetworkLog(tab)}`;

  test('holds anything of a blocked frame or a blocked redirect target, even after it is unblocked', async () => {
    await rig.settings({ devtools: true, ...blocking('blocked.test') });
    const tab = await listening();
    const nested = rig.site.page(leak('nested'), { host: 'b.test' });
    const blocked = rig.site.page(`${leak('frame')}<iframe src="${nested}"></iframe>`, { host: 'blocked.test' });
    const allowed = rig.site.page('<script>onmessage = () => console.log("allowed frame")</script>', {
      host: 'b.test',
    });
    redirect('/to-blocked', `//blocked.test:${rig.site.port}/CANARY-target`);
    await tab.ok('navigate', {
      url: rig.site.page(`<iframe src="${blocked}"></iframe><iframe src="${allowed}"></iframe><img src=/to-blocked>`),
    });
    await until(async () => {
      await tab.evaluate(() => frames[1].postMessage('', '*'));
      return /info in http:\/\/b\.test:\d+.*: allowed frame/.test(await tab.ok('get_console_logs'));
    });
    await rig.settings(blocking());
    const logs = await bothLogs(tab);
    assert.match(logs, /location: \(hidden\)/);
    assert.doesNotMatch(logs, /CANARY|blocked\.test/);
    await rig.settings(blocking('b.test'));
    assert.doesNotMatch(await bothLogs(tab), /allowed frame|b\.test/);
  });

  test('holds anything of the site that a paused tab was on, not even as a referrer', async () => {
    const tab = await listening();
    const away = rig.site.page(leak('paused'), { host: 'away.test', headers: { 'referrer-policy': 'unsafe-url' } });
    await tab.evaluate((url) => void setTimeout(() => location.assign(url)), redirect('/leave', away));
    await until(async () => [await tab.info()].every(({ url, status }) => url === away && status === 'complete'));
    await goTo(tab, rig.site.page('<p>', { path: '/home' }));
    const logs = await bothLogs(tab);
    assert.match(logs, /302 document \S+\/leave[\s\S]*200 document \S+\/home[\s\S]*Referer: \(hidden\)/);
    assert.doesNotMatch(logs, /CANARY|away\.test/);
  });

  test('holds anything from while the user had taken over', async () => {
    await rig.settings({ devtools: true });
    const tab = await listening();
    await tab.evaluate(() => console.log('before'));
    await tab.ok('get_console_logs');
    await rig.change({ type: 'hold', tab: tab.chromeId, held: true });
    await goTo(tab, rig.site.page(`${leak('handoff')}<img src=/CANARY.png>`));
    await until(() =>
      tab.evaluate(() => performance.getEntriesByType('resource').some(({ name }) => /handoff/.test(name))),
    );
    await rig.change({ type: 'hold', tab: tab.chromeId, held: false });
    await tab.ok('get_console_logs');
    await tab.evaluate(() => console.log('after'));
    const logs = await bothLogs(tab);
    assert.match(logs, /before\n.*after/);
    assert.doesNotMatch(logs, /CANARY/);
  });

  test('hears a tab that is not shared, and nothing listens once the share ends', async () => {
    const tab = await listening();
    const other = await rig.open(`${leak('unshared')}<script>window.native = console.log</script>`, { host: 'b.test' });
    assert.doesNotMatch(await bothLogs(tab), /CANARY/);
    assert.match(await other.evaluate(() => String(console.log)), /function log\(/);
    // A tab of the shared tab's own site has the hook while it loads.
    const sibling = await rig.open(leak('sibling'));
    await until(() => sibling.evaluate(() => String(console.log).includes('function log(')));
    assert.doesNotMatch(await bothLogs(tab), /CANARY/);
    await rig.change({ type: 'revoke_all' });
    await until(() =>
      rig.worker.evaluate(async () => (await chrome.scripting.getRegisteredContentScripts()).length === 0),
    );
  });
});

describe('a download', () => {
  async function downloadedBy(tab, selector) {
    await tab.ok('click', { selector });
    const text = await tab.ok('wait_for', { state: 'download' });
    return readFileSync(JSON.parse(/"[^"\n]*\.txt"/.exec(text)[0]), 'utf8');
  }
  let serial = 0;
  const attachment = (path) =>
    rig.site.route(path, (_request, response) =>
      response.writeHead(200, { 'content-disposition': 'attachment; filename=report.txt' }).end(`copy ${++serial}`),
    );

  test('of the same address twice has its own path each time', async () => {
    const tab = await rig.openShared(`<a href="${attachment('/twice')}">Get</a>`);
    for (let round = 0; round < 2; round++) assert.equal(await downloadedBy(tab, 'a'), `copy ${serial}`);
    await rig.change({ type: 'revoke_all' });
    const settingAt = async (primaryUrl) =>
      (await chrome.contentSettings.automaticDownloads.get({ primaryUrl })).setting;
    await until(async () => (await rig.worker.evaluate(settingAt, tab.url)) === 'ask');
  });

  test('is not allowed for an agent where the user has blocked automatic downloads', async () => {
    const host = 'no-downloads.test';
    const tab = await rig.openShared(
      `<a href="${new URL(attachment('/refused')).pathname}">Get</a><button>Go</button>`,
      { host },
    );
    const setting = () =>
      rig.worker.evaluate(
        async (primaryUrl) => (await chrome.contentSettings.automaticDownloads.get({ primaryUrl })).setting,
        tab.url,
      );
    await downloadedBy(tab, 'a');
    const settings = await rig.open('chrome://settings/content/automaticDownloads', { active: false });
    // What that page sends when the user adds a site under "Not allowed".
    await settings.withSession((session) =>
      session.evaluate(
        (origin) =>
          chrome.send('setCategoryPermissionForPattern', [origin, '', 'multiple-automatic-downloads', 'block', false]),
        new URL(tab.url).origin,
      ),
    );
    await until(async () => (await setting()) === 'block');
    await tab.ok('click', { selector: 'button' });
    assert.equal(await setting(), 'block');
  });

  test('made in the page is reported', async () => {
    const tab = await listening(`<button onclick="Object.assign(document.createElement('a'),
      { download: 'made.txt', href: window.URL.createObjectURL(new Blob(['made here'])) }).click()">Export</button>`);
    assert.equal(await downloadedBy(tab, 'button'), 'made here');
  });

  test('by a link with the download attribute, or with a target, is reported', async () => {
    const plain = reply('/plain.txt', 'plain', { 'content-type': 'text/plain' });
    const tab = await listening(`<a id=named download href="${redirect('/to-plain', plain)}">Get</a>
      <a id=aside target=_blank href="${attachment('/aside')}">Get</a>`);
    assert.equal(await downloadedBy(tab, '#named'), 'plain');
    assert.equal(await downloadedBy(tab, '#aside'), `copy ${serial}`);
    // With a slow server, the new tab is followed by the time that it is answered.
    const waiting = [];
    rig.site.route('/aside', (_request, response) => waiting.push(response));
    await tab.ok('click', { selector: '#aside', settle: false });
    const response = await until(() => waiting[0], { what: 'the request' });
    response.writeHead(200, { 'content-disposition': 'attachment; filename=report.txt' }).end('slow');
    assert.match(await tab.ok('wait_for', { state: 'download' }), /\(4 bytes\)/);
    attachment('/aside');
    // On a busy machine the new tab has given way to its download before Chrome says that it was created.
    await rig.worker.evaluate(() => {
      const { create } = chrome.tabs;
      chrome.tabs.create = async (properties) => {
        chrome.tabs.create = create;
        const aborted = new Promise((resolve) => chrome.webNavigation.onErrorOccurred.addListener(resolve));
        return (await Promise.all([create(properties), aborted]))[0];
      };
    });
    assert.equal(await downloadedBy(tab, '#aside'), `copy ${serial}`);
  });

  test('of another tab is never reported, even of the same address', async () => {
    const link = `<a href="${attachment('/same')}">Get</a>`;
    const [other, tab] = [await rig.open(link), await rig.openShared(link)];
    const count = () => rig.worker.evaluate(async () => (await chrome.downloads.search({ state: 'complete' })).length);
    const before = await count();
    await other.evaluate(() => document.links[0].click());
    await until(async () => (await count()) > before);
    assert.equal((await tab.call('wait_for', { state: 'download', timeoutMs: 0 })).code, 'TIMEOUT');
    assert.equal(await downloadedBy(tab, 'a'), `copy ${serial}`);
  });
});
