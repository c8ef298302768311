/** The only code that changes tab groups. None of these calls activates a tab or raises a window. */

export const NO_GROUP = -1;

export interface GroupLook {
  title: string;
  color: `${chrome.tabGroups.Color}`;
}

export interface StripTab {
  id: number;
  url: string;
  windowId: number;
  groupId: number;
  /** Grouping would unpin a pinned tab, and pop-up and app windows have no groups. */
  isGroupable: boolean;
  /** Selected in the focused window, as a tab is that the user has just dragged. */
  isInHand: boolean;
}

export interface Strips {
  tabs: StripTab[];
  groups: chrome.tabGroups.TabGroup[];
}

export async function readStrips(): Promise<Strips> {
  const windows = await chrome.windows.getAll({ populate: true });
  const groups = await chrome.tabGroups.query({});
  const tabs = windows.flatMap(({ tabs: members = [], type, focused }) =>
    members.flatMap(({ id, url, pendingUrl, windowId, groupId, pinned, highlighted }): StripTab[] => {
      if (id === undefined) return [];
      const isGroupable = type === 'normal' && !pinned;
      return [{ id, url: url || pendingUrl || '', windowId, groupId, isGroupable, isInHand: focused && highlighted }];
    }),
  );
  // A group that ended between the two reads would make its last tab, pinned meanwhile, look dragged out.
  const isTorn = tabs.some(({ groupId }) => groupId !== NO_GROUP && !groups.some(({ id }) => id === groupId));
  return isTorn ? readStrips() : { tabs, groups };
}

/** Without `windowId`, Chrome would move the tab to the current window. */
export function createGroup(tab: StripTab): Promise<number> {
  return chrome.tabs.group({ tabIds: tab.id, createProperties: { windowId: tab.windowId } });
}

export async function styleGroup(groupId: number, look: Partial<GroupLook>): Promise<void> {
  await chrome.tabGroups.update(groupId, look);
}

export async function joinGroup(tab: StripTab, groupId: number): Promise<void> {
  await chrome.tabs.group({ tabIds: tab.id, groupId });
}

export function leaveGroup(tab: StripTab): Promise<void> {
  return chrome.tabs.ungroup(tab.id);
}

/** Chrome refuses every edit, even an empty one, until the user lets go of a dragged tab. */
export function isDragError(error: unknown): boolean {
  return error instanceof Error && /dragging/.test(error.message);
}

export function onStripChange(listener: () => void): void {
  chrome.tabs.onCreated.addListener(listener);
  chrome.tabs.onAttached.addListener(listener);
  chrome.tabs.onUpdated.addListener((_tab, change) => {
    if ('groupId' in change || 'pinned' in change) listener();
  });
}

export function onGroupCreated(listener: (groupId: number) => void): void {
  chrome.tabGroups.onCreated.addListener((group) => listener(group.id));
}
