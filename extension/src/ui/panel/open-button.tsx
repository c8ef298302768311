import type { VNode } from 'preact';
import { IconButton } from '../shared/controls.tsx';
import { t } from '../shared/text.ts';
import { hasPanel, openPanel } from './open.ts';

/** For the popup, which would otherwise stay open over the panel. */
export function OpenPanelButton(): VNode | null {
  const open = async (): Promise<void> => {
    const { id = chrome.windows.WINDOW_ID_CURRENT } = await chrome.windows.getLastFocused({ windowTypes: ['normal'] });
    await openPanel(id);
    close();
  };
  return hasPanel ? <IconButton icon="chat" label={t('panelOpen')} onPress={open} /> : null;
}
