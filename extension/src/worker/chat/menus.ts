import { hasPanel, openPanel } from '../../ui/panel/open.ts';
import { leaveAddition } from '../../ui/panel/stash.ts';
import { t } from '../../ui/shared/text.ts';
import type { Core } from '../state/tab-events.ts';
import { additionOf } from './additions.ts';

const ITEMS = [
  { id: 'panelOpen', contexts: ['page', 'frame', 'action'] },
  { id: 'panelMenuSelection', contexts: ['selection'] },
  { id: 'panelMenuImage', contexts: ['image'] },
] as const;

export function createChatMenu(): void {
  if (!hasPanel) return;
  for (const { id, contexts } of ITEMS) chrome.contextMenus.create({ id, title: t(id), contexts: [...contexts] });
}

/** The shortcut and the context menu. */
export function startChatMenus(ready: Promise<Core>): void {
  if (!hasPanel) return;
  chrome.commands.onCommand.addListener((command, tab) => {
    if (command === 'open-chat' && tab) void openPanel(tab.windowId);
  });
  chrome.contextMenus.onClicked.addListener(async (click, tab) => {
    if (tab?.id === undefined || !ITEMS.some(({ id }) => id === click.menuItemId)) return;
    void openPanel(tab.windowId);
    if (click.menuItemId === 'panelOpen') return;
    await leaveAddition(tab.id, await additionOf((await ready).state, tab.id, click));
  });
}
