import { until } from '../rig/index.ts';
import { shows } from '../ui/helpers.ts';

/** Opens the real side panel with the popup's button. It follows the tab in front, so one serves a whole test file. */
export async function openPanel(browser) {
  const isPanel = ({ url }) => url.endsWith('/panel.html');
  const isOpen = async () => (await browser.cdp.send('Target.getTargets')).targetInfos.some(isPanel);
  if (!(await isOpen())) await browser.extension.pressInPopup('Open the chat', isOpen);
  const panel = await browser.extension.findPage(isPanel);
  await until(() => panel.has('More'), { what: 'the panel to draw' });
  return panel;
}

/** Goes to a view of the panel's menu. */
export async function openView(panel, title) {
  await panel.press('More');
  await panel.press(title);
  await shows(panel, title);
}

/** Picks an installed agent by its title. */
export async function pickAgent(panel, title) {
  await panel.press(/^(Agent: |Choose an agent$)/);
  await until(() => panel.evaluate("!!document.querySelector(':popover-open')"), { what: 'the list of agents' });
  const item = (title) =>
    [...document.querySelectorAll(':popover-open button')].find((each) => each.textContent === title).click() ?? true;
  await until(() => panel.evaluate(item, title), { what: `the agent ${title}` });
  await until(() => panel.has(`Agent: ${title}`), { what: `${title} to be chosen` });
}

/** Waits until the panel has followed the user to a tab, which it must have before a message is written. */
export function showsTab(panel, title) {
  const shown = () => panel.evaluate("document.querySelector('.tab-line').title");
  return until(async () => (await shown()) === title, { what: `the panel to follow to ${title}` });
}

/** Writes a message, sends it, and waits until the transcript has it. */
export async function say(panel, text) {
  const count = () => panel.evaluate("document.querySelectorAll('.message').length");
  const before = await count();
  await panel.fill('Message', text);
  await panel.press('Send');
  await until(async () => (await count()) > before || Promise.reject(new Error(await panel.text())), {
    what: 'the message to be sent',
  });
}

/** Waits for the end of the latest task. Resolves with its reason, such as done, stopped or crashed. */
export function finished(panel) {
  const reason = () => panel.evaluate("document.querySelector('.run:last-child > .end:last-child')?.dataset.reason");
  return until(async () => (await reason()) ?? Promise.reject(new Error(await panel.text())), {
    what: 'the task to end',
  });
}
