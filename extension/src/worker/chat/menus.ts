import { toBase64 } from '../../browser/base64.ts';
import { IMAGE_TYPE, takeImage } from '../../browser/page-image.ts';
import { isWeb, parseAddress, siteOf } from '../../consent/origins.ts';
import type { Consent } from '../../consent/state.ts';
import { hideSecrets } from '../../saved/echoes.ts';
import { hasPanel, openPanel } from '../../ui/panel/open.ts';
import { type Addition, leaveAddition } from '../../ui/panel/stash.ts';
import { isShareable } from '../../ui/shared/sharing.ts';
import { t } from '../../ui/shared/text.ts';
import type { UserServices } from '../state/services.ts';

const ITEMS = [
  { id: 'panelOpen', contexts: ['page', 'frame', 'action'] },
  { id: 'panelMenuSelection', contexts: ['selection'] },
  { id: 'panelMenuImage', contexts: ['image'] },
] as const;

export function createChatMenu(): void {
  if (!hasPanel) return;
  for (const { id, contexts } of ITEMS) chrome.contextMenus.create({ id, title: t(id), contexts: [...contexts] });
}

/** Like a paste: it goes into the message being written, and to an agent only when the user sends that. */
async function additionOf(consent: Consent, click: chrome.contextMenus.OnClickData, tab: number): Promise<Addition> {
  const { menuItemId, pageUrl: source = '', frameUrl, frameId = 0, srcUrl = '', selectionText = '' } = click;
  const origins = [source, ...[frameUrl ?? '', srcUrl].filter((url) => isWeb(parseAddress(url)))];
  if (!origins.every((url) => isShareable(consent, url))) return { failure: t('panelBlockedSource') };
  if (menuItemId === 'panelMenuSelection') {
    const data = await toBase64(new Blob([hideSecrets(selectionText)]));
    return {
      upload: {
        name: t('panelSelectionName', siteOf(source)),
        mimeType: 'text/plain',
        data,
        source: hideSecrets(source),
      },
    };
  }
  const data = await takeImage(tab, frameId, srcUrl).catch(() => undefined);
  if (!data) return { failure: t('panelImageFailed') };
  return { upload: { name: t('panelImageName', siteOf(source)), mimeType: IMAGE_TYPE, data, source } };
}

/** The shortcut and the context menu. */
export function startChatMenus(ready: Promise<UserServices>): void {
  chrome.commands.onCommand.addListener((command, tab) => {
    if (command === 'open-chat' && tab) void openPanel(tab.windowId);
  });
  chrome.contextMenus.onClicked.addListener(async (click, tab) => {
    if (tab?.id === undefined || !ITEMS.some(({ id }) => id === click.menuItemId)) return;
    void openPanel(tab.windowId);
    if (click.menuItemId === 'panelOpen') return;
    await leaveAddition(tab.id, await additionOf((await ready).consent(), click, tab.id));
  });
}
