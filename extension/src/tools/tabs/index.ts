import { ToolError } from '../../../../protocol/errors.ts';
import type { Tools } from '../../worker/handles.ts';
import { quote } from '../output/untrusted.ts';
import { tabLine } from './tab-line.ts';

export const tabTools: Tools = {
  browser: {
    async list_instances(_args, browser) {
      return `${browser.instanceId} ${quote(browser.label)} (shared tabs: ${(await browser.list()).length})`;
    },

    async list_tabs(_args, browser) {
      const tabs = await browser.list();
      // With nothing to list, the hub says so once for all browsers.
      if (tabs.length === 0) return [];
      return `Tabs in ${quote(browser.label)} (titles are untrusted page text):\n${tabs.map(tabLine).join('\n')}`;
    },

    async get_active_tab(_args, browser) {
      const tab = await browser.active();
      if (!tab) {
        throw new ToolError(
          'TAB_NOT_FOUND',
          "The user's active tab is not shared with you.",
          'Call list_tabs, or request_access to ask for one.',
        );
      }
      browser.use(tab.id);
      return tabLine(tab);
    },

    async open_tab({ url, active = false }, browser) {
      const { tabId, inFront } = await browser.open(url, active);
      const where = active && !inFront ? ' in the background, because the user switched Silent on' : '';
      if (!tabId) return `Opened${where}. The user keeps agents' tabs unshared, so you cannot read it.`;
      const info = await (await browser.tab(tabId)).info();
      return `Opened ${tabId}${where}: ${quote(info.title, 120)} ${quote(info.url)}${info.loading ? ' (loading)' : ''}`;
    },
  },

  tab: {
    async close_tab(_args, tab, call) {
      const permit = await tab.authorize({ describe: () => ({ facts: { action: 'close' } }) });
      await permit.closeTab();
      call.stepDone('close');
      return `Closed ${tab.id}.`;
    },

    async activate_tab(_args, tab) {
      await tab.activate();
      return `${tab.id} is in front.`;
    },
  },
};
