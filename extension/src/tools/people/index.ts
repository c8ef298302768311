import { siteOf } from '../../consent/origins.ts';
import type { Tools } from '../../worker/handles.ts';
import { quote } from '../output/untrusted.ts';
import { tabLine } from '../tabs/tab-line.ts';

/** `commit` has no handler: the gate itself resumes the call that its token names. */
export const peopleTools: Tools = {
  browser: {
    async request_access({ reason, sites }, browser) {
      if (sites?.length) {
        const origins = await browser.requestSites(sites, reason);
        return `You may now open_tab on ${origins.map(siteOf).join(', ')}.`;
      }
      const tab = await browser.requestTab(reason);
      browser.use(tab.id);
      return `The user shared ${tabLine(tab)}`;
    },
  },

  tab: {
    async handoff({ reason, url }, tab) {
      await tab.handOff(reason, url);
      const info = await tab.info();
      return `The user is done. ${tab.id} is at ${quote(info.title, 120)} ${quote(info.url)}`;
    },
  },
};
