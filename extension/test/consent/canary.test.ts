import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasMagenta, savedFile, textIn } from '../dev/support.ts';
import { useRig } from '../rig/index.ts';
import { firstPicture } from '../show/video.ts';
import { catalogCalls } from './catalog-calls.ts';
import { answer, arrived, assertRefused, goTo, nextCard, tabIdIn } from './helpers.ts';

const filter = { mode: 'block', block: ['canary-blocked.test'], allow: [], categories: {} };
// At full with DevTools on, every tool gets as far as it ever can.
const settings = { defaultLevel: 'full', devtools: true, groupTabs: false, filter };
// Every pixel of every picture is searched, so the window is no larger than the pages need.
const rig = useRig({ settings, flags: ['--window-size=660,580'] });

/** Calls search for "canary" alone, so a match of this can only have come from a page. */
const MARK = /canary-\w|vaulted/i;
const MAGENTA = '#f0f';
const MARKED = `<title>canary-title</title><body style="background:${MAGENTA}"><h1>canary-text</h1>
<a href="/canary-link">canary-name</a><input value="canary-value"><button>Go</button>
<script>console.error('canary-log'); fetch('/canary-request'); onpageshow = () => console.log('canary-shown');
performance.mark('canary-mark'); if (location.hostname !== 'a.test') document.cookie = localStorage.k = 'k=canary-stored'</script>`;
const PLAIN = '<title>Plain</title><h1>Plain</h1><input><button>Go</button>';
/** Pixels are checked as PNG, and what is typed must not be found by a later search. */
const FIXED = {
  screenshot: { format: 'png' },
  type: { text: 'typed' },
  emulate: { mobile: false, colorScheme: 'light', network: 'normal', reset: true },
  export_page: { paper: undefined, landscape: undefined },
  set_storage: {
    name: 'set',
    value: 'set',
    remove: false,
    httpOnly: undefined,
    secure: undefined,
    sameSite: undefined,
  },
  guide: { steps: [{ instruction: 'Look', selector: 'button' }] },
};
/** These raise no card and move nothing, so their calls run side by side. */
const PLAIN_READS = /^(?:get_|list_|find$|wait_for$)/;
const marked = (host) => rig.site.page(MARKED, { host, path: '/canary-path' });

/** Runs the whole catalog against a tab, denying every card, and returns the calls whose reply held a mark. */
async function sweep(tabId, { keep = () => true, ...samples } = {}) {
  const selectors = samples.selector ?? ['input', 'iframe', 'body *'];
  const calls = catalogCalls(
    {
      tabId: [tabId],
      timeoutMs: [0],
      text: ['canary'],
      name: ['canary'],
      role: ['textbox', 'heading'],
      key: ['End'],
      code: ['return [document.title, location.href]'],
      reason: ['A test'],
      taskId: ['none'],
      sites: [['new.test']],
      token: [`${tabId}0`],
      url: [rig.site.page(PLAIN, { host: 'new.test' })],
      maxChars: [0],
      // It can only turn an answer into a refusal.
      quiet: [],
      id: [1, 2, 3, 4],
      steps: ['click', 'select'].flatMap((action) => selectors.map((selector) => [{ action, selector }])),
      selector: selectors,
      ...samples,
    },
    FIXED,
  );
  const leaks = [];
  // What would move or close the tab comes last, so that the rest finds the marks in place.
  const moves = ({ tool }) => ['navigate', 'close_tab'].indexOf(tool);
  const search = async (call) => {
    const { args } = call;
    const { text, images, isError } = await denyingCards(rig.call(call.tool, args));
    const foundByWaiting = call.tool === 'wait_for' && args.text && !isError;
    const file = savedFile(text);
    if (file && call.tool === 'record') images.push(firstPicture(file));
    if (MARK.test(file ? text + (await textIn(file)) : text) || images.some(hasMagenta) || foundByWaiting)
      leaks.push(`${call.tool} ${JSON.stringify(args)}: ${text}`);
  };
  const kept = calls.filter(keep).sort((a, b) => moves(a) - moves(b));
  for (const tool of new Set(kept.map(({ tool }) => tool))) {
    const own = kept.filter((call) => call.tool === tool);
    if (PLAIN_READS.test(tool)) await Promise.all(own.map(search));
    else for (const call of own) await search(call);
  }
  return leaks;
}

async function denyingCards(call) {
  for (let delay = 15; ; delay = Math.min(2 * delay, 250)) {
    // Most calls raise no card, and have ended before the first look for one.
    const reply = await Promise.race([call, sleep(delay)]);
    if (reply) return reply;
    for (const { id } of (await rig.view()).cards)
      if (id !== standingCard) await rig.command({ type: 'answer', card: id, answer: { approved: false } });
  }
}
let standingCard = '';

async function assertNoLeak(tabId, samples) {
  assert.deepEqual(await sweep(tabId, samples), []);
  assert.doesNotMatch(readFileSync(join(rig.home, 'audit.jsonl'), 'utf8'), MARK);
}

const staysPut = ({ tool }) => tool !== 'navigate' && tool !== 'close_tab';

test('the sweep finds the marks in a tab that is shared', async () => {
  const tab = await rig.openShared(PLAIN);
  await goTo(tab, marked('a.test'));
  await tab.evaluate("console.error((sessionStorage.k = 'canary-late'))");
  const leaks = await sweep(tab.tabId, {
    keep: (call) => !call.changes || ['execute_script', 'export_page', 'guide', 'record'].includes(call.tool),
  });
  const tools = new Set(leaks.map((leak) => leak.split(' ')[0]));
  const readers = [
    'list_tabs',
    'get_dom_snapshot',
    'find',
    'get_page_content',
    'screenshot',
    'wait_for',
    'execute_script',
    'get_console_logs',
    'get_network',
    'get_storage',
    'export_page',
    'guide',
    'record',
  ];
  assert.deepEqual(
    readers.filter((tool) => !tools.has(tool)),
    [],
  );
});

test('an unshared tab, in front of a shared one', async () => {
  const shared = await rig.openShared(PLAIN);
  const hidden = await rig.open(marked('canary-unshared.test'));
  await assertNoLeak(await hidden.handle());
  await assertNoLeak(shared.tabId, {
    keep: ({ changes, args, tool }) => !changes && !args.activate && tool !== 'activate_tab',
  });
});

test('a blocked frame, and the frames inside it', async () => {
  const inner = rig.site.page(MARKED, { host: 'c.test', path: '/canary-inner' });
  const blocked = rig.site.page(`${MARKED}<iframe src="${inner}"></iframe><iframe srcdoc="canary-srcdoc"></iframe>`, {
    host: 'canary-blocked.test',
    path: '/canary-frame',
  });
  const redirect = rig.site.route('/embed', (_request, response) =>
    response.writeHead(302, { location: blocked }).end(),
  );
  const tab = await rig.openShared(PLAIN);
  await goTo(tab, rig.site.page(`${PLAIN}<iframe src="${redirect}" width=600 height=300></iframe>`));
  const frameId = (await tab.ok('list_frames')).match(/\bf\d+\b/g);
  const neighbours = [1, 2, 3].map((offset) => `f${Number(frameId.at(-1).slice(1)) + offset}`);
  const frames = [...frameId, ...neighbours];
  await assertNoLeak(tab.tabId, { frameId: frames, ref: frames.map((id) => `${id}e1`) });
});

test('the target of a redirect to a blocked site, during a call and after it', async () => {
  const location = marked('canary-blocked.test');
  const url = rig.site.route('/redirect', (_request, response) => response.writeHead(302, { location }).end());
  const tab = await rig.openShared(`${PLAIN}<a href="${url}">Link</a>`);
  for (const call of [
    ['navigate', { url }],
    ['click', { selector: 'a' }],
  ]) {
    const reply = await tab.call(...call);
    assertRefused(reply, 'TAB_PAUSED');
    assert.doesNotMatch(reply.text, MARK);
    await tab.ok('navigate', { url: tab.url });
  }
  assert.doesNotMatch((await rig.call('open_tab', { url })).text, MARK);
  await assertNoLeak(tab.tabId, { keep: ({ changes }) => !changes });
});

test('a paused tab, and its logs after it came back through the back-forward cache', async () => {
  const tab = await rig.openShared(
    `${PLAIN}<script>onpageshow = (event) => { window.restored = event.persisted }</script>`,
  );
  const ref = (await tab.ok('get_dom_snapshot')).match(/(?<=\[)e\d+/g);
  await goTo(tab, marked('canary-paused.test'));
  await assertNoLeak(tab.tabId, { ref, keep: staysPut });
  await tab.ok('navigate', { history: 'back' });
  assert.equal(await tab.evaluate('window.restored'), true);
  await assertNoLeak(tab.tabId, { ref });
});

test('a page that leaves for another site while a call waits in it', async () => {
  const tab = await rig.openShared(PLAIN);
  const waiting = tab.call('wait_for', { text: 'canary', timeoutMs: 1500 });
  await tab.ok('get_dom_snapshot');
  await goTo(tab, marked('canary-paused.test'));
  const reply = await waiting;
  assertRefused(reply, 'TAB_PAUSED');
  assert.doesNotMatch(reply.text, MARK);
});

test("another agent's tab", async () => {
  await rig.change({ type: 'share_everything' });
  const other = await rig.client({ agent: 'other' });
  // The audit trail rightly names the site that the other agent was given, so this one carries no mark.
  await assertNoLeak(tabIdIn(await other.ok('open_tab', { url: marked('b.test') })));
});

test('a tab in handoff, and its logs afterwards', async () => {
  const tab = await rig.openShared(PLAIN);
  const handoff = (await rig.client({ agent: 'other' })).call('handoff', { tabId: tab.tabId, reason: 'Sign in' });
  standingCard = (await nextCard(rig)).id;
  await goTo(tab, marked('a.test'));
  await assertNoLeak(tab.tabId);
  await tab.evaluate('history.back()');
  await arrived(tab, tab.url);
  await tab.evaluate("console.log('canary-typed'), fetch('/canary-sign-in').then(() => 0)");
  await answer(rig);
  await handoff;
  await assertNoLeak(tab.tabId, { keep: ({ changes }) => !changes });
});

test('a revoke during a wait, and the logs from before it once the tab is shared again', async () => {
  const tab = await rig.openShared(PLAIN);
  await tab.ok('get_console_logs');
  await tab.evaluate("console.log('canary-before'), fetch('/canary-before').then(() => 0)");
  const waiting = tab.call('wait_for', { text: 'canary', timeoutMs: 40_000 });
  await tab.ok('get_dom_snapshot');
  await rig.change({ type: 'unshare', target: { tab: tab.chromeId } });
  await tab.evaluate(
    "document.title = document.querySelector('h1').textContent = 'canary-after'; console.log('canary-after')",
  );
  const reply = await waiting;
  assertRefused(reply, 'TAB_NOT_FOUND');
  assert.doesNotMatch(reply.text, MARK);
  await tab.evaluate("document.title = document.querySelector('h1').textContent = 'Plain'");
  await tab.grant();
  await assertNoLeak(tab.tabId, { keep: ({ changes }) => !changes });
});

test('secret fields, also in a frame, in a shadow root and switched to text', async () => {
  const field = (id, attributes) => `<input id=${id} ${attributes} value="canary-${id}" style="background:${MAGENTA}">`;
  const frame = rig.site.page(field('framed', 'type=password'), { host: 'c.test' });
  const tab = await rig.openShared(`<form>${field('password', 'type=password')}${field('shown', 'type=password')}
    ${field('code', 'autocomplete=one-time-code')}${field('card', 'autocomplete=cc-number')}${field('csc', 'autocomplete=cc-csc')}</form>
    <div><template shadowrootmode=closed>${field('shadow', 'type=password')}</template></div>
    <button onclick="shown.type = 'text'">Show</button><iframe src="${frame}"></iframe>`);
  assert.doesNotMatch(await tab.ok('click', { selector: 'button' }), MARK);
  await rig.command({
    type: 'saved',
    change: { type: 'save_secret', name: 'key', value: 'vaulted', sites: ['a.test'] },
  });
  await tab.evaluate(`password.oninput = () => document.querySelector('button').before(Object.assign(
    document.createElement('b'), { textContent: document.title = password.value, style: 'color: ${MAGENTA}' }))`);
  await tab.ok('type', { selector: '#password', text: '{{SECRET:key}}' });
  await tab.evaluate("password.oninput = null, password.value = 'canary-password'");
  const ref = (await tab.ok('get_dom_snapshot')).match(/(?<=\[)\w*e\d+/g);
  await assertNoLeak(tab.tabId, { ref, selector: ['#shown', 'input', 'form'], clear: [false] });
});

test('a selector cannot spell out a secret field', async () => {
  const tab = await rig.openShared(`<form><input type=password value=hunter2 data-copy=hunter2 data-testid=pw></form>`);
  const spellings = ['[value^="?"]', String.raw`form:has([*|\56 alue/**/^=? i])`, '[value^="?', '[data-copy*=?]'];
  for (const spelling of spellings) {
    for (const [tool, args] of [['wait_for', { timeoutMs: 0 }], ['click'], ['get_page_content'], ['screenshot']]) {
      const guess = (start) => tab.call(tool, { ...args, selector: spelling.replace('?', start) });
      const [right, wrong] = [await guess('hun'), await guess('hux')];
      assertRefused(right, 'INVALID_ARGUMENT');
      assert.equal(right.text, wrong.text);
    }
  }
  await tab.ok('wait_for', { selector: '[type=password][data-testid=pw]' });
});

test('a share with screenshots switched off gives no pixels', async () => {
  const tab = await rig.openShared(PLAIN, { screenshots: false });
  assertRefused(await tab.call('screenshot'), 'NOT_ALLOWED');
});
