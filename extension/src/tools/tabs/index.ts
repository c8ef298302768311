import { ToolError } from '../../../../protocol/errors.ts';
import { BLANK } from '../../consent/origins.ts';
import type { Tools } from '../../worker/handles.ts';
import { quote } from '../output/untrusted.ts';
import { outlineOf } from '../read/snapshot.ts';
import { tabLine } from './tab-line.ts';

/** Enough of a new page to act on, so that the agent seldom needs a second call. */
const FIRST_OUTLINE_CHARS = 3000;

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
      const tab = await browser.tab(tabId);
      const outline = url === BLANK ? '' : await outlineOf(tab, { maxChars: FIRST_OUTLINE_CHARS });
      return `Opened ${tabId}${where}.\n${outline}`.trimEnd();
    },
  },

  tab: {
    async activate_tab(_args, tab) {
      await tab.activate();
      return `${tab.id} is in front.`;
    },
  },
};
