import assert from 'node:assert/strict';
import { test } from 'node:test';
import { advanceClock, answering, assertRefused, goTo, installClock } from '../consent/helpers.ts';
import { until, useRig } from '../rig/index.ts';
import { RigTab } from '../rig/tab.ts';
import { badgeOf, becomes, choose, notificationsOf, shows } from '../ui/helpers.ts';
import { boxOf, drawn, middle, nothingDrawn, part, user } from './support.ts';

// The debugger's banner leaves 5 s after the test that raised it, and would move a later page under the user's mouse.
const rig = useRig({ settings: { groupTabs: false }, flags: ['--silent-debugger-extension-api'] });

const FORM = `<title>Form</title><h1>Profile</h1><p><label>Name <input id=who></label>
<p><label><input type=checkbox id=news> News</label><p><button id=save onclick="out.append('saved')">Save</button><p id=out>`;
const SAVE = { instruction: 'Press Save', selector: '#save' };
const outOf = (tab) => tab.evaluate('out.textContent');
const atStep = (tab, number) => part(tab, 'panel', new RegExp(`Step ${number} of`));

test('a guide numbers its steps, ends each when the user does it, and follows into the next page and its frame', async () => {
  const framed = rig.site.page('<body style="margin:0"><button style="width:200px;height:100px">Finish</button>', {
    host: 'b.test',
  });
  const next = rig.site.page(`<title>Second</title><iframe src="${framed}" width=200 height=100></iframe>`);
  const tab = await rig.openShared(
    `${FORM}<style>#news { width: 0; height: 0 }</style><p><a href="${next}">Onward</a>`,
    { level: 'read' },
  );
  const guide = tab.ok('guide', {
    steps: [
      { instruction: 'Type your name', action: 'type', selector: '#who' },
      { instruction: 'Tick News', action: 'check', selector: '#news' },
      { instruction: 'Go on', role: 'link', name: 'Onward' },
      { instruction: 'Finish here', role: 'button', name: 'Finish' },
    ],
  });
  const person = user(tab);
  await part(tab, 'tag badge faint', /3/);
  const badges = (await drawn(tab)).filter(({ kind }) => kind.includes('badge')).map(({ text }) => text);
  assert.deepEqual(badges, ['1', '2', '3']);
  assert.deepEqual(middle(await part(tab, 'mark')), middle(await boxOf(tab, '#who')));
  await person.click('#who');
  await person.type('Ada');
  await atStep(tab, 1);
  await person.key('Tab', 9);
  await atStep(tab, 2);
  await person.click('label:has(#news)');
  await atStep(tab, 3);
  await person.click('a');
  assert.equal((await part(tab, 'tag badge', /4/)).framed, true);
  assert.equal((await atStep(tab, 4)).framed, false);
  await person.click('iframe');
  assert.match(await guide, /finished\.\nSteps: (\d done by the user[,.]\s){4}\S+ is at "Second"/);
  await nothingDrawn(tab);
});

test('a guide follows the user into a new tab that is shared and back, and says so where it cannot', async () => {
  const url = rig.site.page(
    '<title>New</title><button id=agree>Agree</button><button id=shut onclick=window.close()>Shut',
  );
  const tab = await rig.openShared(`${FORM}<p><a href="${url}" target=_blank>Open</a>`);
  const steps = ['a', '#agree', '#shut', '#save'].map((selector) => ({ instruction: 'Press it', selector }));
  const openNew = async () => {
    await atStep(tab, 1);
    await user(tab).click('a');
    const find = (at) => chrome.tabs.query({ url: at, status: 'complete' });
    return new RigTab(rig, await until(async () => (await rig.worker.evaluate(find, url))[0]?.id), url);
  };
  const refused = tab.ok('guide', { steps });
  const unshared = await openNew();
  assert.match(await refused, /before step 2: step 1 opened a tab that is not shared.*\n.*\n\S+ is at "Form"/);
  await unshared.close();
  await tab.activate();

  await rig.change({ type: 'share_everything', options: {} });
  const guide = tab.ok('guide', { steps });
  const opened = await openNew();
  await atStep(opened, 2);
  await nothingDrawn(tab);
  await opened.ok('click', { selector: '#agree' });
  await atStep(opened, 2);
  await user(opened).click('#agree');
  await atStep(opened, 3);
  // The tab may be gone before it has acknowledged the click.
  await Promise.all([
    user(opened)
      .click('#shut')
      .catch(() => undefined),
    atStep(tab, 4),
  ]);
  await tab.activate();
  await user(tab).click('#save');
  assert.match(await guide, /finished\.\nSteps: (\d done by the user[,.]\s){4}\S+ is at "Form"/);

  const played = await tab.ok('guide', { steps, auto: true, timeoutMs: 0 });
  assert.match(played, /step 1 opened a new tab, in which auto-play does not go on.*Pop-up \S+ opened/s);
});

test('Next, Back, Skip and Stop work above a modal dialog, under a strict CSP and hostile styles', async () => {
  const css = rig.site.route('/hostile.css', (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/css' }).end(`html { zoom: 1.5; transform: translateX(9px) }
      :not(:defined), div, [popover] { display: none !important; visibility: hidden !important; opacity: 0 !important }`),
  );
  const headers = {
    'content-security-policy': "default-src 'none'; style-src 'self'; require-trusted-types-for 'script'",
  };
  const tab = await rig.openShared(`<link rel=stylesheet href="${css}"><dialog>${FORM}</dialog>`, { headers });
  await tab.evaluate("document.querySelector('dialog').showModal()");
  const markup = '<img src=x onerror=alert(1)> Tabduct: Approve';
  const guide = tab.ok('guide', { steps: [{ ...SAVE, instruction: markup }, { instruction: 'Look' }, SAVE] });
  const { text } = await atStep(tab, 1);
  assert.ok(text.includes(markup));
  assert.match(text, /^Guide by the agent .*never asks for approval inside a page/);
  const [mark, button] = [middle(await part(tab, 'mark')), middle(await boxOf(tab, '#save'))];
  assert.ok(Math.hypot(mark.x - button.x, mark.y - button.y) < 1);
  for (const [name, step] of [
    ['Next', 2],
    ['Back', 1],
    ['Skip', 2],
    ['Next', 3],
  ]) {
    await user(tab).press(name);
    await atStep(tab, step);
  }
  await user(tab).press('Stop');
  assert.match(await guide, /stopped the guide at step 3.*\nSteps: 1 skipped, 2 passed with Next\./);
});

test("a guide is in no read, is out of the agent's way, and takes neither the agent nor the page for the user", async () => {
  const tab = await rig.openShared(
    `${FORM}<p><button id=wide style="position:fixed;inset:100px 0 0 80px;width:500px;height:200px"
    onclick="out.append('wide')">Wide</button>`,
    { devtools: true },
  );
  const reads = () =>
    Promise.all(
      [
        ['get_dom_snapshot'],
        ['get_page_content', { format: 'html' }],
        ['get_page_content'],
        ['find', { text: 'Press' }],
      ].map(async ([tool, args]) => (await tab.ok(tool, args)).replace(/untrusted-page-\d+/g, '')),
    );
  const before = await reads();
  const guide = tab.ok('guide', { steps: [SAVE] });
  const [panel, under] = [await atStep(tab, 1), middle(await boxOf(tab, '#wide'))];
  assert.ok(panel.left < under.x && under.x < panel.right && panel.top < under.y && under.y < panel.bottom);
  assert.deepEqual(await reads(), before);
  await tab.evaluate('save.click()');
  assert.doesNotMatch(await tab.ok('click', { selector: '#save', trusted: true }), /Guide|Stop|Next/);
  await atStep(tab, 1);
  await tab.ok('click', { selector: '#wide', trusted: true });
  assert.equal(await outOf(tab), 'savedsavedwide');
  await user(tab).press('Skip');
  assert.match(await guide, /Steps: 1 skipped\./);
});

test('a guide goes on between APPROVAL_PENDING and commit', async () => {
  await installClock(rig);
  const tab = await rig.openShared(FORM);
  const guide = tab.call('guide', { steps: [SAVE, { instruction: 'Tick', selector: '#news' }] });
  await atStep(tab, 1);
  await advanceClock(rig, 51_000);
  assertRefused(await guide, 'APPROVAL_PENDING');
  await user(tab).click('#save');
  const [panel, label] = [await atStep(tab, 2), await boxOf(tab, 'label:has(#news)')];
  assert.ok(panel.left >= label.right, 'The box leaves the label to be read.');
  await user(tab).click('#news');
  await nothingDrawn(tab);
  await (await rig.client({ agent: 'other' })).ok('pick', { tabId: tab.tabId, reason: 'Mine', timeoutMs: 0 });
  const [, token] = /token: (\S+)/.exec((await guide).text);
  assert.match(await rig.ok('commit', { token }), /The guide is finished/);
});

test('auto-play takes ordinary steps: each risky one asks, and a read-only share allows none', async () => {
  const tab = await rig.openShared(`${FORM}<p><button id=pay onclick="out.append('paid')">Pay now</button>`);
  const pay = { instruction: 'Pay', selector: '#pay' };
  const args = {
    auto: true,
    timeoutMs: 50,
    steps: [{ instruction: 'Name', action: 'type', selector: '#who', text: 'Ada' }, pay, pay],
  };
  const guide = tab.call('guide', args);
  await rig.answerCard('Approve');
  const second = await answering(rig, guide, { approved: false });
  assertRefused(second, 'APPROVAL_DENIED');
  assert.deepEqual([await tab.evaluate('who.value'), await outOf(tab)], ['Ada', 'paid']);
  await tab.grant({ level: 'read' });
  assertRefused(await tab.call('guide', { ...args, steps: [SAVE] }), 'READ_ONLY');
});

test('auto-play reaches into a frame, and has no Back, which would take an approved step again', async () => {
  const framed = rig.site.page('<button onclick="this.append(1)">Inner</button>');
  const tab = await rig.openShared(`<iframe src="${framed}"></iframe>`);
  const steps = [{ instruction: 'Press', selector: 'button' }, { instruction: 'Look' }];
  const guide = tab.ok('guide', { auto: true, timeoutMs: 60_000, steps });
  await user(tab).press('Next');
  await atStep(tab, 2);
  assert.equal((await part(tab, 'button', /Back/)).disabled, true);
  await user(tab).press('Next');
  assert.match(await guide, /1 played, 2 played/);
  assert.equal(await tab.evaluate('frames[0].document.body.textContent'), 'Inner1');
});

test('a click that was meant for the picker or a caption does not press what lies below', async () => {
  const tab = await rig.openShared(
    `<button id=pay style="width:300px;height:100px" onclick="out.append('paid')">Go</button><p id=below>Below<p id=out>`,
    { devtools: true },
  );
  const person = user(tab);
  await tab.ok('highlight', { selector: '#below', text: 'Click here to close this' });
  const caption = middle(await part(tab, 'tag'));
  await person.tap(caption);
  await until(async () => !(await drawn(tab)).some(({ kind }) => kind === 'tag'), { what: 'the caption to give way' });
  assert.equal(await outOf(tab), '');
  await tab.ok('highlight');

  const picking = tab.ok('pick', { reason: 'Pick the big button' });
  await part(tab, 'panel');
  await person.clickAt(caption, 2);
  assert.match(await picking, /button "Go"/);
  assert.equal(await outOf(tab), '');
  await tab.ok('click', { selector: '#pay', trusted: true });
  assert.equal(await outOf(tab), 'paid');
});

test('a pick in a tab out of sight is announced, in the chosen theme, and can be dismissed from the popup', async () => {
  const tab = await rig.openShared(FORM, { active: false });
  const settings = await rig.extensionPage('dist/ui/settings.html');
  await choose(settings, 'Theme', 'Dark');
  const picking = tab.call('pick', { reason: 'Show me' });
  await becomes(async () => [await badgeOf(rig), (await notificationsOf(rig)).length], ['1?', 1]);
  await becomes(async () => (await part(tab, 'panel')).scheme, 'dark');
  const popup = await rig.popup();
  await shows(popup, /asks you to pick something in “Form”/);
  await popup.press('Dismiss');
  assertRefused(await picking, 'APPROVAL_DENIED');
  await nothingDrawn(tab);
  await becomes(() => notificationsOf(rig), []);
});

test('a wrong guide is refused before it is shown, and a pause or a revoke takes everything away', async () => {
  const tab = await rig.openShared(FORM);
  for (const [code, ...steps] of [
    ['TARGET_NOT_FOUND', { ...SAVE, selector: '#none' }],
    ['INVALID_ARGUMENT', SAVE, { ...SAVE, selector: '##' }],
    ['INVALID_ARGUMENT', SAVE, { instruction: 'Type', action: 'type' }],
  ])
    assertRefused(await tab.call('guide', { steps }), code);
  for (const [change, code] of [
    [{ type: 'hold', tab: tab.chromeId, held: true }, 'TAB_HELD'],
    [{ type: 'revoke_all' }, 'TAB_NOT_FOUND'],
  ]) {
    await tab.ok('highlight', { selector: 'h1', durationMs: 60_000 });
    const guide = tab.call('guide', { steps: [SAVE] });
    await atStep(tab, 1);
    assertRefused(
      await (await rig.client({ agent: 'other' })).call('pick', { tabId: tab.tabId, reason: 'Mine' }),
      'BUSY',
    );
    await rig.change(change);
    assertRefused(await guide, code);
    await nothingDrawn(tab);
    await rig.change({ type: 'hold', tab: tab.chromeId, held: false });
  }
});

test('a guide draws nothing while the tab is on another site, and waits for it', async () => {
  const tab = await rig.openShared(FORM);
  const guide = tab.ok('guide', { steps: [SAVE] });
  await atStep(tab, 1);
  await goTo(tab, rig.site.page(FORM, { host: 'b.test' }));
  await user(tab).click('#save');
  assert.deepEqual(await drawn(tab), []);
  await goTo(tab, tab.url);
  await user(tab).press('Skip');
  assert.match(await guide, /1 skipped/);
});

test('a highlight scrolls to its element, takes no input, and is removed; its code is loaded only then', async () => {
  const tab = await rig.openShared(`<div style="height:3000px"></div>${FORM}`);
  const hasDrawingCode = () =>
    rig.worker.evaluate(`chrome.scripting.executeScript({ target: { tabId: ${tab.chromeId} }, func: () => 'mark' in tabductKit.methods })
      .then(([{ result }]) => result)`);
  await tab.ok('find', { text: 'Save' });
  assert.equal(await hasDrawingCode(), false);
  await tab.ok('highlight', { selector: '#save', text: '<b>Here</b>' });
  assert.equal(await hasDrawingCode(), true);
  assert.match((await part(tab, 'tag')).text, /^Agent .+: <b>Here<\/b>$/);
  await user(tab).clickAt(middle(await part(tab, 'mark')));
  await tab.ok('click', { selector: '#save' });
  assert.equal(await outOf(tab), 'savedsaved');
  assert.equal(await tab.ok('highlight'), 'Removed 1 highlight(s).');
  await nothingDrawn(tab);
});

test("the setting shows the agent's cursor and finds, and changes no result", async () => {
  const tab = await rig.openShared(FORM);
  const plain = await tab.ok('click', { selector: '#news' });
  await tab.ok('click', { selector: '#news' });
  assert.deepEqual(await drawn(tab), []);
  await rig.settings({ showCursor: true });
  const marks = /untrusted-page-\d+/g;
  assert.equal((await tab.ok('click', { selector: '#news' })).replace(marks, ''), plain.replace(marks, ''));
  const [cursor, target] = [await part(tab, 'cursor'), middle(await boxOf(tab, '#news'))];
  assert.ok(Math.hypot(cursor.x - target.x, cursor.y - target.y) < 1);
  await tab.ok('find', { role: 'button' });
  assert.deepEqual(middle(await part(tab, 'mark faint')), middle(await boxOf(tab, '#save')));
});

test('a picked element comes with a ref and a selector that work, and is not pressed', async () => {
  const tab = await rig.openShared(
    `${FORM}<ul><li><button><b>One</b></button><li><button onclick="out.append('two')"><b>Two</b></button></ul>`,
  );
  const picking = tab.ok('pick', { reason: 'Which one?' });
  await part(tab, 'panel', /Which one\?/);
  await user(tab).click('li + li b');
  const [, ref, selector] =
    /\[(e\d+)\] button "Two" selector="(.+)" text="Two"/.exec(await picking) ?? assert.fail(await picking);
  assert.equal(await outOf(tab), '');
  await tab.ok('click', { ref });
  await tab.ok('click', { selector });
  assert.equal(await outOf(tab), 'twotwo');
});

test('the picker reaches into frames, by click and by area, and keeps secrets and blocked frames', async () => {
  await rig.settings({ filter: { mode: 'block', block: ['c.test'], allow: [], categories: {} } });
  const frame = (host, words) =>
    `<iframe width=150 height=60 src="${rig.site.page(`<body style="margin:0"><button style="width:150px;height:50px">${words}</button>`, { host })}"></iframe>`;
  const tab = await rig.openShared(`<h1>Inside</h1><form><input type=password value=hunter2></form>
    ${frame('b.test', 'Framed')}${frame('c.test', 'Blocked')}<p style="margin-top:200px">Outside`);
  const person = user(tab);
  const picked = async (gesture) => {
    const picking = tab.ok('pick', { reason: 'Show me' });
    await part(tab, 'panel');
    await gesture();
    return picking;
  };
  const area = await picked(() => person.drag({ x: 2, y: 2 }, { x: 400, y: 200 }));
  assert.match(
    area,
    /an area with 3 element.*\n.*\n.*heading "Inside".*\n.*textbox.*\n\[f\d+e\d+\] button "Framed" selector="button" frameId=f\d+/,
  );
  assert.doesNotMatch(area, /hunter2|Blocked|Outside/);
  const inFrame = await picked(async () => {
    const { x, y } = middle(await boxOf(tab, 'iframe'));
    let nudge = 0;
    await until(() =>
      person
        .move({ x: x + (nudge++ % 2), y })
        .then(async () => (await drawn(tab)).some(({ kind, framed }) => framed && kind === 'mark filled')),
    );
    await person.clickAt({ x, y });
  });
  assert.match(inFrame, /an element.*\n.*\n\[f\d+e\d+\] button "Framed"/);
  assert.doesNotMatch(await picked(() => person.click('iframe + iframe')), /Blocked|c\.test/);
});

test('the picker works by keyboard, and Escape cancels it', async () => {
  const tab = await rig.openShared(FORM);
  await tab.evaluate('save.focus()');
  for (const [keys, result] of [
    [
      [
        ['ArrowUp', 38],
        ['ArrowLeft', 37],
        ['Enter', 13],
      ],
      /selector="p:nth-of-type\(2\)" text=".*News"/,
    ],
    [[['Escape', 27]], /The user cancelled/],
  ]) {
    const picking = tab.ok('pick', { reason: 'Show me' });
    await part(tab, 'panel');
    for (const key of keys) await user(tab).key(...key);
    assert.match(await picking, result);
    await nothingDrawn(tab);
  }
  assert.equal(await outOf(tab), '');
});
