import type { Meter } from '../meter.ts';
import { type Driver, type Step, searchScript } from './driver.ts';

export function devtools(meter: Meter, tuned: boolean): Driver {
  let pageId = 1;
  const routing = (): object => (tuned ? {} : { pageId });
  const text = (tool: string, args = {}): Promise<string> => meter.text(tool, { ...routing(), ...args });
  const evaluate = (expression: string): Promise<string> =>
    text('evaluate_script', { function: `()=>${expression}`, waitForStableDom: tuned ? false : undefined });
  return {
    ref: /uid=(\w+)/,
    navigate: (url) => text('navigate_page', { url }),
    async openTab(url: string): Promise<string> {
      const reply = await meter.text('new_page', { url });
      pageId = Number(/^(\d+):.*\[selected\]/m.exec(reply)?.[1]);
      return reply;
    },
    async closeTab(): Promise<void> {
      await text('close_page', { pageId });
      pageId = 1;
      await text('select_page', { pageId, bringToFront: true });
    },
    outline: () => text('take_snapshot'),
    pageText: () => evaluate('document.body.innerText'),
    search: (words) => evaluate(searchScript(words)),
    clickAndSettle: (uid) => text('click', { uid }),
    async act(steps: Step[], look?: boolean): Promise<string> {
      const calls: [string, Record<string, unknown>][] = [];
      for (const [index, step] of steps.entries()) {
        // A field that has just been sent is empty and has the focus. `type_text` cannot return the page.
        if ('submit' in step && steps[index - 1]?.ref === step.ref) {
          calls.push(['type_text', { text: step.text, submitKey: 'Enter' }]);
          continue;
        }
        const element = { uid: step.ref, value: 'text' in step ? step.text : 'true' };
        const [tool, args] = calls.at(-1) ?? [];
        if (step.action === 'click') calls.push(['click', { uid: step.ref }]);
        else if (tool === 'fill_form' && Array.isArray(args?.elements)) args.elements.push(element);
        else calls.push(['fill_form', { elements: [element] }]);
        if ('submit' in step) calls.push(['press_key', { key: 'Enter' }]);
      }
      let reply = '';
      for (const [index, [tool, args]] of calls.entries()) {
        const includeSnapshot = (look && index === calls.length - 1 && tool !== 'type_text') || undefined;
        reply = await text(tool, { ...args, includeSnapshot });
      }
      return reply;
    },
    listTabs: () => meter.text('list_pages'),
    evaluate,
    screenshot: () => meter.call('take_screenshot', { ...routing(), format: tuned ? 'jpeg' : undefined }),
  };
}
