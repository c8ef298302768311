import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, test } from 'node:test';
import { EXTENSION_ID } from '../../../protocol/constants.ts';
import { until, useRig } from '../rig/index.ts';
import {
  assertAccessible,
  badgeOf,
  becomes,
  choose,
  consentOf,
  notificationsOf,
  raiseCard,
  sharedTabs,
  shows,
  tabTo,
} from './helpers.ts';

const rig = useRig({ reset: false });
let popup = null;

async function openPopup() {
  popup = await rig.popup();
  await shows(popup, 'Running');
}

afterEach(async () => {
  await popup?.close();
  await rig.resetAll();
});

const askForTab = (reason) => raiseCard(rig, () => rig.call('request_access', { reason }));

test('by keyboard alone: share, pause, resume, change options and unshare', async () => {
  const tab = await rig.open('<title>Inbox</title>');
  await rig.settings({ expiryMinutes: 30 });
  await openPopup();
  await shows(popup, 'Not shared. Agents cannot see this tab.');
  await assertAccessible(popup);
  const press = async (name, key = 'Enter') => {
    await popup.evaluate(() => document.querySelector('button').focus());
    await tabTo(popup, name);
    await popup.key(key);
  };
  await press('Share Current Tab');
  await shows(
    popup,
    /Shared with all agents\. You approve risky steps\..*Inbox\s+30 min left\s+a\.test:\d+\s*Act\s*all agents/s,
  );
  await press('Pause');
  await shows(popup, 'You have taken over');
  assert.equal((await tab.call('get_dom_snapshot')).isError, true);
  await press('Resume');
  await shows(popup, 'Shared with all agents');
  await press('Read-only');
  await shows(popup, 'Shared with all agents, to read only.');
  await press('Options for Inbox');
  await press('Screenshots', 'Space');
  await press('May bring Inbox to the front');
  await becomes(
    async () => (await consentOf(rig)).shares.map(({ wake, screenshots }) => [wake, screenshots]),
    [[false, false]],
  );
  await assertAccessible(popup);
  await press('Stop sharing Inbox');
  await becomes(() => sharedTabs(rig), []);
});

test('the agent and level chosen before sharing apply, and a level can be remembered for the site', async () => {
  const { id } = await rig.agent('reviewer');
  await rig.client({ agent: 'reviewer' });
  const tab = await rig.open('<title>App</title>');
  await openPopup();
  await choose(popup, 'Agent for a new share', 'reviewer');
  await choose(popup, 'Level of a new share', 'Read');
  await popup.press('Share Current Tab');
  await shows(popup, 'Shared with reviewer, to read only.');
  assert.deepEqual((await consentOf(rig)).shares[0].agents, [id]);
  assert.doesNotMatch(await rig.ok('list_tabs'), /App/);
  await popup.press('Options for App');
  await choose(popup, 'Level', 'Full');
  await shows(popup, 'Shared with reviewer. Nothing asks');
  await popup.press(/^Remember this level/);
  await becomes(async () => (await consentOf(rig)).settings.originLevels, { [new URL(tab.url).origin]: 'full' });
  await popup.press('All agents');
  await until(async () => (await rig.ok('list_tabs')).includes('App'));
});

test('a second press cannot widen a share that the user narrowed', async () => {
  await rig.openShared('<title>App</title>', { level: 'read' });
  await rig.change({ type: 'share_everything', options: { level: 'read' } });
  await openPopup();
  await shows(popup, 'Every tab');
  assert.deepEqual([await popup.has('Share Current Tab'), await popup.has('Share Everything')], [false, false]);
  await popup.press('Revoke all sharing');
  await shows(popup, 'Nothing is shared.');
  assert.deepEqual([await popup.has('Share Current Tab'), await popup.has('Share Everything')], [true, true]);
});

test('a tab that left its site is shown as paused, and resumes when the user confirms', async () => {
  const tab = await rig.openShared('<title>App</title>');
  await tab.evaluate((url) => location.assign(url), rig.site.page('<title>Elsewhere</title>', { host: 'b.test' }));
  await until(async () => (await tab.info()).title === 'Elsewhere');
  await openPopup();
  await shows(popup, /Paused\. It was shared on a\.test/);
  await popup.press(/^Resume on b\.test/);
  await until(async () => (await rig.ok('list_tabs')).includes('Elsewhere'));
});

test('a blocked site says why it cannot be shared', async () => {
  await rig.settings({ filter: { mode: 'block', block: ['a.test'], allow: [], categories: {} } });
  await rig.open('<title>Bank</title>');
  await openPopup();
  await shows(popup, 'Your site filter blocks this site.');
  assert.equal(await popup.has('Share Current Tab'), false);
});

test('a card for sites names the agent, counts down, and remembers "always"', async () => {
  const agent = await rig.client({ agent: 'researcher' });
  const { reply } = await raiseCard(rig, () =>
    agent.ok('request_access', { reason: 'To compare prices', sites: ['a.test', 'b.test'] }),
  );
  await openPopup();
  await shows(popup, /researcher wants to open 2 sites\s+[45]:\d\d.*a\.test.*b\.test.*To compare prices/s);
  await popup.press(/^Always allow/);
  await tabTo(popup, 'Approve');
  await popup.key('Enter');
  await reply;
  await shows(popup, /New tabs on a\.test.*researcher.*New tabs on b\.test/s);
  assert.equal((await consentOf(rig)).always.length, 2);
});

test('the user picks the tab, and a handoff ends with Done', async () => {
  const invoice = await rig.open('<title>Invoice</title>');
  await rig.open('<title>Diary</title>');
  const picking = await askForTab('The invoice, please');
  await openPopup();
  await choose(popup, 'Tab to share', 'Invoice');
  await popup.press('Approve');
  await picking.reply;
  assert.deepEqual(await sharedTabs(rig), [invoice.chromeId]);

  const handoff = await raiseCard(rig, () => invoice.ok('handoff', { reason: 'Log in', url: '/home' }));
  await shows(popup, /asks you to take over on a\.test.*Log in.*\/home/s);
  await until(() => popup.has('Done'));
  await assertAccessible(popup);
  await popup.press('Done');
  await handoff.reply;
  assert.deepEqual((await consentOf(rig)).held, []);
});

test('a card for steps shows the exact text, the values that the form sends, and can waive the risk', async () => {
  const tab =
    await rig.openShared(`<title>Mail</title><form method=post onsubmit="window.sent = (window.sent ?? 0) + 1; return false">
    <label>To <input id=to value="team@example.com"></label><label>Body <textarea id=body></textarea></label>
    <label>Password <input type=password value=hunter2></label><button>Send</button></form>`);
  const steps = [
    { action: 'type', selector: '#body', text: 'Hello,\n  all' },
    { action: 'click', selector: 'button' },
  ];
  const { reply } = await raiseCard(rig, () => tab.ok('act', { steps }));
  await openPopup();
  const text = await shows(
    popup,
    /wants to act on a\.test.*Click “Send” Send.*To\s+team@example\.com\s+Body\s+Hello,\n {2}all\s+Password\s+\(filled\)/s,
  );
  assert.doesNotMatch(text, /hunter2/);
  await until(() => popup.has('Approve'));
  await assertAccessible(popup);
  await popup.press(/for the rest of this share$/);
  await popup.press('Approve');
  await reply;
  await tab.ok('click', { selector: 'button' });
  assert.equal(await tab.evaluate('window.sent'), 2);
});

test('Yes asks under a bare "Are you sure?", and the card says of what', async () => {
  const tab = await rig.openShared(`<div role=alertdialog aria-label="Are you sure?">
    <p>This will delete the project.</p><button>Yes</button></div>`);
  await raiseCard(rig, () => tab.call('click', { selector: 'button' }));
  await openPopup();
  await shows(popup, /Click “Yes” Delete.*Are you sure\? This will delete the project\./s);
});

test('a plan shows each step, and which of them fills a field that its form will send', async () => {
  const tab = await rig.openShared('<form method=post><input aria-label=Note><button>Save</button></form>', {
    level: 'ask',
  });
  const steps = [
    { action: 'type', selector: 'input', text: 'Buy milk', clear: false },
    { action: 'click', selector: 'button', count: 2, modifiers: ['Shift'] },
  ];
  await raiseCard(rig, () => tab.call('act', { steps }));
  await openPopup();
  await shows(
    popup,
    /Type into “Note”, after what it holds\s+Buy milk\s+Click “Save”, 2 times, holding Shift.*Note\s+from step 1/s,
  );
});

test('cards for an upload, a script and DevTools say what is at stake', async () => {
  const tab = await rig.openShared('<title>App</title><input type=file aria-label=Receipt><button>Go</button>');
  const path = join(rig.dir, 'receipt.pdf');
  await writeFile(path, 'x'.repeat(2500));
  await openPopup();
  const cases = [
    [
      'act',
      { steps: [{ action: 'upload', selector: 'input', values: [path] }] },
      /Upload to “Receipt”.*receipt\.pdf \(2\.5 kB\)/s,
    ],
    ['execute_script', { code: 'return 6 * 7' }, /Run a script.*return 6 \* 7\s+A script can read and do anything/s],
    ['click', { selector: 'button', trusted: true }, /needs DevTools on a\.test.*Always allow DevTools/s],
  ];
  for (const [tool, args, expected] of cases) {
    const { reply } = await raiseCard(rig, () => tab.call(tool, args));
    await shows(popup, expected);
    await popup.press('Deny');
    assert.equal((await reply).isError, true);
  }
});

test('a card ignores a click in the moment that it appears or moves', async () => {
  await rig.open('<title>Diary</title>');
  await openPopup();
  // Clicks the last Approve in the very task in which a card comes or goes, as a click meant for something else would.
  await popup.evaluate(() => {
    window.clicks = 0;
    new MutationObserver(() => {
      const approve = [...document.querySelectorAll('article .primary')].at(-1);
      window.clicks += approve ? 1 : 0;
      approve?.click();
    }).observe(document.querySelector('main'), { childList: true });
  });
  await askForTab('First');
  await askForTab('Second');
  await becomes(() => popup.evaluate(() => document.querySelectorAll('article .primary:enabled').length), 2);
  await popup.press('Deny');
  await becomes(() => popup.evaluate('clicks'), 3);
  await until(() => popup.has('Approve'));
  assert.deepEqual(
    (await rig.view()).cards.map(({ question }) => question.reason),
    ['Second'],
  );
  assert.deepEqual(await sharedTabs(rig), []);
});

test('text from a page or an agent stays text, in order and within its box', async () => {
  const markup = '<img src=x id=injected>';
  await rig.openShared(`<meta charset=utf-8><title>${markup}\u202egpj.exe${'W'.repeat(3000)}</title>`);
  await askForTab(`${markup} $1 pay\u202e01$${'\n'.repeat(200)}the tail`);
  await openPopup();
  const text = await shows(popup, `${markup} $1 pay⟨U+202E⟩01$`);
  assert.match(text, /the tail\s+\d+ characters\. Scroll to read them all\./);
  assert.ok(text.includes(`${markup}gpj.exe`) && !text.includes('\u202e'));
  const layout = await popup.evaluate(() => ({
    injected: document.querySelector('#injected') !== null,
    isTooWide: document.body.scrollWidth > document.body.clientWidth,
    isCardShort: document.querySelector('article').offsetHeight < 450,
  }));
  assert.deepEqual(layout, { injected: false, isTooWide: false, isCardShort: true });
  await until(() => popup.has('Approve'));
  await assertAccessible(popup);
});

test('a script in a web page can neither send a command, read the view nor load a screen', async () => {
  const tab = await rig.open('<title>Diary</title>');
  await askForTab('Any tab');
  const [card] = (await rig.view()).cards;
  const asContentScript = async (tabId, card) => {
    const func = async (tab, card) => {
      const replies = [
        await chrome.runtime.sendMessage({ command: { type: 'change', change: { type: 'share_everything' } } }),
        await chrome.runtime.sendMessage({ command: { type: 'answer', card, answer: { approved: true, tab } } }),
        await chrome.runtime.sendMessage({ command: { type: 'view' } }),
      ];
      const port = chrome.runtime.connect({ name: 'ui/view' });
      const feed = await new Promise((resolve) => {
        port.onMessage.addListener(() => resolve('read'));
        port.onDisconnect.addListener(() => resolve('closed'));
      });
      return [...replies.map((reply) => Object.keys(reply).join()), feed];
    };
    return (await chrome.scripting.executeScript({ target: { tabId }, func, args: [tabId, card] }))[0].result;
  };
  assert.deepEqual(await rig.worker.evaluate(asContentScript, tab.chromeId, card.id), [
    'error',
    'error',
    'error',
    'closed',
  ]);
  const loads = (url) =>
    fetch(url).then(
      () => true,
      () => false,
    );
  assert.equal(await tab.evaluate(loads, `chrome-extension://${EXTENSION_ID}/dist/ui/popup.html`), false);
  assert.deepEqual(await sharedTabs(rig), []);
  assert.equal((await rig.view()).cards.length, 1);
});

test('the badge shows what is shared, at work and waiting, and a card is announced until it is answered', async () => {
  await becomes(() => badgeOf(rig), '');
  const tab = await rig.openShared('<title>One</title>');
  await rig.openShared('<title>Two</title>');
  await becomes(() => badgeOf(rig), '2');
  await until(async () => (await tab.ok('get_dom_snapshot')) && (await badgeOf(rig)) === '•••');
  await askForTab('Any tab');
  const [{ id }] = (await rig.view()).cards;
  await becomes(() => badgeOf(rig), '1?');
  await becomes(() => notificationsOf(rig), [`card:${id}`]);
  await rig.command({ type: 'answer', card: id, answer: { approved: false } });
  await rig.change({ type: 'share_everything' });
  await becomes(() => notificationsOf(rig), []);
  await becomes(() => badgeOf(rig), 'all');
  await rig.settings({ silent: true });
  await becomes(() => rig.worker.evaluate('chrome.action.getTitle({})'), 'Tabduct (Silent): Every tab is shared');
});
