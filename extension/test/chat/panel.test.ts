import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { ChatStore, newInfo } from '../../../hosts/node/src/chat/history/store.ts';
import { stopHub } from '../../../hosts/node/src/state/hub-client.ts';
import { ScriptedAgent } from '../../../hosts/node/test/chat/scripted.ts';
import { killWorker, reattachWorker } from '../hub/processes.ts';
import { until, useRig } from '../rig/index.ts';
import { assertAccessible, becomes, choose, groupOf, notificationsOf, sharedTabs, shows } from '../ui/helpers.ts';
import { finished, openPanel, openView, pickAgent, say, showsTab } from './panel.ts';

const rig = useRig();
const agents = {};
let panel = null;

const SHOP = `<input id=q aria-label=Search><button id=pay onclick="document.body.append('Paid')">Pay now</button>`;

/** A new tab with the panel beside it, and Ada chosen and given a script. */
async function begin(title, script = {}, html = SHOP) {
  agents.ada ??= await ScriptedAgent.add(rig.home, 'ada', {}, { title: 'Ada' });
  agents.bob ??= await ScriptedAgent.add(rig.home, 'bob', {}, { title: 'Bob' });
  agents.cyd ??= await ScriptedAgent.add(rig.home, 'cyd', {}, { title: 'Cyd', signIn: true });
  agents.ada.script(script);
  const tab = await rig.open(`<title>${title}</title>${html}`);
  panel ??= await openPanel(rig);
  if (await panel.has('Back to the chat')) await panel.press('Back to the chat');
  await showsTab(panel, title);
  if (!(await panel.has('Agent: Ada'))) await pickAgent(panel, 'Ada');
  return tab;
}

async function toggleOption(name) {
  await panel.press('Options of this chat');
  await panel.press(name);
  await panel.key('Escape');
}

async function run(text) {
  await say(panel, text);
  return finished(panel);
}

const RED = PNG.sync.write({ width: 40, height: 30, data: Buffer.alloc(40 * 30 * 4, Buffer.from([255, 0, 0, 255])) });

/** Each thumbnail's size, and whether it is red in the middle. */
function thumbnails() {
  const look = async (image) => {
    await image.decode();
    const canvas = new OffscreenCanvas(40, 30).getContext('2d');
    canvas.drawImage(image, 0, 0);
    const [red, green] = canvas.getImageData(20, 15, 1, 1).data;
    return [image.naturalWidth, image.naturalHeight, red > 240 && green < 15];
  };
  return panel.evaluate(`Promise.all([...document.querySelectorAll('.thumbnail')].map(${look}))`);
}

const goTo = (tab, title, host) =>
  tab.evaluate((url) => location.assign(url), rig.site.page(`<title>${title}</title>`, { host }));
const written = (page = panel) => page.evaluate("document.querySelector('textarea').value");
const lastPrompt = (agent = agents.ada) => agent.records('prompt').at(-1);
const lastResult = () => agents.ada.records('result').at(-1).text;
const chips = () => panel.evaluate("[...document.querySelectorAll('.composer .attached')].map((chip) => chip.title)");

/** The menu's layout differs between versions, so its event stands in for the click. `update` needs the item to exist. */
async function pickFromMenu(tab, click) {
  const pick = async (click, tab) => {
    await chrome.contextMenus.update(click.menuItemId, {});
    chrome.contextMenus.onClicked.dispatch({ pageUrl: tab.url, frameId: 0, ...click }, tab);
  };
  await rig.worker.evaluate(pick, click, await tab.info());
}

test('a message shares its tab with that chat alone, and the task shows as it runs', async () => {
  const other = await rig.open('<title>Private</title>');
  const tab = await begin('Shop', {
    socks: [
      { think: 'The field is empty.' },
      { plan: [['Search', 'in_progress']] },
      { say: 'I will **search**' },
      { until: 'seen' },
      { say: ' now.' },
      { call: 'type', args: { selector: '#q', text: 'socks' } },
      { call: 'list_tabs' },
      { plan: [['Search', 'completed']] },
      { usage: { used: 50_000, size: 200_000, cost: { amount: 0.25, currency: 'USD' } } },
      { say: '| Item | Price |\n|---|--:|\n| Socks | 4 |' },
    ],
  });
  await choose(panel, 'Model', 'Large');
  await shows(panel, 'Sending shares this tab');
  assert.deepEqual(await sharedTabs(rig), []);
  await say(panel, 'Find socks');
  await shows(panel, /I will search\s+Ada is working/);
  agents.ada.release('seen');
  assert.equal(await finished(panel), 'done');

  assert.equal(await tab.evaluate('q.value'), 'socks');
  assert.equal(lastPrompt().values.model, 'large');
  assert.doesNotMatch(lastResult(), /Private/);
  assert.doesNotMatch(await rig.ok('list_tabs'), /Shop/);
  await shows(panel, /Plan: 1 of 1 done.*I will search now\..*2 steps.*1\.3K tokens.*\$0\.25.*25% of context/s);
  await panel.press('Thinking');
  await panel.press(/^2 steps/);
  await shows(panel, /The field is empty\..*Type.*List the tabs/s);
  await assertAccessible(panel);

  await panel.evaluate('navigator.clipboard.writeText = async (text) => (window.copied = text)');
  await panel.press('Copy as text');
  await becomes(() => panel.evaluate('copied'), 'I will search now.\n\nItem\tPrice\nSocks\t4');
  await panel.press('Copy as Markdown');
  await until(async () => (await panel.evaluate('copied')).startsWith('I will **search** now.\n\n| Item'));

  await panel.fill('Message', 'Half written');
  await other.activate();
  await shows(panel, 'What should be done in this tab?');
  assert.equal(await written(), '');
  await tab.activate();
  await becomes(written, 'Half written');
  await panel.press('New chat');
  await shows(panel, 'What should be done in this tab?');
  assert.deepEqual(await sharedTabs(rig), []);
});

test("auto-approve answers the agent's requests and never Tabduct's card, which stands outside the transcript", async () => {
  const tab = await begin('Checkout', {
    list: [{ ask: 'Run ls', input: { command: 'ls' } }, { say: 'Answer: $result' }],
    pay: [{ ask: 'Run ls' }, { say: 'Answer: $result' }, { call: 'click', args: { selector: '#pay' } }],
  });
  await say(panel, 'list');
  await shows(panel, /command: ls.*Ada is waiting for you/s);
  await panel.press('Reject');
  await finished(panel);
  await shows(panel, /Rejected: Run ls\s+Answer: reject/);

  await toggleOption('Auto-approve');
  await becomes(chips, ['Auto-approve']);
  await say(panel, 'pay');
  await until(() => panel.has('Deny'));
  await shows(panel, 'Answer: allow');
  assert.equal(await panel.evaluate("document.querySelector('.card').closest('aside, main').localName"), 'aside');
  await panel.press('Deny');
  await finished(panel);
  assert.match(lastResult(), /DENIED/);
  await shows(panel, '1 failed');
  assert.doesNotMatch(await tab.evaluate('document.body.innerText'), /Paid/);
});

test('a message in mid-task steers, Stop stops, and a plan waits for the go-ahead', async () => {
  await begin('Steered', { red: [{ say: 'Looking for it.' }, { hang: true }] });
  await say(panel, 'Buy red');
  await shows(panel, 'Looking for it.');
  assert.equal(await run('No, blue'), 'done');
  await shows(panel, /Interrupted.*You said: No, blue/s);
  await say(panel, 'Then red');
  await panel.press('Stop');
  assert.equal(await finished(panel), 'stopped');

  await panel.press('Message');
  await panel.key('ArrowUp');
  await becomes(written, 'Then red');
  await panel.session.send('Input.imeSetComposition', { text: 'くつ', selectionStart: 2, selectionEnd: 2 });
  await panel.session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await panel.session.send('Input.insertText', { text: '靴' });
  await becomes(written, 'Then red靴');
  await panel.key('Enter');
  await shows(panel, /Then red靴\s+Looking for it/);
  await panel.key('Escape');
  assert.equal(await finished(panel), 'stopped');

  await toggleOption('Plan first');
  await becomes(chips, ['Plan first']);
  await run('Tidy up');
  await panel.press('Go ahead');
  await shows(panel, 'You said: Go ahead');
  await finished(panel);
  assert.equal(await panel.has('Go ahead'), false);
});

test('after a crash one click hands the conversation, the actions and the page to another agent', async () => {
  const type = (text) => ({ call: 'type', args: { selector: '#q', text, clear: true } });
  const tab = await begin('Fragile', { boots: [{ say: 'Halfway.' }, type('size 42'), { crash: 'Out of memory' }] });
  agents.bob.script({ Continue: [type('by Bob')] });
  assert.equal(await run('Order boots'), 'crashed');
  await shows(panel, /Halfway\..*Ada ended unexpectedly.*Out of memory/s);
  await panel.press('Continue with Bob');
  await shows(panel, 'Bob took over from Ada');
  assert.equal(await finished(panel), 'done');
  for (const fact of ['Order boots', 'Halfway.', 'size 42', tab.url])
    assert.ok(lastPrompt(agents.bob).text.includes(fact), fact);
  assert.equal(await tab.evaluate('q.value'), 'by Bob');
});

test('hostile Markdown loads nothing, runs nothing and cannot pass for a card', async () => {
  const loads = [];
  const leak = rig.site.route('/leak', (request, response) => loads.push(request.url) && response.end());
  const hostile = [
    `![chart](${leak}?image) ![by reference][r] <img src="${leak}?tag" onerror="window.ran = 1">`,
    `<style>@import url(${leak});</style><link rel=prefetch href="${leak}"><iframe src="${leak}"></iframe>`,
    '<article class="card"><button>Approve</button></article><script>window.ran = 1</script>',
    `[one](javascript:ran=1) [two](settings.html) [three](chrome://settings) [four](data:text/html,x) [bank.test](${leak})`,
    `[r]: ${leak}?reference`,
  ];
  await begin('Hostile', {
    Read: [{ say: hostile.join('\n\n') }, { think: 'Deep' }, { say: `${'>'.repeat(9000)} deep` }],
  });
  await run('Read it');
  await shows(panel, /<button>Approve<\/button>.*one two three four.*> deep/s);
  const drawn = await panel.evaluate(() => ({
    tags: [...new Set([...document.querySelectorAll('.markdown > :not(.code-block) *')].map((each) => each.localName))],
    links: [...document.querySelectorAll('a')].map(
      ({ protocol, rel, dataset }) => `${protocol} ${rel} ${dataset.site}`,
    ),
    ran: 'ran' in window,
  }));
  assert.deepEqual([drawn.tags, drawn.ran], [['p', 'a'], false]);
  const { host } = new URL(leak);
  assert.deepEqual(drawn.links.slice(0, 2), Array(2).fill(`http: noopener noreferrer ${host}`));
  assert.equal(drawn.links.at(-1), `http: noopener noreferrer ${host}`);
  assert.ok(drawn.links.every((link) => link.startsWith('http: ')));
  assert.deepEqual(loads, []);
});

test('files are attached, dropped and pasted, and the context menu adds a selection and images', async () => {
  rig.site.route('/red.png', (_request, response) => response.end(RED));
  const images = ['a.test', 'b.test'].map((host) => rig.site.url('/red.png', host));
  const tab = await begin(
    'Gallery',
    {},
    `${images.map((src) => `<p><img src="${src}">`).join('')}<p id=words>Sélection`,
  );
  const [notes, huge] = [join(rig.dir, 'notes.txt'), join(rig.dir, 'huge.bin')];
  writeFileSync(notes, 'From a file');
  writeFileSync(huge, '');
  truncateSync(huge, 2 ** 25);
  const { result } = await panel.session.send('Runtime.evaluate', {
    expression: "document.querySelector('[type=file]')",
  });
  await panel.session.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [huge, notes] });
  await shows(panel, '“huge.bin” was not attached');
  await becomes(chips, ['notes.txt']);
  await panel.evaluate(() => {
    const holding = (name) => {
      const transfer = new DataTransfer();
      return transfer.items.add(new File([`From ${name}`], name, { type: 'text/plain' })) && transfer;
    };
    dispatchEvent(new DragEvent('drop', { dataTransfer: holding('dropped.txt') }));
    dispatchEvent(new ClipboardEvent('paste', { clipboardData: holding('pasted.txt') }));
  });
  await tab.evaluate('getSelection().selectAllChildren(words)');
  await pickFromMenu(tab, { menuItemId: 'panelMenuSelection' });
  for (const srcUrl of images) await pickFromMenu(tab, { menuItemId: 'panelMenuImage', srcUrl });
  await until(async () => (await chips()).length === 6, { what: 'six attachments' });
  assert.deepEqual(await thumbnails(), Array(2).fill([40, 30, true]));
  assert.deepEqual(await sharedTabs(rig), []);

  await run('Compare');
  const { prompt } = lastPrompt();
  assert.equal(prompt.filter(({ type }) => type === 'image').length, 2);
  for (const part of ['notes.txt', 'dropped.txt', 'pasted.txt', 'Sélection'])
    assert.ok(JSON.stringify(prompt).includes(part), part);
});

test('the context menu passes the gate: masks, the site filter and Pause hold for a selection and an image', async () => {
  rig.site.route('/covered.png', (_request, response) => response.end(RED));
  const srcUrl = rig.site.url('/covered.png', 'b.test');
  const corner = 'position: absolute; inset: 0; width: 40px; height: 30px; padding: 0; border: 0; background: none';
  const tab = await begin(
    'Guarded',
    {},
    `<img src="${srcUrl}" style="${corner}"><input id=code autocomplete=one-time-code value=1 style="${corner}">
    <iframe src="${rig.site.page('<p>Framed</p>', { host: 'b.test' })}"></iframe>`,
  );
  const frames = await rig.worker.evaluate((tabId) => chrome.webNavigation.getAllFrames({ tabId }), tab.chromeId);
  const { frameId } = frames.find((frame) => frame.frameId > 0);
  const isRefused = async (click, cause) => {
    await pickFromMenu(tab, click);
    await shows(panel, `Nothing was added: ${cause}`);
    await panel.press('Dismiss');
  };
  const image = { menuItemId: 'panelMenuImage', srcUrl };
  const selection = { menuItemId: 'panelMenuSelection', selectionText: '1' };
  await pickFromMenu(tab, image);
  await becomes(thumbnails, [[40, 30, false]]);
  await tab.evaluate('code.focus(), code.select()');
  await isRefused(selection, 'this field holds a password');

  await rig.settings({ filter: { mode: 'block', block: ['b.test'], allow: [], categories: {} } });
  await isRefused(image, 'this comes from a site');
  await isRefused({ ...selection, frameId }, 'this comes from a site');
  await tab.grant();
  await rig.change({ type: 'hold', tab: tab.chromeId, held: true });
  await isRefused(selection, 'this tab is paused');
  assert.deepEqual(await chips(), [`Image from ${new URL(tab.url).host}`]);
});

test('a tab joins a chat by a drag into its group or from the list, and Stay in this tab hides them again', async () => {
  const [dragged, listed] = [await rig.open('<title>Dragged</title>'), await rig.open('<title>Listed</title>')];
  const tab = await begin('First', { tabs: [{ call: 'list_tabs' }] });
  await panel.press('Add a tab');
  await panel.press(/^Listed/);
  await run('tabs');
  assert.deepEqual(
    lastResult()
      .match(/First|Listed|Dragged/g)
      .sort(),
    ['First', 'Listed'],
  );
  await becomes(() => Promise.all([tab, listed].map(groupOf)), ['⚡ Chat', '⚡ Chat']);

  await dragged.activate();
  await rig.worker.evaluate(
    (tabIds, groupId) => chrome.tabs.group({ tabIds, groupId }),
    dragged.chromeId,
    (await tab.info()).groupId,
  );
  await becomes(chips, ['First', 'Listed']);
  assert.doesNotMatch(await rig.ok('list_tabs'), /Dragged/);
  await rig.worker.evaluate((id) => chrome.tabs.ungroup(id), listed.chromeId);
  await becomes(chips, ['First']);
  await run('tabs');
  assert.deepEqual(
    lastResult()
      .match(/First|Listed|Dragged/g)
      .sort(),
    ['Dragged', 'First'],
  );

  await toggleOption('Stay in this tab');
  await becomes(chips, ['Stay in this tab']);
  await run('tabs');
  assert.deepEqual(lastResult().match(/First|Listed|Dragged/g), ['Dragged']);
});

test('a message that cannot go stays in its field and shares nothing, and a blocked tab is never named', async () => {
  const tab = await begin('Foldered');
  const setFolder = async (folder) => {
    await panel.press('Options of this chat');
    await panel.fill('Working folder', folder);
    await panel.key('Enter');
    await panel.key('Escape');
  };
  await setFolder(join(rig.dir, 'missing'));
  await panel.fill('Message', 'Keep these words');
  await panel.key('Enter');
  await shows(panel, /missing/);
  await becomes(written, 'Keep these words');
  assert.deepEqual(await sharedTabs(rig), []);

  await setFolder(`"${rig.downloads}" `);
  await rig.settings({ filter: { mode: 'block', block: ['a.test'], allow: [], categories: {} } });
  await shows(panel, 'This tab cannot be shared');
  await run('Hello');
  assert.equal(agents.ada.records('session').at(-1).cwd, rig.downloads);
  assert.ok(!lastPrompt().text.includes(tab.url) && !lastPrompt().text.includes('Foldered'));
  assert.deepEqual(await sharedTabs(rig), []);
});

test('a page that changes sites while the user writes is not shared by that message', async () => {
  const tab = await begin('Lure');
  await panel.fill('Message', 'Sum it up');
  await goTo(tab, 'Bank', 'b.test');
  await showsTab(panel, 'Bank');
  await panel.key('Enter');
  await shows(panel, /This tab is now on b\.test/);
  assert.deepEqual(await sharedTabs(rig), []);
  await panel.press('Send');
  await shows(panel, 'You said: Sum it up');
  assert.deepEqual(await sharedTabs(rig), [tab.chromeId]);
  await finished(panel);

  const added = await rig.open('<title>Added</title>', { active: false });
  await panel.press('Add a tab');
  await panel.press(/^Added/);
  await goTo(added, 'Mail', 'c.test');
  await becomes(chips, ['Mail']);
  await panel.fill('Message', 'Compare');
  await panel.key('Enter');
  await shows(panel, /A tab that you added has gone to c\.test/);
  assert.deepEqual(await sharedTabs(rig), [tab.chromeId]);
});

test('a tab takes its unsent message to the panel of another window, and back', async () => {
  const tab = await begin('Travelling');
  const { windowId: home } = await tab.info();
  await panel.fill('Message', 'Begun here');
  const { id: away } = await rig.worker.evaluate("chrome.windows.create({ url: 'about:blank' })");
  const open = `chrome.sidePanel.open({ windowId: ${away} })`;
  await panel.session.send('Runtime.evaluate', { expression: open, userGesture: true });
  const second = await rig.extension.findPage(
    ({ url, targetId }) => url.endsWith('/panel.html') && targetId !== panel.session.targetId,
  );
  const moveTo = async (windowId) => {
    await rig.worker.evaluate((id, windowId) => chrome.tabs.move(id, { windowId, index: -1 }), tab.chromeId, windowId);
    await tab.activate();
  };
  await moveTo(away);
  await becomes(() => written(second), 'Begun here');
  await becomes(written, '');
  await second.fill('Message', 'Ended there');
  await moveTo(home);
  await becomes(written, 'Ended there');
  await rig.worker.evaluate((id) => chrome.windows.remove(id), away);
});

test('a tab that closes while the user writes loses no words, and they do not share the tab behind it', async () => {
  await rig.open('<title>Bank</title>', { host: 'b.test' });
  const tab = await begin('Closing');
  // However slow the machine, the user has only just typed.
  await panel.evaluate('window.realNow = Date.now; Date.now = ((now) => () => now)(Date.now())');
  await panel.fill('Message', 'Sum it');
  await tab.close();
  await showsTab(panel, 'Bank');
  await panel.session.send('Input.insertText', { text: ' up' });
  await panel.evaluate('Date.now = realNow');
  await panel.key('Enter');
  await shows(panel, /This tab is now on b\.test/);
  await becomes(written, 'Sum it up');
  assert.deepEqual(await sharedTabs(rig), []);
});

test('a slash offers commands, and the transcript follows a stream only while the user is at its end', async () => {
  const lines = (name) => ({ say: Array.from({ length: 60 }, (_, index) => `${name} ${index}\n\n`).join('') });
  const commands = {
    sessionUpdate: 'available_commands_update',
    availableCommands: [{ name: 'zebra', description: 'Stripes' }],
  };
  await begin('Streaming', {
    long: [{ update: commands }, lines('Early'), { until: 'scrolled' }, lines('Late'), { think: 'Deep. '.repeat(900) }],
  });
  const topOf = (text) =>
    panel.evaluate(
      (text) =>
        Math.round(
          [...document.querySelectorAll('.rows :is(p, summary)')]
            .find((each) => each.textContent === text)
            .getBoundingClientRect().top,
        ),
      text,
    );
  await say(panel, 'Be long');
  await shows(panel, 'Early 59');
  assert.ok((await topOf('Early 59')) < (await panel.evaluate('innerHeight')));
  await panel.evaluate("document.querySelector('.transcript > section').scrollBy(0, -400)");
  await until(() => panel.has('Go to the latest'));
  const before = await topOf('Early 30');
  agents.ada.release('scrolled');
  await finished(panel);
  assert.equal(await topOf('Early 30'), before);

  await panel.press('Go to the latest');
  const folded = await topOf('Thinking');
  await panel.press('Thinking');
  await shows(panel, 'Deep. Deep.');
  assert.equal(await topOf('Thinking'), folded);

  await panel.fill('Message', '/zeb');
  await shows(panel, '/zebra Stripes');
  await panel.key('Enter');
  await becomes(written, '/zebra ');
});

test('a missing agent has its install hint, and one that needs a sign-in has its buttons', async () => {
  await begin('Signing');
  await pickAgent(panel, 'Cyd');
  await shows(panel, 'Sign in to Cyd to use it.');
  await panel.press('Sign in with an account');
  await until(async () => !(await panel.text()).includes('Sign in to Cyd'));
  await openView(panel, 'Agents');
  await shows(panel, /Not installed.*agent install grok/s);
  await assertAccessible(panel);
});

test('a task and an unsent message outlive the panel, and an end or a question is announced', async () => {
  const tab = await begin('Unwatched', {
    slow: [{ until: 'closed' }, { call: 'type', args: { selector: '#q', text: 'late' } }, { say: 'All done.' }],
    careful: [{ until: 'away' }, { ask: 'Run ls' }],
  });
  const announced = async () => (await notificationsOf(rig)).filter((id) => id.startsWith('chat:'));
  await rig.worker.evaluate((ids) => Promise.all(ids.map((id) => chrome.notifications.clear(id))), await announced());
  await run('Watched');
  await say(panel, 'Be slow');
  await panel.fill('Message', 'For later');
  await panel.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['Kept'], 'kept.bin'));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  });
  await becomes(chips, ['kept.bin']);
  assert.deepEqual(await announced(), []);
  await panel.close();
  agents.ada.release('closed');
  const id = await until(async () => (await announced())[0], { what: 'a notification' });
  const elsewhere = await rig.open('<title>Elsewhere</title>');
  await rig.worker.evaluate((id) => chrome.notifications.onClicked.dispatch(id), id);
  await until(async () => (await tab.info()).active, { what: "the chat's tab to come to the front" });
  assert.equal(await tab.evaluate('q.value'), 'late');
  panel = await openPanel(rig);
  await shows(panel, 'All done.');
  await becomes(written, 'For later');
  await becomes(chips, ['kept.bin']);

  await say(panel, 'Be careful');
  await elsewhere.activate();
  await showsTab(panel, 'Elsewhere');
  assert.deepEqual(await announced(), []);
  agents.ada.release('away');
  await becomes(announced, [id]);
});

test('a task loses nothing when the worker restarts, and ends when the user stops Tabduct', async () => {
  await begin('Restarting', {
    count: [{ say: 'One.' }, { until: 'killed' }, { say: ' Two.' }],
    ever: [{ say: 'On it.' }, { hang: true }],
  });
  await say(panel, 'Now count');
  await shows(panel, 'One.');
  await killWorker(rig);
  agents.ada.release('killed');
  await reattachWorker(rig);
  assert.equal(await finished(panel), 'done');
  await shows(panel, 'One. Two.');

  await say(panel, 'For ever');
  await shows(panel, 'On it.');
  await rig.command({ type: 'stop' });
  await panel.press('Start');
  assert.equal(await finished(panel), 'stopped');
});

test('no process is left when all stops, and then the history is searched, reopened, continued, exported and deleted', async () => {
  const tab = await begin('Lasting', {
    quokka: [{ child: 'plain' }, { say: 'A marsupial. ![photo](http://a.test/)' }, { hang: true }],
  });
  await say(panel, 'What is a quokka?');
  await shows(panel, 'A marsupial.');
  await rig.quit();
  await stopHub(rig.home);
  await becomes(() => Object.values(agents).flatMap((agent) => agent.running()), []);

  await rig.launch();
  await rig.start();
  panel = await openPanel(rig);
  await panel.press('History');
  await shows(panel, 'What is a quokka?');
  await panel.fill('Search chats', 'MARSUPIAL');
  await becomes(() => panel.evaluate("document.querySelectorAll('.past').length"), 1);
  await assertAccessible(panel);
  await panel.press(/^What is a quokka/);
  await showsTab(panel, 'Lasting');
  await shows(panel, 'A marsupial.');
  assert.deepEqual(await sharedTabs(rig), []);
  assert.equal(await run('And its size?'), 'done');
  for (const fact of ['A marsupial.', tab.url]) assert.ok(lastPrompt().text.includes(fact), fact);

  await panel.press('More');
  await panel.press('Export as Markdown');
  const file = await until(() => readdirSync(rig.downloads).find((name) => name.endsWith('.md')));
  assert.match(readFileSync(join(rig.downloads, file), 'utf8'), /quokka.*A marsupial\. \[photo\].*And its size/s);

  for (const name of ['More', 'Export as JSON']) await panel.press(name);
  const json = await until(() => readdirSync(rig.downloads).find((name) => name.endsWith('.json')));
  const { events } = JSON.parse(readFileSync(join(rig.downloads, json), 'utf8'));
  assert.equal(events.findLast(({ type }) => type === 'message').text, 'And its size?');
  await panel.evaluate('navigator.clipboard.writeText = async (text) => (window.copied = text)');
  for (const name of ['More', 'Copy the chat as text']) await panel.press(name);
  await until(async () => /^What is a quokka.*A marsupial\..*And its size/s.test(await panel.evaluate('copied')));

  await rig.open('<title>Another</title>');
  await showsTab(panel, 'Another');
  for (const name of ['History', 'More for What is a quokka?', 'Continue in this tab']) await panel.press(name);
  await shows(panel, /A marsupial\..*Sending shares this tab/s);

  await panel.press('History');
  for (const name of ['More for What is a quokka?', 'Delete…', 'Delete']) await panel.press(name);
  await until(async () => !(await panel.text()).includes('quokka'));
  await becomes(() => sharedTabs(rig), []);
  await becomes(() => agents.ada.running(), []);

  const store = new ChatStore(rig.home);
  for (let age = 1; age <= 51; age++) {
    const [id, message] = [randomUUID(), { type: 'message', text: `Old ${age}`, agent: 'ada' }];
    store.log(id).append(message);
    store.writeInfo(newInfo(id, message, 99 - age));
  }
  await panel.fill('Search chats', 'Old');
  await shows(panel, /Old 50.*Show older chats/s);
  // Finding a control by its name is slow in so long a list.
  await panel.evaluate("document.querySelector('.view > button').click()");
  await shows(panel, /Old 1\b.*Old 51/s);
});
