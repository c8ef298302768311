import { once } from 'node:events';
import type { Cdp } from '../../../hosts/node/src/trial/cdp.ts';
import { Session } from '../../../hosts/node/src/trial/session.ts';
import type { Meter } from '../meter.ts';
import { type Driver, type Step, searchScript } from './driver.ts';

/** One walk that lists the visible controls, with the text between them if asked. It works out no real name or state. */
const walk = (withText: boolean): string => `(() => {
  const roles = { A: 'link', BUTTON: 'button', SELECT: 'combobox', TEXTAREA: 'textbox', INPUT: 'textbox' };
  const walker = document.createTreeWalker(document.body, ${withText ? 5 : 1});
  const lines = [];
  window.refs = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const role = node.type === 'checkbox' ? node.type : roles[node.tagName];
    if (node.data?.trim() && node.parentElement.checkVisibility()) lines.push(node.data);
    if (!role || !node.checkVisibility()) continue;
    lines.push('[e' + (refs.push(node) - 1) + '] ' + role + ' "' + (node.closest('label') ?? node).textContent.trim() + '"');
  }
  return lines.join('\\n');
})()`;

const NEXT_CHANGE =
  'new Promise((done) => new MutationObserver(() => done()).observe(document, { subtree: true, childList: true }))';

const elementOf = (ref: string): string => `refs[${ref.slice(1)}]`;

function scriptOf(step: Step): string {
  const element = elementOf(step.ref);
  if (!('text' in step)) return `${element}.click()`;
  const text = JSON.stringify(step.text);
  if (step.action === 'select') return `${element}.value = ${text}`;
  const typing = `${element}.select(); document.execCommand('insertText', false, ${text})`;
  return `${element}.focus(); ${typing}; ${step.submit ? `${element}.blur()` : ''}`;
}

/** Resolves at the load event. The tab needs `Page.enable`. */
export async function loadIn(tab: Session, url: string): Promise<void> {
  await Promise.all([once(tab.cdp.events, 'Page.loadEventFired'), tab.send('Page.navigate', { url })]);
}

/** No product: the least that the browser must do for each row, over raw CDP with no MCP and no checks. */
export async function floor(meter: Meter, cdp: Cdp): Promise<Driver> {
  const enter = async (targetId: string): Promise<Session> => {
    const session = await Session.attach(cdp, targetId);
    await session.send('Page.enable');
    return session;
  };
  const newTab = async (): Promise<Session> =>
    enter((await cdp.send('Target.createTarget', { url: 'about:blank' })).targetId);
  const first = await newTab();
  let tab = first;
  const evaluate = (script: string): Promise<string> => meter.timed(async () => String(await tab.evaluate(script)));
  const load = async (url: string): Promise<string> => {
    await loadIn(tab, url);
    return '';
  };
  const act = (steps: Step[], look = false): Promise<string> =>
    evaluate(`{ const changed = ${look && NEXT_CHANGE}; ${steps.map(scriptOf).join('; ')}; changed }`);
  return {
    ref: /\[(e\d+)\]/,
    navigate: (url) => meter.timed(() => load(url)),
    openTab: (url) =>
      meter.timed(async () => {
        tab = await newTab();
        return load(url);
      }),
    async closeTab(): Promise<void> {
      await cdp.send('Target.closeTarget', { targetId: tab.targetId });
      tab = first;
    },
    outline: () => evaluate(walk(true)),
    controls: () => evaluate(walk(false)),
    pageText: () => evaluate('document.body.innerText'),
    search: (text) => evaluate(searchScript(text)),
    clickAtOnce: (ref) => act([{ action: 'click', ref }]),
    clickAndSettle: (ref) => act([{ action: 'click', ref }], true),
    clickTrusted: (ref) =>
      meter.timed(async () => {
        const { x, y } = await tab.evaluate<DOMRect>(`${elementOf(ref)}.getBoundingClientRect().toJSON()`);
        const press = { x: x + 4, y: y + 4, button: 'left', clickCount: 1 } as const;
        await Promise.all([
          tab.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...press }),
          tab.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...press }),
        ]);
      }),
    act,
    listTabs: () => meter.timed(async () => JSON.stringify(await cdp.send('Target.getTargets'))),
    evaluate,
    screenshot: () =>
      meter.timed(async () => {
        const { data } = await tab.send('Page.captureScreenshot', { format: 'jpeg' });
        return { text: '', images: data ? 1 : 0 };
      }),
  };
}
