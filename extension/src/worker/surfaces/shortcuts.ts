import type { UserChange } from '../../consent/user-changes.ts';
import { changeToShare, standingOf } from '../../ui/shared/sharing.ts';
import { t } from '../../ui/shared/text.ts';
import { createChatMenu } from '../chat/menus.ts';
import type { UserServices } from '../state/services.ts';

const MENU = ['menuShare', 'menuUnshare'] as const;

/** The keyboard shortcuts and the context menu. Chrome fires these for the user's own input, and for no page's. */
export function startShortcuts(ready: Promise<UserServices>): void {
  async function run(command: string | number, tab?: chrome.tabs.Tab): Promise<void> {
    const services = await ready;
    if (command === 'revoke-all') return void (await revokeEverywhere(services));
    const isOurs = ['toggle-share', ...MENU].includes(String(command));
    if (!isOurs || tab?.id === undefined || tab.url === undefined) return;
    const at = { id: tab.id, url: tab.url };
    const { state } = standingOf(services.consent(), at, Date.now());
    const isShared = state === 'open' || state === 'held';
    const unshare: UserChange = { type: 'unshare', target: { tab: tab.id } };
    const shouldUnshare = command === 'menuUnshare' || (command === 'toggle-share' && isShared);
    const change = shouldUnshare ? unshare : changeToShare(services.consent(), at, Date.now());
    if (change) await services.change(change);
  }

  chrome.commands.onCommand.addListener(run);
  chrome.contextMenus.onClicked.addListener(({ menuItemId }, tab) => run(menuItemId, tab));
  chrome.runtime.onInstalled.addListener(async () => {
    await chrome.contextMenus.removeAll();
    for (const id of MENU) chrome.contextMenus.create({ id, title: t(id), contexts: ['page', 'frame', 'action'] });
    createChatMenu();
  });
}

/** Resolves with the labels of the browsers that did not answer. */
export async function revokeEverywhere(services: UserServices): Promise<string[]> {
  await services.change({ type: 'revoke_all' });
  return services.link.controlOthers({ action: 'revoke_all' });
}
