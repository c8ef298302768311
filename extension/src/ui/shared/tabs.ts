import { type ReadonlySignal, signal } from '@preact/signals';
import type { TabAt } from '../../consent/access.ts';
import { siteOf } from '../../consent/origins.ts';
import type { ChromeTabId } from '../../consent/state.ts';
import { oneLine } from './text.ts';

export interface Tab extends TabAt {
  title: string;
}

export interface Tabs {
  byId: Map<ChromeTabId, Tab>;
  current?: Tab;
}

/** Pages read the tabs themselves, so that the worker does nothing for them when a title or an address changes. */
export function followTabs(): ReadonlySignal<Tabs | undefined> {
  const tabs = signal<Tabs | undefined>(undefined);
  const read = async (): Promise<void> => {
    const [all, [current]] = await Promise.all([
      chrome.tabs.query({}),
      chrome.tabs.query({ active: true, currentWindow: true }),
    ]);
    const byId = new Map<ChromeTabId, Tab>();
    for (const { id, url, pendingUrl, title } of all) {
      const address = url || pendingUrl || '';
      if (id !== undefined) byId.set(id, { id, url: address, title: oneLine(title ?? '') || siteOf(address) });
    }
    tabs.value = { byId, current: byId.get(current?.id ?? chrome.tabs.TAB_ID_NONE) };
  };
  const { onCreated, onRemoved, onActivated, onReplaced, onUpdated } = chrome.tabs;
  for (const event of [onCreated, onRemoved, onActivated, onReplaced]) event.addListener(() => void read());
  onUpdated.addListener((_tab, change) => void ((change.url || change.title) && read()));
  read();
  return tabs;
}

export async function showTab(tab: ChromeTabId): Promise<void> {
  const { windowId } = await chrome.tabs.get(tab);
  // The popup closes as soon as either takes effect, so neither can wait for the other.
  await Promise.all([chrome.windows.update(windowId, { focused: true }), chrome.tabs.update(tab, { active: true })]);
}
