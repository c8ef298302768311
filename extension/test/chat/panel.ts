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
