import { getTab, queryTabs, type Tab } from '../tabs.ts';
import { askBriefly } from './ask-briefly.ts';

/** The shortest time that `chrome.idle` can tell. */
const IDLE_SECONDS = 15;

export type Undo = () => Promise<unknown>;

export interface Place {
  tab: Tab;
  /** The window has the system's focus. */
  focused: boolean;
  minimized: boolean;
  /** A pop-up or app window has room for one tab only. */
  hasTabStrip: boolean;
}

export async function placeOf(chromeId: number): Promise<Place> {
  const tab = await getTab(chromeId);
  if (!tab) throw new Error('The tab was closed.');
  const { focused, state, type } = await chrome.windows.get(tab.windowId);
  const minimized = state === 'minimized';
  return { tab, focused: focused && !minimized, minimized, hasTabStrip: type === 'normal' };
}

/** Only the page knows that another program covers its window, which macOS and Windows count as hidden. */
export async function isHidden(tabId: number): Promise<boolean> {
  const { tab, minimized, focused } = await placeOf(tabId);
  if (!tab.active || minimized) return true;
  if (focused) return false;
  return (await askBriefly({ tabId }, () => document.hidden)) === true;
}

/** Whether a key that the user presses now is meant for this window. */
export async function isInUse({ focused }: Place): Promise<boolean> {
  // A headless browser has no user, and never reports one as idle.
  if (!focused || navigator.userAgent.includes('HeadlessChrome')) return false;
  return (await chrome.idle.queryState(IDLE_SECONDS)) === 'active';
}

/** Waits until no other call rearranges the window. Resolves with the function that lets the next one in. */
export function lockWindow(windowId: number, signal: AbortSignal): Promise<() => void> {
  return new Promise((resolve, reject) => {
    const hold = (): Promise<void> => new Promise((release) => resolve(release));
    navigator.locks.request(`window ${windowId}`, { signal }, hold).catch(reject);
  });
}

/** Makes the tab its window's active one, which raises nothing. The undo leaves a tab that the user chose meanwhile. */
export async function switchTo({ id, windowId }: Pick<Tab, 'id' | 'windowId'>): Promise<Undo> {
  const [before] = await queryTabs({ windowId, active: true });
  await chrome.tabs.update(id, { active: true });
  return async () => {
    if (before && (await getTab(id))?.active) await chrome.tabs.update(before.id, { active: true });
  };
}

/** Puts a blank tab in front. One of the user's own would notice, and would load again if it was discarded. */
export async function coverWithBlankTab(windowId: number): Promise<Undo> {
  // Created as the active tab, it would raise the window.
  const { id = -1 } = await chrome.tabs.create({ url: 'about:blank', windowId, active: false });
  const switchBack = await switchTo({ id, windowId }).catch(async (error: unknown) => {
    await chrome.tabs.remove(id);
    throw error;
  });
  return () => switchBack().finally(() => chrome.tabs.remove(id));
}

/** Chrome freezes the tabs of a collapsed group. Resolves with nothing if the tab is not in one. */
export async function expandGroup({ id, groupId }: Tab): Promise<Undo | undefined> {
  if (groupId === -1 || !(await chrome.tabGroups.get(groupId)).collapsed) return undefined;
  await chrome.tabGroups.update(groupId, { collapsed: false });
  return async () => {
    const [front] = await queryTabs({ windowId: (await getTab(id))?.windowId, active: true });
    // Collapsing the group of the tab that the user has gone to would switch away from it.
    if (front?.groupId !== groupId) await chrome.tabGroups.update(groupId, { collapsed: true });
  };
}

/** Takes the system's focus: Chrome cannot restore a window without it. */
export async function restoreWindow({ id, windowId }: Tab): Promise<Undo> {
  await chrome.windows.update(windowId, { focused: true });
  return async () => {
    // A user who has gone to another tab is using the window now.
    if ((await getTab(id))?.active) await chrome.windows.update(windowId, { state: 'minimized' });
  };
}
