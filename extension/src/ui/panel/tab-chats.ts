import { chatAgentId, chatIdOf, kindOf } from '../../../../protocol/agents.ts';
import { isOfTab, type TabAt, tabsOf } from '../../consent/access.ts';
import { holderOf } from '../../consent/shares.ts';
import type { ChromeTabId, Consent } from '../../consent/state.ts';
import type { UserChange } from '../../consent/user-changes.ts';

const PREFIX = 'chat:';

/** Which chat each tab's panel shows. It grants nothing, and ends with the browser, as the tabs' ids do. */
export type TabChats = Map<ChromeTabId, string>;

export async function readTabChats(): Promise<TabChats> {
  const keys = (await chrome.storage.session.getKeys()).filter((key) => key.startsWith(PREFIX));
  const entries = Object.entries(await chrome.storage.session.get<Record<string, string>>(keys));
  return new Map(entries.map(([key, chatId]) => [Number(key.slice(PREFIX.length)), chatId]));
}

export function setTabChat(tab: ChromeTabId, chatId?: string): Promise<void> {
  const key = PREFIX + tab;
  return chatId === undefined ? chrome.storage.session.remove(key) : chrome.storage.session.set({ [key]: chatId });
}

export function onTabChatsChange(listener: () => void): void {
  chrome.storage.session.onChanged.addListener((changes) => {
    if (Object.keys(changes).some((key) => key.startsWith(PREFIX))) listener();
  });
}

/** The agent id of the chat that a tab is shared with. */
export function holderOfTab(consent: Consent, tab: ChromeTabId): string | undefined {
  const holders = consent.shares.filter((share) => isOfTab(share, tab)).map(holderOf);
  return holders.findLast((holder) => holder && kindOf(holder) === 'chat');
}

/** A tab that was dragged into a chat's group, or that its agent opened, shows that chat too. */
export function chatOfTab(tabChats: TabChats, consent: Consent, tab: ChromeTabId): string | undefined {
  return tabChats.get(tab) ?? chatIdOf({ id: holderOfTab(consent, tab) ?? '', name: '' });
}

export function tabsShowing(tabChats: TabChats, consent: Consent, chatId: string): ChromeTabId[] {
  const candidates = new Set([...tabChats.keys(), ...tabsOf(consent, chatAgentId(chatId))]);
  return [...candidates].filter((tab) => chatOfTab(tabChats, consent, tab) === chatId);
}

/** A tab belongs to one chat at a time. */
export function changesToGive(consent: Consent, { id: tab, url }: TabAt, agent: string): UserChange[] {
  const former = holderOfTab(consent, tab);
  const share: UserChange = { type: 'share_with_chat', agent, tab, url };
  return former && former !== agent ? [{ type: 'unshare', target: { tab, agent: former } }, share] : [share];
}
