import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { describe, test } from 'node:test';
import { refIn, until, useRig } from '../rig/index.ts';
import { act, fieldValue, logging, logOf, refused } from './support.ts';

const rig = useRig();
const open = (html, options) => rig.openShared(html, { level: 'full', ...options });
const delayed = (path, ms, body) => rig.site.route(path, (_, response) => setTimeout(() => response.end(body), ms));
const pathOf = async (tab) => new URL((await tab.info()).url).pathname;

async function denyCard() {
  const card = await until(async () => (await rig.view()).cards[0], { what: 'a card' });
  await rig.command({ type: 'answer', card: card.id, answer: { approved: false } });
  return card;
}

describe('settling', () => {
  test('a panel that slides in and waits for its transition is usable in a hidden tab', async () => {
    const html = `<button id=o onclick="panel.style.translate = 0">Open</button>
      <div id=panel style="position:fixed;right:0;translate:200%;transition:translate .3s"><button id=go disabled>Go</button></div>
      <script>panel.addEventListener('transitionend', () => { go.disabled = false })</script>`;
    const tab = await open(html + logging('click'));
    await tab.evaluate(() => new Promise(requestAnimationFrame));
    await rig.open('about:blank');
    assert.match(await act(tab, { action: 'click', selector: '#o' }, { action: 'click', selector: '#go' }), /settled/);
    assert.deepEqual(await logOf(tab), ['click@o', 'click@go']);
  });

  test("changes and dialogs in the page's own frames, and a frame that appears, are in the reply", async () => {
    const pay = rig.site.page('<input aria-label=Holder>', { host: 'b.test' });
    const tab =
      await open(`<iframe srcdoc="<p>Before</p>"></iframe><button id=a onclick="frames[0].document.body.append('After'); frames[0].alert('Inside')">A</button>
      <button id=b onclick="this.insertAdjacentHTML('afterend', '<iframe src=${pay}></iframe>')">B</button>`);
    assert.match(await tab.ok('click', { selector: '#a' }), /alert "Inside"[\s\S]*After/);
    await tab.ok('type', { ref: refIn(await tab.ok('click', { selector: '#b' }), 'Holder'), text: 'Ann' });
  });

  test('the reply waits for a frame whose document comes after its response', async () => {
    // The frames of one site share a process, so a busy one holds up the next one's document.
    const busy = rig.site.page(
      '<script>onmessage = () => { for (const end = Date.now() + 400; Date.now() < end; ); }</script>',
      { host: 'b.test' },
    );
    const pay = rig.site.page('<input aria-label=Holder>', { host: 'b.test' });
    const tab = await open(`<iframe src=${busy}></iframe><button onclick="frames[0].postMessage(0, '*');
      this.insertAdjacentHTML('afterend', '<iframe src=${pay}></iframe>')">Pay</button>`);
    assert.match(await tab.ok('click', { selector: 'button' }), /settled[\s\S]*textbox "Holder"/);
  });

  test('each frame that a step loads is in the reply, but none that is hidden or taken away', async () => {
    rig.site.route('/never', () => {});
    const first = rig.site.page('<p>First</p>', { host: 'b.test' });
    const second = rig.site.page('<p>Second</p>', { host: 'b.test' });
    const tab =
      await open(`<iframe name=view src=${first}></iframe><a href=${second} target=view onclick="this.insertAdjacentHTML('afterend',
      '<iframe hidden srcdoc=Tracker></iframe><iframe srcdoc=Terms></iframe><iframe id=slow src=/never></iframe>'); setTimeout(() => slow.remove(), 50)">Next</a>`);
    const reply = await tab.ok('click', { selector: 'a' });
    assert.match(reply, /settled[\s\S]*"Terms"[\s\S]*In the new frame f\d+:[\s\S]*"Second"/);
    assert.doesNotMatch(reply, /Tracker/);
  });

  test('a button that opens the file chooser names the input to upload to', async () => {
    const tab = await open('<input id=i type=file hidden><button onclick="i.click()">Attach</button>');
    assert.match(await tab.ok('click', { selector: 'button' }), /upload step on e\d+/);
  });

  for (const active of [true, false]) {
    test(`the reply holds what a timer, a request and a frame led to, in a ${active ? 'visible' : 'hidden'} tab`, async () => {
      delayed('/data', 150, 'Fresh data');
      const tab = await open(
        `<p>Unchanged</p><p id=old>Old news</p><p id=out></p><button onclick="setTimeout(load, 120)">Load</button><script>async function load() {
          const text = await (await fetch('/data')).text(); requestAnimationFrame(() => { out.textContent = text; old.remove() }) }</script>`,
        { active },
      );
      const reply = await tab.ok('click', { selector: 'button' });
      assert.match(reply, /^Done: click e\d+\. settled\n/);
      assert.match(reply, /<untrusted[\s\S]*\+ .*Fresh data[\s\S]*- .*Old news/);
      assert.doesNotMatch(reply, /Unchanged/);
    });
  }

  test('a page that polls or ticks for ever does not hold the reply', async () => {
    delayed('/poll', 20, 'x');
    const tab =
      await open(`<p id=n>0</p><button id=poll onclick="(async () => { for (;;) await fetch('/poll') })()">Poll</button>
      <button id=b onclick="this.append('!')">Hit</button><script>setInterval(() => n.textContent++, 4)</script>`);
    assert.match(await tab.ok('click', { selector: '#b' }), /Hit!/);
    // By now the ticker is known for what it is.
    assert.match((await tab.ok('click', { selector: '#b' })) + (await tab.ok('click', { selector: '#b' })), /settled/);
    assert.match(await tab.ok('click', { selector: '#poll' }), /still-changing/);
  });

  test("an editor's blinking caret is not taken for work under way", async () => {
    const tab = await open(
      `<button onclick="this.append('!'); setInterval(() => { caret.hidden = !caret.hidden }, 500)">Edit</button><i id=caret></i>`,
    );
    assert.match(await tab.ok('click', { selector: 'button' }), /^Done: click e\d+\. settled/);
  });

  test('a document that never finishes loading is reported as such', async () => {
    const tab = await open('<button onclick="document.open(); document.write(\'Half\')">Go</button>');
    assert.match(await tab.ok('click', { selector: 'button' }), /still-changing[\s\S]*Half/);
  });

  test('a longer timer is waited for while the page says that it works, and not for a toast', async () => {
    const tab =
      await open(`<p id=out></p><button id=save onclick="out.textContent = 'Saving…'; setTimeout(() => { out.textContent = 'Saved' }, 800)">Save</button>
      <button id=toast onclick="out.textContent = 'Copied'; setTimeout(() => { out.textContent = '' }, 60000)">Copy</button>
      <button id=run onclick="setInterval(() => out.textContent += '#', 100)">Run</button>`);
    assert.match(await tab.ok('click', { selector: '#save' }), /settled[\s\S]*Saved/);
    assert.match(await tab.ok('click', { selector: '#toast' }), /settled[\s\S]*Copied/);
    assert.match(await tab.ok('click', { selector: '#run' }), /still-changing[\s\S]*Copied#/);
  });

  test('a request that a service worker answers is waited for, to the end of its body', async () => {
    const worker = `onactivate = () => clients.claim()
      onfetch = (e) => e.request.url.endsWith('/kept') && e.respondWith(new Promise((done) => setTimeout(done, 100, new Response(new ReadableStream({
        start: (body) => void setTimeout(() => { body.enqueue(new TextEncoder().encode('From the worker')); body.close() }, 300) })))))`;
    rig.site.route('/sw.js', (_, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(worker),
    );
    const tab = await open(
      `<button onclick="fetch('/kept').then((r) => r.text()).then((text) => this.after(text))">Go</button>`,
      { host: 'localhost' },
    );
    await tab.evaluate(
      () =>
        new Promise((resolve) => {
          navigator.serviceWorker.oncontrollerchange = () => resolve(true);
          navigator.serviceWorker.register('/sw.js');
        }),
    );
    assert.match(await tab.ok('click', { selector: 'button' }), /From the worker/);
  });

  test('a skeleton is reported as loading, and a click with no effect names trusted', async () => {
    const tab =
      await open(`<button id=a onclick="out.innerHTML = '<div class=Skeleton style=height:40px></div>'">A</button><div id=out></div>
      <button id=b onclick="if (event.isTrusted) this.remove()">B</button>`);
    assert.match(await tab.ok('click', { selector: '#b' }), /No visible effect.*trusted: true/);
    assert.match(await tab.ok('click', { selector: '#a' }), /still-changing\n.*still loading/);
  });

  test('settle: false returns before the effect, and a large change is bounded', async () => {
    const tab = await open(
      `<button onclick="setTimeout(() => { out.innerHTML += '<p>Some long line of text</p>'.repeat(900) }, 50)">Go</button><div id=out></div>`,
    );
    const reply = await tab.ok('click', { selector: 'button' });
    assert.ok(reply.length < 2500 && /more new or changed/.test(reply), reply);
    assert.match(await tab.ok('click', { selector: 'button', settle: false }), /^Done: click e\d+\.$/);
  });
});

describe('batches', () => {
  test('a later step targets what an earlier one revealed, also after a debounce or a navigation', async () => {
    rig.site.page('<input id=next>', { path: '/second' });
    const tab =
      await open(`<input id=q oninput="clearTimeout(this.t); this.t = setTimeout(() => { more.hidden = false }, 200)">
      <div id=more hidden><input id=r><a href=/second>Onward</a></div>`);
    await act(
      tab,
      { action: 'type', selector: '#q', text: 'a' },
      { action: 'type', selector: '#r', text: 'b' },
      { action: 'click', role: 'link', name: 'Onward' },
      { action: 'type', selector: '#next', text: 'c' },
    );
    assert.equal(await fieldValue(tab, '#next'), 'c');
  });

  test('a field that the one before it renames a moment later is still filled', async () => {
    const tab = await open(`<input aria-label=Country oninput="postMessage('')"><input id=zip aria-label=Postcode>
      <script>onmessage = () => { zip.ariaLabel = 'ZIP' }</script>`);
    const outline = await tab.ok('get_dom_snapshot');
    await act(
      tab,
      { action: 'type', ref: refIn(outline, 'Country'), text: 'US' },
      { action: 'type', ref: refIn(outline, 'Postcode'), text: '10001' },
    );
    assert.equal(await fieldValue(tab, '#zip'), '10001');
  });

  test('a step by ref waits for what a list or a box before it set off', async () => {
    rig.site.route('/cities', (_request, response) => setTimeout(() => response.end('<option>-<option>Lyon'), 50));
    const tab =
      await open(`<select aria-label=Country onchange="fetch('/cities').then((r) => r.text()).then((html) => { city.innerHTML = html })">
      <option>-<option>France</select><select id=city aria-label=City><option>Lyon</select>
      <input type=checkbox aria-label=Gift onchange="setTimeout(() => { window.wrapped = true }, 50)">
      <button onclick="window.order = [city.value, window.wrapped]">Next</button>`);
    const outline = await tab.ok('get_dom_snapshot');
    await act(
      tab,
      { action: 'select', ref: refIn(outline, 'Country'), text: 'France' },
      { action: 'select', ref: refIn(outline, 'City'), text: 'Lyon' },
      { action: 'check', ref: refIn(outline, 'Gift') },
      { action: 'click', ref: refIn(outline, 'Next') },
    );
    assert.deepEqual(await tab.evaluate('order'), ['Lyon', true]);
  });

  test('of many removed lines, the first are told and the rest counted', async () => {
    const rows = Array.from({ length: 8 }, (_, row) => `<p>Row ${row}`).join('');
    const tab = await open(`<div id=rows>${rows}</div><button onclick="rows.remove()">Clear</button>`);
    const reply = await tab.ok('click', { selector: 'button' });
    assert.match(reply, /\n- "Row 0"\n- "Row 1"\n- "Row 2"\n… 5 more removed lines\n/);
  });

  test('a batch stops at the first failure, and says what was done and what changed', async () => {
    const tab = await open(
      `<button id=a onclick="this.after('Opened')">A</button><button id=b disabled>B</button><button id=c>C</button>${logging('click')}`,
    );
    const steps = ['#a', '#b', '#c'].map((selector) => ({ action: 'click', selector }));
    assert.match(
      await refused(tab, 'act', { steps }, 'DISABLED'),
      /Step 2 \(click\)[\s\S]*Opened[\s\S]*Steps done: click e\d+\.[\s\S]*Outcome: partial/,
    );
    assert.match(
      await refused(tab, 'act', { steps: [steps[2], { action: 'select', selector: '#a' }] }, 'INVALID_ARGUMENT'),
      /steps\[1\]/,
    );
    assert.deepEqual(await logOf(tab), ['click@a']);
  });

  test('the gate hears of the control that is really activated, and of no secret', async () => {
    const tab = await open(
      `<form onsubmit="window.sent = true; return false" method=post><input id=to aria-label=To value=Ann><input type=password aria-label=PIN value=hunter2>
      <button id=pay><b id=icon>→</b> Pay now</button></form><label id=l for=pay>Pay now</label>`,
      { level: 'act' },
    );
    const ways = [
      ['click', { selector: '#icon' }],
      ['click', { selector: '#l' }],
      ['type', { selector: '#to', text: 'Bob', submit: true }],
      ['press_key', { selector: '#pay', key: 'Space' }],
      ['press_key', { selector: 'form', key: 'Enter' }],
    ];
    await tab.ok('click', { selector: '#to' });
    for (const [tool, args] of ways) {
      const reply = refused(tab, tool, args, 'APPROVAL_DENIED');
      const card = await denyCard();
      await reply;
      assert.match(JSON.stringify(card), /Pay now/);
      assert.match(JSON.stringify(card), /"label":"PIN","value":"\(filled\)"/);
      assert.doesNotMatch(JSON.stringify(card), /hunter2/);
    }
    assert.equal(await tab.evaluate(() => window.sent ?? false), false);
  });
});

test('Enter is judged afresh when typing changed the button that it triggers', async () => {
  const html = `<form onsubmit="window.sent = true; return false" method=post><input id=i oninput="b.textContent = 'Pay ' + this.value"><button id=b>Next</button></form>`;
  const tab = await open(html, { level: 'act' });
  const reply = refused(tab, 'type', { selector: '#i', text: '90', submit: true }, 'APPROVAL_DENIED');
  assert.match(JSON.stringify(await denyCard()), /Pay 90/);
  assert.match(await reply, /Steps done: type e\d+\./);
  assert.equal(await tab.evaluate(() => window.sent ?? false), false);
});

describe('dialogs', () => {
  test('one that the next page opens as it loads is answered too', async () => {
    // The picture holds the load event back until the worker has reached the page.
    rig.site.route('/late.png', (_request, response) => setTimeout(() => response.end(), 200));
    const url = rig.site.page(
      '<script>alert("Saved"); onload = () => document.body.append("Said " + confirm("More?"))</script><p>Next<img src=/late.png>',
    );
    const tab = await open(`<a href="${url}">Go</a>`);
    assert.match(await tab.ok('click', { selector: 'a' }), /alert "Saved"[\s\S]*Said false/);
    assert.match(
      await tab.ok('navigate', { history: 'reload', dialog: 'accept' }),
      /"More\?".*accepted[\s\S]*Said true/,
    );
    assert.equal(await tab.evaluate(() => sessionStorage.length), 0);
  });

  test('close_tab asks a page with unsaved changes first', async () => {
    const tab = await open("<input><script>onbeforeunload = () => 'x'</script>");
    await tab.withSession((session) => session.send('Runtime.evaluate', { expression: '0', userGesture: true }));
    assert.match(await refused(tab, 'close_tab', {}, 'NOT_APPLIED'), /beforeunload/);
    await tab.ok('close_tab', { dialog: 'accept' });
    await assert.rejects(tab.info());
  });

  const PAGE = `<button id=c onclick="log.push(confirm('Really?'))">C</button><button id=p onclick="log.push(prompt('Name?', 'x'))">P</button>
    <button id=a onclick="fetch('/').then(() => setTimeout(() => { alert('Saved'); log.push('after') }, 30))">A</button><script>log = []</script>`;

  test('are dismissed by default, answered on request, and reported', async () => {
    const tab = await open(PAGE);
    assert.match(await tab.ok('click', { selector: '#c' }), /confirm "Really\?".*dismissed/);
    assert.match(await tab.ok('click', { selector: '#c', dialog: 'accept' }), /confirm "Really\?".*accepted/);
    assert.match(await tab.ok('click', { selector: '#a' }), /alert "Saved"/);
    const [click, answer] = [
      { action: 'click', selector: '#p' },
      (text) => ({ action: 'dialog', dialog: 'accept', text }),
    ];
    await act(tab, click, answer('after'), click, { action: 'dialog', dialog: 'dismiss' });
    await act(tab, answer('one'), click, answer('two'), click);
    assert.deepEqual(await logOf(tab), [false, true, 'after', 'after', null, 'one', 'two']);
  });

  test('one that follows another after a while is answered too', async () => {
    const tab = await open(`<button onclick="confirm('First'); setTimeout(alert, 700, 'Second')">Go</button>`);
    assert.match(await tab.ok('click', { selector: 'button' }), /First[\s\S]*Second/);
  });

  test('one that nobody foresaw stops the batch', async () => {
    const tab = await open(PAGE);
    const steps = ['#c', '#p'].map((selector) => ({ action: 'click', selector }));
    assert.match(await refused(tab, 'act', { steps }, 'NOT_APPLIED'), /Really\?/);
    assert.deepEqual(await logOf(tab), [false]);
  });

  test("the page's own functions are back when the call ends", async () => {
    const tab = await open(PAGE);
    await tab.ok('get_dom_snapshot');
    await tab.evaluate(() => {
      own = [confirm, alert, window.open, setTimeout];
    });
    await tab.ok('click', { selector: '#c' });
    assert.ok(
      await tab.evaluate(() => [confirm, alert, window.open, setTimeout].every((each, at) => each === own[at])),
    );
  });

  const objections = {
    listener: "addEventListener('beforeunload', (e) => { e.preventDefault(); e.returnValue = 'x' })",
    property: "onbeforeunload = () => 'x'",
  };
  for (const [kind, script] of Object.entries(objections)) {
    test(`beforeunload by ${kind} keeps the page unless accepted, and never opens the browser's dialog`, async () => {
      const away = rig.site.page('<h1>Away</h1>', { path: '/away' });
      for (const [tool, args] of [
        ['navigate', { url: away }],
        ['click', { selector: 'a' }],
      ]) {
        const tab = await open(`<a href=/away>Leave</a><script>${script}</script>`, { path: '/draft' });
        await tab.withSession((session) => session.send('Runtime.evaluate', { expression: '0', userGesture: true }));
        assert.match((await tab.call(tool, args)).text, /beforeunload.*dismissed/);
        assert.equal(await pathOf(tab), '/draft');
        assert.match(await tab.ok(tool, { ...args, dialog: 'accept' }), /beforeunload.*accepted[\s\S]*Away/);
      }
    });
  }
});

describe('navigation', () => {
  test('the new page comes with the reply, and history works on pages that no person touched', async () => {
    const second = rig.site.page(
      '<title>Two</title><a href=#end>Down</a><button onclick="this.remove()">Hit</button>',
      { path: '/two' },
    );
    const tab = await open('<a href=/two>Next</a>', { path: '/one' });
    assert.match(await refused(tab, 'navigate', { history: 'forward' }, 'NAVIGATION_FAILED'), /no page to go forward/);
    const reply = await tab.ok('click', { selector: 'a' });
    assert.match(reply, /settled\nNavigated\.[\s\S]*"Two"/);
    assert.match(await tab.ok('click', { ref: refIn(reply, 'Hit') }), /- .*Hit/);
    assert.match(await tab.ok('navigate', { history: 'back' }), /link "Next"/);
    assert.match(await tab.ok('navigate', { history: 'forward' }), /link "Down"/);
    assert.match(await tab.ok('navigate', { history: 'reload' }), /button "Hit"/);
    assert.match(await tab.ok('navigate', { url: `${second}#top` }), /now .*#top/);
    assert.match(await tab.ok('click', { selector: 'a' }), /now .*#end/);
  });

  test('a page that has crashed is named as such, and can be reloaded', async () => {
    const tab = await open('<p>Alive');
    await tab.withSession(async (session) => {
      // The page dies before it can reply.
      session.send('Page.crash').catch(() => {});
      await until(async () => (await tab.info()).status === 'unloaded');
    });
    assert.match(await refused(tab, 'get_dom_snapshot', {}, 'NAVIGATION_FAILED'), /crashed/);
    assert.match(await tab.ok('navigate', { history: 'reload' }), /Alive/);
  });

  test('redirects are followed, and failures are named', async () => {
    rig.site.page(
      '<p id=p></p><script>fetch("/late").then((r) => r.text()).then((t) => { p.textContent = t })</script>',
      { path: '/app' },
    );
    delayed('/late', 100, 'Filled in');
    rig.site.page('<script>location.replace("/app")</script>', { path: '/hop' });
    const start = rig.site.route('/start', (_, response) => response.writeHead(302, { location: '/hop' }).end());
    const broken = rig.site.route('/broken', (request) => request.socket.destroy());
    const empty = rig.site.route('/empty', (_, response) => response.writeHead(204).end());
    const tab = await open('<a href=/broken>Broken</a>');
    assert.match(await tab.ok('click', { selector: 'a' }), /interrupted\n.*ERR_EMPTY_RESPONSE/);
    assert.match(await tab.ok('navigate', { url: start }), /Filled in/);
    assert.match(await refused(tab, 'navigate', { url: empty }, 'NAVIGATION_FAILED'), /stayed where it was/);
    assert.match(await tab.ok('navigate', { url: rig.site.url('/nothing') }), /HTTP 404/);
    assert.match(await refused(tab, 'navigate', { url: broken }, 'NAVIGATION_FAILED'), /ERR_EMPTY_RESPONSE/);
    assert.match(await tab.ok('navigate', { history: 'back' }), /Not found/);
    await refused(tab, 'navigate', { url: 'javascript:alert(1)' }, 'INVALID_ARGUMENT');
  });

  test('a tab that a click took off its site is paused, and can be sent back', async () => {
    const tab = await open(`<a href="${rig.site.page('Private words', { host: 'b.test' })}">Out</a>`);
    const error = await refused(tab, 'click', { selector: 'a' }, 'TAB_PAUSED');
    assert.match(error, /Steps done: click/);
    assert.doesNotMatch(error, /b\.test|Private/);
    assert.match(await tab.ok('navigate', { history: 'back' }), /link "Out"/);
  });

  test('new tabs open once each, in the background, and can be read', async () => {
    rig.site.page('<h1>Popped</h1>', { path: '/pop' });
    const tab =
      await open(`<a id=blank href=/pop target=_blank onclick="event.stopPropagation()">A</a><a id=plain href=/pop>B</a>
      <button id=script onclick="window.open('/pop')">C</button><form action=/pop target=_blank><button id=form name=q value=1>D</button></form>
      <a id=own href=/pop target=_blank onclick="return false">E</a>`);
    const clicks = [
      { selector: '#blank' },
      { selector: '#plain', button: 'middle' },
      { selector: '#script' },
      { selector: '#form' },
    ];
    for (const args of clicks) {
      const [, tabId] = /Pop-up (\S+) opened: ".*\/pop/.exec(await tab.ok('click', args));
      await rig.ok('wait_for', { tabId, text: 'Popped' });
    }
    assert.doesNotMatch(await tab.ok('click', { selector: '#own' }), /Pop-up/);
    assert.equal((await tab.info()).active, true);
    assert.equal((await rig.ok('list_tabs')).match(/\/pop.*/g).length, 4);
  });

  test('each download is reported with its own path', async () => {
    let count = 0;
    const url = rig.site.route('/file', (_, response) =>
      response.writeHead(200, { 'content-disposition': 'attachment; filename=r.txt' }).end(`copy ${++count}`),
    );
    const tab = await open('<a href=/file>Get</a>');
    const saved = (reply) => readFile(JSON.parse(/Downloaded (".*")/.exec(reply)[1]), 'utf8');
    for (const [tool, args] of [
      ['click', { selector: 'a' }],
      ['navigate', { url }],
    ]) {
      assert.match(await tab.ok(tool, args), /Download/);
      assert.equal(await saved(await tab.ok('wait_for', { state: 'download' })), `copy ${count}`);
    }
    assert.equal(count, 2);
  });
});

describe('wait_for', () => {
  test('text, elements and addresses, coming and going, in frames and across a navigation', async () => {
    const frame = rig.site.page('Inside the frame', { host: 'b.test' });
    rig.site.page(`<h1>Arrived</h1><iframe src="${frame}"></iframe>`, { path: '/done/7' });
    const tab = await open('<p id=spin>Busy</p><p id=late hidden>All <b>set</b></p>', { active: false });
    assert.match(await refused(tab, 'wait_for', { text: 'All set', timeoutMs: 50 }, 'TIMEOUT'), /Not visible/);
    await refused(tab, 'wait_for', { selector: '#spin', gone: true, timeoutMs: 0 }, 'TIMEOUT');
    await refused(tab, 'wait_for', {}, 'INVALID_ARGUMENT');
    const waits = [{ text: 'all set' }, { selector: '#late' }, { selector: '#spin', gone: true }].map((args) =>
      tab.ok('wait_for', args),
    );
    await tab.evaluate(() => {
      late.hidden = false;
      spin.remove();
    });
    assert.match((await Promise.all(waits))[1], /^Visible: \[e\d+\]/);
    const later = [{ url: '/done/*7' }, { text: 'Inside the frame' }].map((args) => tab.ok('wait_for', args));
    await tab.evaluate(() => {
      location.href = '/done/7';
    });
    await Promise.all(later);
    await tab.ok('wait_for', { state: 'load' });
  });

  test('text is sought in all of an element, however long', async () => {
    const tab = await rig.openShared(`<main><p>${'Words '.repeat(100)}<p>Saving</main>`);
    const wait = { selector: 'main', text: 'saving', timeoutMs: 100 };
    assert.match(await tab.ok('wait_for', wait), /Visible/);
    assert.equal((await tab.call('wait_for', { ...wait, gone: true })).code, 'TIMEOUT');
  });

  test('neither a wait nor an action can spell out a password by selector', async () => {
    const tab = await rig.openShared('<input type="password" value="hunter">');
    for (const tool of ['wait_for', 'click', 'screenshot']) {
      assert.equal((await tab.call(tool, { selector: '[value^=h]' })).code, 'INVALID_ARGUMENT', tool);
    }
  });

  test('the network is idle only once its requests have ended', async () => {
    const arrived = new Promise((resolve) => rig.site.route('/held', (_, response) => resolve(response)));
    const tab = await open(`<button onclick="fetch('/held')">Go</button>`);
    await tab.ok('click', { selector: 'button', settle: false });
    const response = await arrived;
    assert.match(await refused(tab, 'wait_for', { state: 'idle', timeoutMs: 600 }, 'TIMEOUT'), /under way: 1/);
    response.end();
    await tab.ok('wait_for', { state: 'idle' });
  });
});
