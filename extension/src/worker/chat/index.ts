import { hasPanel, openPanel } from '../../ui/panel/open.ts';
import type { UserServices } from '../state/services.ts';
import { servePanels } from './panels.ts';

/** Only adds listeners: nothing reaches the host before a panel asks. */
export function startChat(ready: Promise<UserServices>): void {
  if (!hasPanel) return;
  servePanels(ready);
  chrome.commands.onCommand.addListener((command, tab) => {
    if (command === 'open-chat' && tab) void openPanel(tab.windowId);
  });
}
