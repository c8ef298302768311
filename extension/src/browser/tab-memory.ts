import { type BrowserFrame, topFrame } from './documents.ts';
import { getTab, type Tab } from './tabs.ts';

interface Memory {
  tab?: Tab;
  top?: BrowserFrame;
}

/**
 * What Chrome last said of each tab at rest, until an event says that it may have changed. The gate decides several
 * times in a call, and asking Chrome each time cost more than the rest of a click.
 */
const memories = new Map<number, Memory>();

/** Call at start-up, before any other listener is added, so that none of them finds a stale tab. */
export function forgetTabsOnChange(): void {
  const { tabs, webNavigation: web } = chrome;
  const forget = (tabId: number): void => void memories.delete(tabId);
  const navigations = [
    web.onBeforeNavigate,
    web.onCommitted,
    web.onErrorOccurred,
    web.onHistoryStateUpdated,
    web.onReferenceFragmentUpdated,
  ];
  for (const event of navigations) event.addListener(({ tabId }: { tabId: number }) => forget(tabId));
  tabs.onUpdated.addListener(forget);
  // These change other tabs too: which is in front, or their places.
  const { onActivated, onReplaced, onCreated, onMoved, onAttached, onRemoved } = tabs;
  for (const event of [onActivated, onReplaced, onCreated, onMoved, onAttached, onRemoved])
    event.addListener(() => memories.clear());
}

export async function recallTab(id: number): Promise<Tab | undefined> {
  const memory = memories.get(id) ?? {};
  if (memory.tab) return memory.tab;
  // An event that comes before the answer drops this entry, and the answer with it.
  memories.set(id, memory);
  const tab = await getTab(id);
  if (tab?.status === 'complete' && !tab.pendingUrl && !tab.frozen) memory.tab = tab;
  else memories.delete(id);
  return tab;
}

/** Those that exist, as they stand in their windows. */
export async function recallTabs(ids: Iterable<number>): Promise<Tab[]> {
  const tabs = (await Promise.all([...ids].map(recallTab))).filter((tab) => tab !== undefined);
  return tabs.sort((a, b) => a.windowId - b.windowId || a.index - b.index);
}

export async function recallTopFrame(id: number): Promise<BrowserFrame | undefined> {
  const memory = memories.get(id);
  if (!memory?.tab) return topFrame(id);
  memory.top ??= await topFrame(id);
  return memory.top;
}
