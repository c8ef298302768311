import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { needsLinux, until, useRig } from '../rig/index.ts';
import { becomes, consentOf, groupOf, notificationsOf, raiseCard, sharedTabs, shows } from './helpers.ts';

/** From the window's corner to the middle of a tab of full width, with a group's label or without. */
const tabPoint = (index) => ({ x: 170 + 240 * index, y: 20 });

describe('with a real mouse and keyboard', { skip: needsLinux }, () => {
  // A press takes no hold of a tab while the strip animates, and only GTK's settings stop it from doing so.
  const rig = useRig({ headed: true, env: { XDG_CONFIG_DIRS: join(import.meta.dirname, 'still') } });
  const xdotool = (...args) => rig.desktop.xdotool(...args.map(String));

  /** Takes hold of a tab. `move` takes it that many pixels from there, and waits for Chrome to follow. */
  async function grab(tab) {
    const { index, windowId } = await tab.info();
    const { left, top } = await rig.worker.evaluate((id) => chrome.windows.get(id), windowId);
    const [x, y] = [left + tabPoint(index).x, top + tabPoint(index).y];
    // Chrome refuses every edit from the press to the drop. This one fails at other times too, for want of such a
    // window, so it never changes the strip.
    const isDragging = () =>
      rig.worker.evaluate(
        (id) => chrome.tabs.move(id, { windowId: 0, index: 0 }).catch(({ message }) => message.includes('dragging')),
        tab.chromeId,
      );
    const drop = async () => {
      await xdotool('mouseup', 1);
      await becomes(isDragging, false);
    };
    await xdotool('mousemove', x, y, 'mousedown', 1);
    await until(async () => (await isDragging()) && (await tab.info()).active, { what: 'the press to take hold' });
    let offset = 0;
    const step = async (distance, isThere) => {
      offset += offset < distance ? 25 : -25;
      await xdotool('mousemove', x + offset, y);
      return offset === distance && isThere(await tab.info());
    };
    return {
      move: (distance, isThere) => until(() => step(distance, isThere), { what: String(isThere) }),
      drop,
    };
  }

  test('dragging a tab in shares it, dragging it out unshares it, and dragging it past does neither', async () => {
    const member = await rig.openShared('<title>Member</title>');
    await becomes(() => groupOf(member), '⚡');
    const tab = await rig.open('<title>Dragged</title>');
    await becomes(() => groupOf(tab), null);
    assert.ok(await tab.evaluate('matchMedia("(prefers-reduced-motion)").matches'), 'Animations are off.');
    const { nextShareId } = await consentOf(rig);

    let hand = await grab(tab);
    await hand.move(-200, ({ groupId }) => groupId >= 0);
    // The user hesitates over the group, for longer than the extension waits before it looks.
    await sleep(500);
    await hand.move(-350, ({ groupId, index }) => groupId < 0 && index < 2);
    await hand.drop();
    assert.equal((await consentOf(rig)).nextShareId, nextShareId);

    hand = await grab(tab);
    await hand.move(250, ({ groupId, index }) => groupId >= 0 && index === 2);
    await hand.drop();
    await becomes(() => sharedTabs(rig), [member.chromeId, tab.chromeId]);

    hand = await grab(tab);
    await hand.move(200, ({ groupId }) => groupId < 0);
    await hand.drop();
    await becomes(() => sharedTabs(rig), [member.chromeId]);
  });

  test('the shortcut and the context menu share and unshare', async () => {
    const tab = await rig.open('<title>App</title>');
    await until(async () => (await xdotool('getactivewindow', 'getwindowname')).startsWith('App'));
    for (const expected of [[tab.chromeId], []]) {
      await xdotool('key', 'alt+shift+s');
      await becomes(() => sharedTabs(rig), expected);
    }
    // The menu's layout differs between versions, so its event stands in for the click. `update` needs the item to exist.
    const pick = async (menuItemId, tab) => {
      await chrome.contextMenus.update(menuItemId, {});
      chrome.contextMenus.onClicked.dispatch({ menuItemId }, tab);
    };
    for (const [item, expected] of Object.entries({ menuShare: [tab.chromeId], menuUnshare: [] })) {
      await rig.worker.evaluate(pick, item, await tab.info());
      await becomes(() => sharedTabs(rig), expected);
    }
  });

  test('a shortcut opens the chat, and shares nothing', async () => {
    await rig.open('<title>Chatty</title>');
    await until(async () => (await xdotool('getactivewindow', 'getwindowname')).startsWith('Chatty'));
    await xdotool('key', 'alt+shift+k');
    const panel = await rig.extension.findPage(({ url }) => url.endsWith('/panel.html'));
    await shows(panel, 'Sending shares this tab');
    assert.deepEqual(await sharedTabs(rig), []);
    await panel.close();
  });

  test('a card and a new group leave the focus where it is, and the notification leads to the card', async () => {
    const tab = await rig.open('<title>Behind</title>');
    await rig.worker.evaluate((url) => chrome.windows.create({ url }), rig.site.page('<title>Front</title>'));
    const front = () => xdotool('getactivewindow', 'getwindowname');
    await until(async () => (await front()).startsWith('Front'));
    await tab.grant();
    await raiseCard(rig, () => tab.call('handoff', { reason: 'Log in' }));
    await becomes(() => groupOf(tab), '⚡');
    const id = await until(async () => (await notificationsOf(rig))[0]);
    assert.match(await front(), /^Front/);
    await rig.worker.evaluate((id) => chrome.notifications.onClicked.dispatch(id), id);
    const popup = await rig.extension.findPage(({ url }) => url.endsWith('/popup.html'));
    await shows(popup, 'asks you to take over');
    await popup.close();
  });
});
