import type { Meter } from '../meter.ts';
import { type Driver, type Step, searchScript } from './driver.ts';

/** Tuned, it has the batch tool, which its default profile leaves out. */
export function agentBrowser(meter: Meter, tuned: boolean): Driver {
  const text = (tool: string, args = {}): Promise<string> => meter.text(`agent_browser_${tool}`, args);
  const click = (ref: string): Promise<string> => text('click', { selector: `@${ref}` });
  const callsOf = (step: Step): [string, Record<string, string | string[]>][] => {
    const selector = `@${step.ref}`;
    if (step.action === 'select') return [['select', { selector, values: [step.text] }]];
    if (step.action !== 'type') return [[step.action, { selector }]];
    const fill: [string, Record<string, string>] = ['fill', { selector, text: step.text }];
    return step.submit ? [fill, ['press', { key: 'Enter' }]] : [fill];
  };
  const batch = async (commands: string[][], look = false): Promise<string> => {
    const reply = await text('batch', { commands: look ? [...commands, ['snapshot']] : commands, omitCommand: true });
    return look ? JSON.parse(reply).at(-1).result.snapshot : reply;
  };
  return {
    ref: /ref=(\w+)/,
    navigate: (url, look) => (tuned && look ? batch([['open', url]], look) : text('open', { url })),
    openTab: (url, look) => (tuned && look ? batch([['tab', 'new', url]], look) : text('tab_new', { url })),
    closeTab: () => text('tab_close'),
    outline: () => text('snapshot', { interactive: false }),
    controls: () => text('snapshot', { interactive: true }),
    pageText: () => text('get_text', { selector: 'body' }),
    search: (words) => text('eval', { script: searchScript(words) }),
    clickAtOnce: click,
    clickTrusted: click,
    async act(steps: Step[], look?: boolean): Promise<string> {
      const calls = steps.flatMap(callsOf);
      if (tuned && (look || calls.length > 1)) {
        const commands = calls.map(([tool, args]) => [tool, ...Object.values(args).flat()]);
        return batch(commands, look);
      }
      let reply = '';
      for (const [tool, args] of calls) reply = await text(tool, args);
      return reply;
    },
    listTabs: () => text('tab_list'),
    evaluate: (script) => text('eval', { script }),
    screenshot: () => meter.call('agent_browser_screenshot', { format: tuned ? 'jpeg' : undefined }),
  };
}
