import { textOf } from '../../../hosts/node/src/trial/agent.ts';

/** A web tab. `tabId`, by which agents know it, is set once the rig has shared it. */
export class RigTab {
  tabId = undefined;

  constructor(browser, chromeId, url) {
    this.browser = browser;
    this.chromeId = chromeId;
    this.url = url;
  }

  /** Brings the tab to the front and presses Share Current Tab in the real popup. */
  async share() {
    this.tabId = await this.browser.extension.share(this.chromeId);
    return this;
  }

  /** Sends the popup's command without opening it. `options` are a share's: level, agents, wake, devtools… */
  async grant(options = {}) {
    const { url } = await this.info();
    await this.browser.change({ type: 'share_tab', tab: this.chromeId, url, options });
    this.tabId = await this.handle();
    return this;
  }

  /** Runs in the page's own world. A function is sent as source, so pass what it needs as arguments. */
  evaluate(script, ...args) {
    return this.browser.extension.evaluateInTab(this.chromeId, script, ...args);
  }

  /** Attaches a DevTools session for as long as `use` runs, to do what a user or Chrome would. */
  withSession(use) {
    return this.browser.extension.withTab(this.chromeId, use);
  }

  async call(tool, args, options) {
    return this.browser.rig.call(tool, { tabId: this.tabId ?? (await this.handle()), ...args }, options);
  }

  async ok(tool, args, options) {
    return textOf(tool, await this.call(tool, args, options));
  }

  /** What `chrome.tabs.get` says. */
  info() {
    return this.browser.worker.evaluate((id) => chrome.tabs.get(id), this.chromeId);
  }

  /** The id that agents would know the tab by, shared or not. */
  handle() {
    return this.browser.extension.handleOf(this.chromeId);
  }

  activate() {
    return this.browser.extension.activate(this.chromeId);
  }

  close() {
    return this.browser.worker.evaluate((id) => chrome.tabs.remove(id), this.chromeId);
  }
}
