import { Browser } from '../../../hosts/node/src/trial/browser.ts';
import { Extension } from '../../../hosts/node/src/trial/extension.ts';
import { until } from '../../../hosts/node/src/trial/until.ts';
import { DEFAULT_SETTINGS } from '../../src/consent/state.ts';
import { RigTab } from './tab.ts';

export const FLAGS = [
  // Gives many sites on loopback, and keeps the browser off the network.
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  '--no-proxy-server',
  '--disable-gpu',
  '--lang=en-US',
  // These pages of the browser's own cost almost a third of a launch.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup',
];

/** With no window to look at, the browser's own animations and two of its processes only cost a fifth more time. */
const HEADLESS_FLAGS = [
  '--animation-duration-scale=0',
  '--in-process-gpu',
  '--enable-features=NetworkServiceInProcess2',
];

/** One browser profile with Tabduct loaded. */
export class RigBrowser {
  constructor(rig) {
    this.rig = rig;
  }

  get running() {
    return this.chromium?.process.exitCode === null && this.chromium.process.signalCode === null;
  }

  get cdp() {
    return this.chromium.cdp;
  }

  /** Has `evaluate` and `send`. While it is attached, Chrome keeps the worker alive. */
  get worker() {
    return this.extension.worker;
  }

  /** `options` are those of Browser.launch, and `extensionDir`. */
  async launch(options = this.launchOptions) {
    this.launchOptions = options;
    this.userDataDir = options.userDataDir;
    const flags = [...FLAGS, ...(options.headless ? HEADLESS_FLAGS : []), ...options.flags];
    this.chromium = await Browser.launch({ ...options, flags });
    this.extension = await Extension.load(this.chromium, options.extensionDir);
  }

  /** Presses Start in the real popup, and sets `rig.token` to the token that the extension shows. */
  async start() {
    this.rig.token = (await this.extension.start()).token;
  }

  /** Opens a URL, or serves HTML on a.test, and waits for it to load. The tab is not shared. */
  async open(htmlOrUrl, { active = true, windowId, ...page } = {}) {
    const isUrl = /^(https?|about|chrome|chrome-extension|file|data):/.test(htmlOrUrl);
    const url = isUrl ? htmlOrUrl : this.rig.site.page(htmlOrUrl, page);
    return this.tab(await this.extension.openTab({ url, active, windowId }), url);
  }

  /** Takes the options of `open` and of `tab.grant`. */
  async openShared(htmlOrUrl, { active, windowId, host, path, headers, ...share } = {}) {
    const tab = await this.open(htmlOrUrl, { active, windowId, host, path, headers });
    return tab.grant(share);
  }

  /** Wraps a tab that something else opened. */
  tab(chromeId, url) {
    return new RigTab(this, chromeId, url);
  }

  command(command) {
    return this.extension.command(command);
  }

  async view() {
    return (await this.command({ type: 'view' })).view;
  }

  /** Applies a UserChange. */
  change(change) {
    return this.command({ type: 'change', change });
  }

  settings(settings) {
    return this.change({ type: 'settings', settings });
  }

  popup() {
    return this.extension.popup();
  }

  /** `path` is relative to extension/, such as dist/ui/settings.html. */
  extensionPage(path) {
    return this.extension.openPage(path);
  }

  /** Waits for a card, and presses the control of that name on it in the real popup. Resolves with the card. */
  async answerCard(name) {
    const card = await until(async () => (await this.view()).cards[0], { what: 'a card' });
    await this.extension.pressInPopup(name, async () => (await this.view()).cards.every(({ id }) => id !== card.id));
    return card;
  }

  /** Leaves one blank tab, no shares or cards, and the rig's settings. */
  async reset() {
    await this.change({ type: 'revoke_all' });
    for (const { id } of (await this.view()).cards)
      await this.command({ type: 'answer', card: id, answer: { approved: false } });
    await this.settings({ ...DEFAULT_SETTINGS, ...this.rig.options.settings });
    await this.closeTabs();
  }

  /** Leaves one window with one blank tab. */
  async closeTabs() {
    this.blankId = await this.worker.evaluate(async (blankId) => {
      const tabs = await chrome.tabs.query({ windowType: 'normal' });
      // Keeping the last test's blank tab saves starting a renderer.
      const kept = tabs.find(({ id, url, pendingUrl }) => id === blankId && (pendingUrl ?? url) === 'about:blank');
      const { id, windowId } = kept ?? (await chrome.tabs.create({ url: 'about:blank', windowId: tabs[0].windowId }));
      await chrome.tabs.update(id, { active: true });
      if ((await chrome.windows.get(windowId)).state !== 'normal')
        await chrome.windows.update(windowId, { state: 'normal' });
      return id;
    }, this.blankId);
    // A tab that is between two documents ignores the request, so each round asks again.
    await until(() => this.#closeOtherTabs(), { what: 'the tabs of the last test to close' });
  }

  async reloadExtension() {
    await this.extension.reload();
    await this.#linkSettled();
  }

  /** Quits the browser, if it runs, and launches it again on the same profile. */
  async restart() {
    await this.quit();
    await this.launch();
    await this.#linkSettled();
  }

  async quit() {
    await this.chromium?.close();
  }

  kill() {
    return this.chromium.kill();
  }

  async #linkSettled() {
    await until(async () => (await this.view()).status.state !== 'connecting', { what: 'the link to settle' });
  }

  /** Resolves with whether there were none. */
  async #closeOtherTabs() {
    const others = await this.worker.evaluate(async (blankId) => {
      const [tabs, targets] = await Promise.all([chrome.tabs.query({}), chrome.debugger.getTargets()]);
      const targetOf = (id) => targets.find(({ tabId }) => tabId === id)?.id;
      const others = tabs.filter(({ id }) => id !== blankId);
      // Closing a target skips beforeunload. A discarded tab has neither.
      for (const { id } of others) if (!targetOf(id)) chrome.tabs.remove(id).catch(() => {});
      return others.map(({ id }) => targetOf(id));
    }, this.blankId);
    await Promise.allSettled(
      others.filter(Boolean).map((targetId) => this.cdp.send('Target.closeTarget', { targetId })),
    );
    return others.length === 0;
  }
}
