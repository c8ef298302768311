import type { Meter } from '../meter.ts';
import { type Driver, type Step, searchScript } from './driver.ts';

const FIELD_TYPES = { type: 'textbox', select: 'combobox', check: 'checkbox' };

export function playwright(meter: Meter, tuned: boolean): Driver {
  const click = (target: string): Promise<string> => meter.text('browser_click', { target });
  const evaluate = (expression: string, format?: string): Promise<string> =>
    meter.text('browser_evaluate', { function: `()=>${expression}`, format });
  return {
    ref: /\[ref=(\w+)\]/,
    navigate: (url) => meter.text('browser_navigate', { url }),
    openTab: (url) => meter.text('browser_tabs', { action: 'new', url }),
    closeTab: () => meter.call('browser_tabs', { action: 'close' }),
    outline: () => meter.text('browser_snapshot'),
    pageText: () => evaluate('document.body.innerText', 'string'),
    // Its search tool takes a whole snapshot first.
    search: (text) => (tuned ? evaluate(searchScript(text)) : meter.text('browser_find', { text })),
    ...(tuned ? { clickAtOnce: click, clickTrusted: click } : { clickAndSettle: click }),
    async act(steps: Step[]): Promise<string> {
      const isField = (step: Step): boolean => steps.length > 1 && step.action !== 'click' && !('submit' in step);
      const fields = steps.filter(isField).map((step) => ({
        target: step.ref,
        name: '',
        type: step.action === 'click' ? '' : FIELD_TYPES[step.action],
        value: 'text' in step ? step.text : 'true',
      }));
      let reply = fields.length > 0 ? await meter.text('browser_fill_form', { fields }) : '';
      for (const step of steps.filter((each) => !isField(each))) {
        reply =
          step.action === 'type'
            ? await meter.text('browser_type', { target: step.ref, text: step.text, submit: step.submit })
            : await click(step.ref);
      }
      return reply;
    },
    listTabs: () => meter.text('browser_tabs', { action: 'list' }),
    evaluate,
    screenshot: () => meter.call('browser_take_screenshot', { scale: 'css', type: tuned ? 'jpeg' : undefined }),
  };
}
