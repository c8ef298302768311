import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { answering, assertRefused, goTo } from '../consent/helpers.ts';
import { until, useRig } from '../rig/index.ts';
import { boxOf, middle } from './support.ts';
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
const PAGE = `<body style="background:#00f"><input type=password value=hunter2 style="background:#f0f;width:300px;height:60px">
<p><button style="width:200px;height:100px" onclick="document.body.style.background = '#0f0'">Go</button>`;
const paint = (tab, colour) => tab.evaluate(`document.body.style.background = '${colour}'`);
const pathIn = (text) => /^Saved (.+)/.exec(text)[1];
const hasEncoder = () => rig.worker.evaluate('chrome.offscreen.hasDocument()');
const files = () => readdirSync(join(rig.home, 'output'));

test('a hidden tab becomes an H.264 MP4 that seeks, with the cursor, the masks and no idle time', async () => {
  const tab = await rig.openShared(PAGE, { active: false });
  const { card, text } = await answering(rig, tab.call('record', { action: 'start' }));
  assert.deepEqual([card.question.kind, text.startsWith('Recording.')], ['devtools', true]);
  // The idle time that is to be cut.
  await sleep(3000);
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
  assert.ok(cursorArrives < 2, `The first 3 s last ${cursorArrives} s.`);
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
  await tab.grant({ screenshots: false });
  assertRefused(await tab.call('record', { action: 'stop' }), 'INVALID_ARGUMENT');
  assertRefused(await tab.call('record', { action: 'start' }), 'NOT_ALLOWED');
  await until(async () => !(await hasEncoder()), { what: 'the encoder to close' });
  assert.deepEqual(files(), before);

  await tab.grant({ screenshots: true });
  await tab.ok('record', { action: 'start' });
  await tab.close();
  const saved = await until(() => files().find((name) => name.endsWith('.mp4') && !before.includes(name)));
  assert.ok(isNear(frameAt(join(rig.home, 'output', saved), 0)(GROUND), BLUE));
});
