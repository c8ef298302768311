import { chatAgentId } from '../../../../protocol/agents.ts';
import type { ChatMessage, ChatPage, ChatSettings } from '../../../../protocol/generated/chat-types.ts';
import { accessTo, tabsOf } from '../../consent/access.ts';
import { isSameSite, originOf, siteOf } from '../../consent/origins.ts';
import { isTarget } from '../../consent/shares.ts';
import type { Consent } from '../../consent/state.ts';
import type { UserChange } from '../../consent/user-changes.ts';
import { isShareable } from '../shared/sharing.ts';
import type { Tab } from '../shared/tabs.ts';
import { t } from '../shared/text.ts';
import { ask } from '../shared/worker.ts';
import { chosenAgent, lastAgent } from './agents/store.ts';
import { newChat } from './chat.ts';
import { LIMITS } from './composer/draft.ts';
import type { ChatProps } from './context.ts';
import { attempt, request } from './host.ts';
import { showChat } from './route.ts';
import { changesToGive, chatOfTab, readTabChats, setTabChat } from './tab-chats.ts';

type Words = Pick<ChatMessage, 'text' | 'uploads' | 'goAhead'> & { agent?: string };

async function apply(...changes: UserChange[]): Promise<void> {
  for (const change of changes) {
    const { error } = await ask({ type: 'change', change });
    if (error) throw new Error(error);
  }
}

async function pageOf({ id, url, title }: Tab): Promise<ChatPage> {
  return { url, title, tabId: (await ask({ type: 'handle', tab: id })).handle };
}

export function settingsOf({ chat, draft }: ChatProps): ChatSettings {
  return chat?.info.value?.settings ?? draft.settings.value;
}

function confinement(props: ChatProps, chatId: string, { stayInTab }: ChatSettings): UserChange {
  return { type: 'confine', agent: chatAgentId(chatId), tab: stayInTab ? props.tab.id : undefined };
}

/** The agent is told only of the tabs that it may read now. */
async function pagesOf(
  { tab, tabs, view }: ChatProps,
  agent: string,
): Promise<Pick<ChatMessage, 'page' | 'otherPages'>> {
  const { consent } = (await ask({ type: 'view' })).view ?? view;
  const open = tabsOf(consent, agent)
    .flatMap((id) => tabs.byId.get(id) ?? [])
    .filter((each) => accessTo(consent, agent, each, Date.now()).state === 'open');
  const others = open.filter(({ id }) => id !== tab.id).slice(0, LIMITS.otherPages);
  return {
    page: open.some(({ id }) => id === tab.id) ? await pageOf(tab) : undefined,
    otherPages: await Promise.all(others.map(pageOf)),
  };
}

/** A page chooses where it goes, and could go to a site that the user never meant to share while they write or aim. */
function checkSites({ view: { consent }, tab, chat, draft }: ChatProps, added: Tab[], agent: string): void {
  const hasStrayed = (each: Tab, meant: string): boolean =>
    !isSameSite(originOf(meant), each.url) &&
    isShareable(consent, each.url) &&
    accessTo(consent, agent, each, Date.now()).state !== 'open';
  if (hasStrayed(tab, draft.site.value ?? chat?.info.value?.page?.url ?? tab.url)) {
    draft.site.value = originOf(tab.url);
    throw new Error(t('panelSiteChanged', siteOf(tab.url)));
  }
  const strayed = added.find((each) => draft.tabs.value.some(({ id, url }) => id === each.id && hasStrayed(each, url)));
  if (!strayed) return;
  draft.tabs.value = draft.tabs.value.filter(({ id }) => id !== strayed.id);
  throw new Error(t('panelAddedSiteChanged', siteOf(strayed.url)));
}

/** A message that did not go shares nothing: no new tab, and no new site in a tab that the chat had. */
async function takeBack(before: Consent, given: Tab[], agent: string): Promise<void> {
  const { shares = [] } = (await ask({ type: 'view' })).view?.consent ?? {};
  const fresh = shares
    .filter((share) => given.some(({ id: tab }) => isTarget(share, { tab, agent })))
    .filter(({ id }) => before.shares.every((share) => share.id !== id));
  for (const { id } of fresh) await ask({ type: 'change', change: { type: 'unshare', target: { share: id } } });
}

/** Shares the tab with its chat, at the address that the panel showed, and sends. Resolves with whether it went. */
export async function sendMessage(props: ChatProps, words: Words): Promise<boolean> {
  const { view, tab, tabs, draft } = props;
  if (draft.isSending.value) return false;
  draft.isSending.value = true;
  const chat = props.chat ?? newChat();
  const agentId = chatAgentId(chat.id);
  const settings = settingsOf(props);
  const added = settings.stayInTab ? [] : draft.tabs.value.flatMap(({ id }) => tabs.byId.get(id) ?? []);
  const given = [tab, ...added].filter(({ url }) => isShareable(view.consent, url));
  const isSent = await attempt(async () => {
    const agent = words.agent ?? chosenAgent(props)?.name;
    if (!agent) throw new Error(t('panelChooseAgentFirst'));
    if (words.text.length > LIMITS.characters) throw new Error(t('panelTooLong', LIMITS.characters));
    checkSites(props, added, agentId);
    await apply(...given.flatMap((each) => changesToGive(view.consent, each, agentId)));
    await apply(confinement(props, chat.id, settings));
    await request('chats/send', { ...words, ...(await pagesOf(props, agentId)), chatId: chat.id, agent, settings });
    await Promise.all([...added.map(({ id }) => setTabChat(id)), setTabChat(tab.id, chat.id), chat.load()]);
    lastAgent.value = agent;
    draft.sent();
    return true;
  });
  if (!isSent) await takeBack(view.consent, given, agentId);
  draft.isSending.value = false;
  return isSent === true;
}

export async function sendDraft(props: ChatProps): Promise<void> {
  const content = props.draft.take();
  if (!(await sendMessage(props, { ...content, text: content.text.trim() }))) props.draft.putBack(content);
}

export async function configure(props: ChatProps, settings: ChatSettings): Promise<void> {
  const { chat, draft } = props;
  if (!chat) {
    draft.settings.value = { ...draft.settings.value, ...settings };
    return;
  }
  await attempt(async () => {
    if ('stayInTab' in settings) await apply(confinement(props, chat.id, settings));
    await request('chats/configure', { chatId: chat.id, settings });
    await chat.load();
  });
}

export function stop(chatId: string): Promise<unknown> {
  return attempt(() => request('chats/stop', { chatId }));
}

/** Takes every tab from a chat. */
export async function release(chatId: string): Promise<void> {
  await apply({ type: 'end_agent', agent: chatAgentId(chatId) });
  for (const [tab, shown] of await readTabChats()) if (shown === chatId) await setTabChat(tab);
}

/** Ends the chat that holds the tab. One that is only being looked at here goes on where it is. */
export async function startOver(consent: Consent, tab: Tab): Promise<void> {
  const holder = chatOfTab(new Map(), consent, tab.id);
  await attempt(async () => {
    if (holder) await release(holder);
    await setTabChat(tab.id);
    showChat();
    if (holder) await request('chats/stop', { chatId: holder, release: true });
  });
}
