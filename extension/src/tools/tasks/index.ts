import { ToolError } from '../../../../protocol/errors.ts';
import type { Tools } from '../../worker/handles.ts';

/** The tools that need the user's leave. `get_task` and `update_task` run on the host, where the tasks are. */
export const taskTools: Tools = {
  browser: {
    async start_task({ text, runner: agent, tabId }, browser) {
      const tab = tabId === undefined ? undefined : (await browser.list()).find(({ id }) => id === tabId);
      if (tabId !== undefined && !tab)
        throw new ToolError('TAB_NOT_FOUND', 'No such tab is open to you.', 'Call list_tabs.', 'not_started');
      const page = tab && { url: tab.url, title: tab.title, tabId };
      const { taskId, queued } = await browser.startTask({ text, agent, page });
      return `${queued ? 'Queued behind other tasks' : 'Started'}. Follow it with get_task {"taskId":"${taskId}"}.`;
    },

    async propose_schedule(proposal, browser) {
      const first = await browser.proposeSchedule(proposal);
      return `The user approved the schedule. Its first run is at ${first}. They manage it in the side panel.`;
    },
  },
};
