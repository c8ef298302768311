import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ScriptedAgent } from '../../../hosts/node/test/chat/scripted.ts';
import { finished, openPanel, pickAgent, say, showsTab } from '../chat/panel.ts';
import { answering, assertRefused, goTo } from '../consent/helpers.ts';
import { until, useRig } from '../rig/index.ts';
import { assertAccessible, badgeOf, becomes, shows } from '../ui/helpers.ts';
import { boxOf, middle, nothingDrawn, part, user } from './support.ts';
import { coloursAt, frameAt, isNear, probe } from './video.ts';

const rig = useRig({ settings: { groupTabs: false } });

const [BLUE, GREEN, MAGENTA, GREY, CURSOR] = [
  [0, 0, 255],
  [0, 255, 0],
  [255, 0, 255],
  [85, 85, 85],
  [123, 47, 214],
];
const GROUND = { x: 600, y: 300 };
const PAGE = `<title>Blue</title><body style="background:#00f"><input type=password value=hunter2 style="background:#f0f;width:300px;height:60px">
<p><button style="width:200px;height:100px" onclick="document.body.style.background = '#0f0'">Go</button>`;
const paint = (tab, colour) => tab.evaluate(`document.body.style.background = '${colour}'`);
const pathIn = (text) => /^Saved \d+ bytes to (.+)/.exec(text)[1];
const hasEncoder = () => rig.worker.evaluate('chrome.offscreen.hasDocument()');
const files = () => readdirSync(join(rig.home, 'output'));

test('a hidden tab becomes an H.264 MP4 that seeks, with the cursor, the masks and no idle time', async () => {
  const tab = await rig.openShared(PAGE, { active: false });
  const { card, text } = await answering(rig, tab.call('record', { action: 'start' }));
  assert.deepEqual([card.question.kind, text.startsWith('Recording.')], ['devtools', true]);
  // The idle time that is to be cut.
  await sleep(2500);
  await tab.ok('click', { selector: 'button' });
  const result = await tab.ok('record', { action: 'stop' });
  const path = pathIn(result);
  assert.equal((await tab.info()).active, false);

  const video = probe(path);
  assert.deepEqual([video.streams, video.codec_name, video.avg_frame_rate], [1, 'h264', '15/1']);
  assert.match(video.pix_fmt, /^yuvj?420p$/);
  assert.ok(result.includes(`${video.width}x${video.height}, ${video.seconds.toFixed(1)} s of video`), result);
  assert.deepEqual(
    video.keyFrames.filter((time) => time === 0 || time === 2),
    [0, 2],
  );
  const bytes = readFileSync(path);
  assert.ok(bytes.indexOf('moov') < bytes.indexOf('mdat'));

  const [field, button] = [middle(await boxOf(tab, 'input')), middle(await boxOf(tab, 'button'))];
  const [first, last] = [frameAt(path, 0), frameAt(path, video.seconds - 0.2)];
  const onCursor = { x: button.x + 4, y: button.y + 10 };
  assert.ok(isNear(first(GROUND), BLUE) && isNear(last(GROUND), GREEN), `${first(GROUND)} ${last(GROUND)}`);
  assert.ok(isNear(last(onCursor), CURSOR) && !isNear(first(onCursor), CURSOR), `${last(onCursor)}`);
  assert.ok(coloursAt(path, field).every((colour) => isNear(colour, GREY)));
  const cursorArrives = coloursAt(path, onCursor).findIndex((colour) => isNear(colour, CURSOR)) / 15;
  assert.ok(cursorArrives < 2, `The first 2.5 s last ${cursorArrives} s.`);
  await until(async () => !(await hasEncoder()), { what: 'the encoder to close' });
});

test('nothing is recorded during a handoff or on another site, and the recording then goes on', async () => {
  const tab = await rig.openShared(PAGE, { devtools: true });
  await tab.ok('record', { action: 'start' });
  await rig.change({ type: 'hold', tab: tab.chromeId, held: true });
  await paint(tab, '#f0f');
  // Longer than the recorder ever waits between two pictures.
  await sleep(600);
  await goTo(tab, rig.site.page('<body style="background:#f0f">', { host: 'b.test' }));
  await rig.change({ type: 'hold', tab: tab.chromeId, held: false });
  assertRefused(await tab.call('record', { action: 'stop' }), 'TAB_PAUSED');
  await goTo(tab, `${tab.url}?back`);
  await paint(tab, '#0f0');
  const result = await tab.ok('record', { action: 'stop' });
  assert.match(result, /Nothing was recorded while the user had taken over/);
  const colours = coloursAt(pathIn(result), GROUND);
  assert.ok(isNear(colours[0], BLUE) && isNear(colours.at(-1), GREEN));
  assert.ok(!colours.some((colour) => isNear(colour, MAGENTA)));
});

test('a revoke throws the recording away, and a tab that closes leaves its file', async () => {
  const tab = await rig.openShared(PAGE);
  assert.match(await tab.ok('record', { action: 'start' }), /Without DevTools/);
  const before = files();
  assertRefused(
    await (await rig.client({ agent: 'other' })).call('record', { tabId: tab.tabId, action: 'stop' }),
    'INVALID_ARGUMENT',
  );
  await rig.change({ type: 'revoke_all' });
  await tab.grant();
  assertRefused(await tab.call('record', { action: 'stop' }), 'INVALID_ARGUMENT');
  await tab.ok('record', { action: 'start' });
  await tab.grant({ screenshots: false });
  assert.match((await tab.call('record', { action: 'stop' })).text, /switched screenshots off, which threw/);
  assertRefused(await tab.call('record', { action: 'start' }), 'NOT_ALLOWED');
  await until(async () => !(await hasEncoder()), { what: 'the encoder to close' });
  assert.deepEqual(files(), before);

  await tab.grant({ screenshots: true });
  await tab.ok('record', { action: 'start' });
  await tab.close();
  const saved = await until(() => files().find((name) => name.endsWith('.mp4') && !before.includes(name)));
  assert.ok(isNear(frameAt(join(rig.home, 'output', saved), 0)(GROUND), BLUE));
});

test('a recording ends at its limit, and keeps what it has', async () => {
  const tab = await rig.openShared(PAGE, { devtools: true });
  await tab.ok('record', { action: 'start' });
  await rig.worker.evaluate(
    '{ const now = performance.now.bind(performance); performance.now = () => now() + 3_600_000 }',
  );
  await until(async () => !(await hasEncoder()), { what: 'the recording to end by itself' }).finally(() =>
    rig.worker.evaluate('delete performance.now'),
  );
  const result = await tab.ok('record', { action: 'stop' });
  assert.match(result, /It ended early/);
  assert.ok(isNear(frameAt(pathIn(result), 0)(GROUND), BLUE));
});

test('the badge and the popup show a recording, and the user can stop it or throw it away', async () => {
  const tab = await rig.openShared(PAGE, { devtools: true });
  await tab.ok('record', { action: 'start' });
  await becomes(() => badgeOf(rig), 'REC');
  const popup = await rig.popup();
  await shows(popup, /Recording “Blue” for/);
  await popup.press('Stop and save');
  await becomes(async () => (await rig.view()).ongoing, []);
  assert.match(await tab.ok('record', { action: 'stop' }), /^Saved .*The user stopped it/s);
  const before = files();
  await tab.ok('record', { action: 'start' });
  await popup.press('Stop and discard');
  await becomes(() => badgeOf(rig), '1');
  assertRefused(await tab.call('record', { action: 'stop' }), 'NOT_ALLOWED');
  assert.deepEqual(files(), before);
});

test('in the panel, a pick shares nothing until it is sent, and the switch gives each task a player', async () => {
  await rig.settings({ devtools: true });
  const other = await rig.open('<body style="background:#f0f">');
  const agent = await ScriptedAgent.add(rig.home, 'scripted', {
    'Press this': [
      { call: 'click', args: { selector: 'button' } },
      { until: 'shared' },
      { call: 'press_key', args: { tabId: await other.handle(), key: 'a' } },
    ],
  });
  const tab = await rig.open(PAGE);
  const panel = await openPanel(rig);
  await showsTab(panel, 'Blue');
  await pickAgent(panel, 'scripted');
  await panel.press('Pick from the page');
  await part(tab, 'panel', /for the chat/);
  await panel.key('Escape');
  await nothingDrawn(tab);
  await panel.press('Pick from the page');
  await part(tab, 'panel');
  await goTo(tab, rig.site.page(PAGE, { host: 'b.test' }));
  await becomes(() => panel.evaluate(`document.querySelector('[aria-label^=Pick]').ariaPressed`), 'false');
  await panel.press('Pick from the page');
  await part(tab, 'panel');
  assert.doesNotMatch(await rig.ok('list_tabs'), /Blue/);
  assert.deepEqual((await rig.view()).consent.shares, []);
  await user(tab).click('button');
  await shows(panel, 'Picked from the page');

  await panel.press('Options of this chat');
  await panel.press('Record each task');
  await until(async () => (await rig.view()).consent.settings.recordTasks);
  await panel.key('Escape');
  await say(panel, 'Press this');
  await until(() => agent.records('result').length > 0, { what: 'the click' });
  await shows(panel, /Recording “Blue”/);
  const [chat] = (await rig.view()).consent.shares[0].agents;
  await rig.change({ type: 'share_with_chat', agent: chat, tab: other.chromeId, url: other.url });
  agent.release('shared');
  assert.equal(await finished(panel), 'done');
  const [, ref] = /\[(e\d+)\] button \\"Go\\" selector=/.exec(agent.records('prompt')[0].text);
  assert.ok(agent.records('result')[0].text.startsWith(`Done: click ${ref}.`));

  await until(() => panel.evaluate("document.querySelector('video')?.duration > 1"), { what: 'the player' });
  const base64 = await panel.evaluate(async () =>
    (await (await fetch(document.querySelector('a[download]').href)).bytes()).toBase64(),
  );
  const path = join(rig.dir, 'task.mp4');
  writeFileSync(path, base64, 'base64');
  const colours = coloursAt(path, GROUND);
  assert.ok(isNear(colours[0], BLUE) && colours.some((colour) => isNear(colour, GREEN)));
  assert.ok(isNear(colours.at(-1), MAGENTA), 'It follows the agent to the other tab.');
  // The browser's own controls are tab stops that the check cannot count.
  await panel.evaluate("document.querySelector('video').controls = false");
  await assertAccessible(panel);

  // This task starts with no tab, as one from the New Tab page does.
  await rig.open('chrome://version');
  await showsTab(panel, 'About Version');
  await panel.press('New chat');
  agent.script({ Open: [{ call: 'open_tab', args: { url: tab.url, active: true } }, { until: 'broken' }] });
  await until(async () => !(await hasEncoder()), { what: 'the first encoder to close' });
  await say(panel, 'Open');
  await answering(
    rig,
    until(() => agent.records('result').length > 2, { what: 'the new tab' }),
  );
  const encoder = await rig.extension.findPage(({ url }) => url.endsWith('/recorder.html'));
  await encoder.evaluate("void (VideoEncoder.prototype.flush = () => Promise.reject(new Error('No memory')))");
  agent.release('broken');
  await shows(panel, /The video of this task was lost to a fault\..*No memory/);
});
