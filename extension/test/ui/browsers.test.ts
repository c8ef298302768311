import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hubStatus } from '../../../hosts/node/src/state/hub-client.ts';
import { until, useRig } from '../rig/index.ts';
import { assertAccessible, becomes, consentOf, sharedTabs, shows } from './helpers.ts';

const rig = useRig({ reset: false });
let other = null;
let popup = null;

const stateOf = async (browser) => (await browser.view()).status.state;

async function pressInMenu(name) {
  await popup.press('Hub and browsers');
  await popup.press(name);
}

test('shares are grouped by browser, this one first, and the bell, ✕ and Silent reach the other', async () => {
  other = await rig.addBrowser();
  await rig.command({ type: 'set_label', label: 'Work' });
  await other.command({ type: 'set_label', label: 'Home' });
  await rig.openShared('<title>Report</title>');
  const recipes = await other.openShared('<title>Recipes</title>', { level: 'read' });
  await other.openShared('<title>Photos</title>');
  popup = await rig.popup();
  await shows(popup, /Work \(this browser\)\s+Report.*Home\s+Recipes\s+a\.test:\d+\s*Read.*Photos/s);
  await assertAccessible(popup);
  await popup.press('Stop sharing Photos');
  await becomes(() => sharedTabs(other), [recipes.chromeId]);
  await until(async () => !(await popup.has('Stop sharing Photos')));
  await popup.press('May bring Recipes to the front');
  await becomes(async () => (await consentOf(other)).shares[0].wake, false);
  await popup.press('Silent');
  for (const browser of [rig, other]) await becomes(async () => (await consentOf(browser)).settings.silent, true);
});

test('a browser that shares everything is one row, and Revoke all sharing reaches it', async () => {
  await other.change({ type: 'share_everything' });
  assert.doesNotMatch(await shows(popup, 'Every tab in Home'), /Recipes/);
  await popup.press('Revoke all sharing');
  for (const browser of [rig, other]) await becomes(() => sharedTabs(browser), []);
});

test('a browser that does not answer is named, and this one is revoked all the same', async () => {
  await rig.change({ type: 'share_everything' });
  await other.worker.send('Debugger.enable');
  const paused = other.worker.evaluate('debugger');
  await shows(popup, /Home\s+This browser did not answer\./);
  await popup.press('Revoke all sharing');
  await becomes(() => sharedTabs(rig), []);
  await shows(popup, 'No answer from Home.');
  await other.worker.send('Debugger.disable');
  await paused;
});

test('the dot restarts the hub with shares kept, stops this browser, and stops all', async () => {
  await rig.change({ type: 'share_everything' });
  const before = await hubStatus(rig.home);
  await pressInMenu('Restart the hub');
  await until(async () => (await hubStatus(rig.home)).pid !== before.pid);
  for (const browser of [rig, other]) await becomes(() => stateOf(browser), 'connected');
  assert.deepEqual(await sharedTabs(rig), ['everything']);

  await pressInMenu('Stop this browser');
  await shows(popup, 'Stopped');
  await becomes(() => sharedTabs(rig), []);
  await becomes(() => stateOf(other), 'connected');
  await popup.press('Start');
  await shows(popup, /Running.*Home/s);
  await pressInMenu('Stop all browsers');
  for (const browser of [rig, other]) await becomes(() => stateOf(browser), 'stopped');
});
