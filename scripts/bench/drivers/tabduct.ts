import type { Meter } from '../meter.ts';
import type { Driver } from './driver.ts';

export function tabduct(meter: Meter, firstTab: string, { trusted = false } = {}): Driver {
  return {
    ref: /\[((?:f\d+)?e\d+)\]/,
    navigate: (url) => meter.text('navigate', { url }),
    openTab: (url) => meter.text('open_tab', { url }),
    closeTab: () => meter.call('close_tab').then(() => meter.call('list_frames', { tabId: firstTab })),
    outline: () => meter.text('get_dom_snapshot', { maxChars: 0 }),
    controls: () => meter.text('get_dom_snapshot', { maxChars: 0, filter: 'interactive' }),
    pageText: () => meter.text('get_page_content', { format: 'text', maxChars: 0 }),
    search: (text) => meter.text('find', { text }),
    clickAtOnce: (ref) => meter.call('click', { ref, settle: false }),
    clickAndSettle: (ref) => meter.text('click', { ref }),
    clickTrusted: trusted ? (ref) => meter.call('click', { ref, trusted, settle: false }) : undefined,
    act: (steps, look) => meter.text('act', look ? { steps } : { steps, settle: false }),
    listTabs: () => meter.text('list_tabs'),
    evaluate: (expression) => meter.text('execute_script', { code: `return ${expression}` }),
    screenshot: () => meter.call('screenshot'),
  };
}
