import { until } from '../rig/index.ts';

/** What Tabduct has drawn in the tab's documents, each part with its box in its own viewport. */
export function drawn(tab) {
  return tab.browser.worker.evaluate(`chrome.scripting.executeScript({
    target: { tabId: ${tab.chromeId}, allFrames: true },
    func: () => {
      const host = globalThis.tabductKit?.own.host;
      const parts = host?.isConnected ? chrome.dom.openOrClosedShadowRoot(host).querySelectorAll('.layer > :not(.lingering), button') : [];
      return [...parts].filter((part) => part.checkVisibility({ opacityProperty: true, visibilityProperty: true })).map((part) => ({
        kind: part.matches('button') ? 'button' : part.className, text: part.textContent, disabled: part.disabled, scheme: getComputedStyle(part).colorScheme, framed: parent !== window, ...part.getBoundingClientRect().toJSON(),
      }));
    },
  }).then((frames) => frames.flatMap(({ result }) => result ?? []))`);
}

/** Waits for a part of that kind whose text matches. */
export function part(tab, kind, text = /(?:)/) {
  const find = async () => (await drawn(tab)).find((each) => each.kind === kind && text.test(each.text));
  return until(find, { what: `the drawn ${kind} ${text}` });
}

export const nothingDrawn = (tab) => until(async () => (await drawn(tab)).length === 0, { what: 'the drawing to go' });
export const middle = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });
export const boxOf = (tab, selector) =>
  tab.evaluate((css) => document.querySelector(css).getBoundingClientRect().toJSON(), selector);

/** The user's own mouse and keyboard. */
export function user(tab) {
  const send = (method, events) =>
    tab.withSession(async (session) => {
      // The browser aims the mouse by the last frame that was drawn.
      await session.evaluate('new Promise((drew) => requestAnimationFrame(() => requestAnimationFrame(drew)))');
      for (const event of events) await session.send(method, event);
    });
  const mouse = (...events) => send('Input.dispatchMouseEvent', events);
  const left = { button: 'left', clickCount: 1 };
  const move = (to) => mouse({ type: 'mouseMoved', ...to });
  const gesture = (from, to) => [
    { type: 'mouseMoved', ...from },
    { type: 'mousePressed', ...from, ...left },
    ...(from === to ? [] : [{ type: 'mouseMoved', ...to, button: 'left', buttons: 1 }]),
    { type: 'mouseReleased', ...to, ...left },
  ];
  const drag = (from, to) => mouse(...gesture(from, to));
  const clickAt = (point, times = 1) => mouse(...Array.from({ length: times }, () => gesture(point, point)).flat());
  return {
    move,
    drag,
    clickAt,
    tap: (point) =>
      send('Input.dispatchTouchEvent', [
        { type: 'touchStart', touchPoints: [point] },
        { type: 'touchEnd', touchPoints: [] },
      ]),
    click: async (selector) => clickAt(middle(await boxOf(tab, selector))),
    press: async (name) => clickAt(middle(await part(tab, 'button', new RegExp(`^${name}$`)))),
    type: (text) => send('Input.insertText', [{ text }]),
    key: (key, windowsVirtualKeyCode) =>
      send(
        'Input.dispatchKeyEvent',
        ['rawKeyDown', 'keyUp'].map((type) => ({ type, key, windowsVirtualKeyCode })),
      ),
  };
}
