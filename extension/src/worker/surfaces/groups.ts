import {
  createGroup,
  isDragError,
  joinGroup,
  leaveGroup,
  NO_GROUP,
  onGroupCreated,
  onStripChange,
  readStrips,
  type Strips,
  type StripTab,
  styleGroup,
} from '../../browser/groups.ts';
import { accessTo, isOfTab, ownerOf } from '../../consent/access.ts';
import type { ChromeTabId } from '../../consent/state.ts';
import { changesToGive, holderOfTab, setTabChat } from '../../ui/panel/tab-chats.ts';
import { isShareable } from '../../ui/shared/sharing.ts';
import { t } from '../../ui/shared/text.ts';
import { nameAgents } from '../../ui/shared/words.ts';
import type { UserServices } from '../state/services.ts';
import { agentOf, isChats, isOurTitle, lookOf, meaningOf, type Place } from './group-rules.ts';
import type { Offers } from './offers.ts';
import { throttled } from './throttle.ts';

/** Long enough for Chrome to finish a move, which it reports in several events. */
const SETTLE_MS = 100;

/** Kept in session storage, so that a drag that wakes the worker is still seen as one. */
interface Memory {
  groups: Record<number, { place: Place; title: string }>;
  places: Record<ChromeTabId, Place>;
}

/** Keeps the tab strip true to the shares, and the shares true to what the user drags. */
export function startGroups(ready: Promise<UserServices>, offers: Offers): void {
  const keeper = Promise.all([ready, chrome.storage.session.get<{ groups?: Memory }>('groups')]).then(
    ([services, { groups }]) => new GroupKeeper(services, offers, groups),
  );
  let queue = Promise.resolve();
  const schedule = throttled(() => {
    queue = queue
      .then(async () => (await keeper).reconcile())
      .catch((error: unknown) => (isDragError(error) ? schedule() : console.warn('Tab groups:', error)));
  }, SETTLE_MS);
  onStripChange(schedule);
  onGroupCreated((groupId) => keeper.then((each) => each.suspect(groupId)).then(schedule));
  ready.then((services) => services.onChange('consent', schedule)).then(schedule);
}

class GroupKeeper {
  private readonly memory: Memory;
  /** Groups that Chrome may have restored: those made since the last look, or all of them on the first. */
  private suspects: Set<number> | 'all';

  constructor(
    private readonly services: UserServices,
    private readonly offers: Offers,
    memory?: Memory,
  ) {
    this.memory = memory ?? { groups: {}, places: {} };
    this.suspects = memory ? new Set() : 'all';
  }

  suspect(groupId: number): void {
    if (this.suspects !== 'all') this.suspects.add(groupId);
  }

  /** Compares the strips with the last look, since the events of one drag come in no dependable order. */
  async reconcile(): Promise<void> {
    if (this.isIdle()) return;
    const suspects = this.suspects === 'all' ? undefined : new Set(this.suspects);
    await this.throwIfDragging();
    const strips = await readStrips();
    await this.throwIfDragging();
    try {
      this.forgetGroups(strips);
      await this.dissolveRestored(strips, suspects);
      await this.followMoves(strips.tabs);
      for (const tab of strips.tabs) await this.bringHome(tab, strips.tabs).catch(passOver);
    } finally {
      await chrome.storage.session.set({ groups: this.memory });
    }
  }

  /** A tab that is dragged past a group joins it on the way, so only where it is dropped counts. */
  private async throwIfDragging(): Promise<void> {
    for (const id of Object.keys(this.memory.groups)) await styleGroup(Number(id), {}).catch(passOver);
  }

  private isIdle(): boolean {
    const { settings, shares, owned } = this.services.consent();
    const isWanted = settings.groupTabs && (owned.length > 0 || shares.some(({ scope }) => scope === 'tab'));
    const hasSuspects = this.suspects === 'all' || this.suspects.size > 0;
    return !isWanted && !hasSuspects && Object.keys(this.memory.groups).length === 0;
  }

  /** A group that the user renamed is theirs from then on, and its tabs stay shared. */
  private forgetGroups({ groups, tabs }: Strips): void {
    const kept: Memory['groups'] = {};
    for (const { id, title } of groups) {
      const known = this.memory.groups[id];
      if (!known) continue;
      if (!title || title === known.title) kept[id] = known;
      else for (const tab of tabs) if (tab.groupId === id) this.memory.places[tab.id] = 'outside';
    }
    this.memory.groups = kept;
  }

  private async dissolveRestored({ groups, tabs }: Strips, suspects?: Set<number>): Promise<void> {
    const restored = groups.filter(
      ({ id, title }) => !this.memory.groups[id] && isOurTitle(title) && (suspects?.has(id) ?? true),
    );
    for (const tab of tabs.filter(({ groupId }) => restored.some(({ id }) => id === groupId))) {
      await leaveGroup(tab).catch(passOver);
      tab.groupId = NO_GROUP;
      delete this.memory.places[tab.id];
    }
    const later = this.suspects === 'all' ? [] : [...this.suspects].filter((id) => !suspects?.has(id));
    this.suspects = new Set(later);
  }

  private async followMoves(tabs: StripTab[]): Promise<void> {
    const before = this.memory.places;
    this.memory.places = Object.fromEntries(tabs.map((tab) => [tab.id, this.placeOf(tab)]));
    for (const tab of tabs) {
      const meaning = meaningOf({ tab, from: before[tab.id], to: this.placeOf(tab), home: this.homeOf(tab) });
      if (meaning === 'unshare') await this.services.change({ type: 'unshare', target: { tab: tab.id } });
      if (!meaning || !isShareable(this.services.consent(), tab.url)) continue;
      if (meaning === 'share') await this.share(tab, this.placeOf(tab));
      if (meaning === 'offer') this.offers.make(tab);
    }
  }

  /** With the chat whose group it entered, or else with every client. Either way it leaves the chat that it was in. */
  private async share(tab: StripTab, place: Place): Promise<void> {
    const { change, consent } = this.services;
    const [agent, former] = [agentOf(place), holderOfTab(consent(), tab.id)];
    if (agent && isChats(place)) {
      await setTabChat(tab.id);
      for (const each of changesToGive(consent(), tab, agent)) await change(each);
      return;
    }
    if (former) await change({ type: 'unshare', target: { tab: tab.id, agent: former } });
    await change({ type: 'share_tab', tab: tab.id, url: tab.url });
  }

  private async bringHome(tab: StripTab, tabs: StripTab[]): Promise<void> {
    const [place, home] = [this.placeOf(tab), this.homeOf(tab)];
    const isInUsersGroup = place === 'outside' && tab.groupId !== NO_GROUP;
    if (place === home || isInUsersGroup || !tab.isGroupable) return;
    const mate = tabs.find((each) => each.windowId === tab.windowId && this.placeOf(each) === home);
    if (home === 'outside') {
      await leaveGroup(tab);
      tab.groupId = NO_GROUP;
    } else if (mate) {
      await joinGroup(tab, mate.groupId);
      tab.groupId = mate.groupId;
    } else {
      tab.groupId = await createGroup(tab);
    }
    this.memory.places[tab.id] = home;
    if (home === 'outside' || mate) return;
    const others = Object.values(this.memory.groups).map((group) => group.place);
    const name = isChats(home) ? t('panelTitle') : nameAgents(this.services.link, [agentOf(home) ?? '']);
    const look = lookOf(home, name, others);
    this.memory.groups[tab.groupId] = { place: home, title: look.title };
    await styleGroup(tab.groupId, look);
  }

  private placeOf(tab: StripTab): Place {
    return this.memory.groups[tab.groupId]?.place ?? 'outside';
  }

  /** Share Everything groups nothing but agents' own tabs: it would otherwise rearrange the whole browser. */
  private homeOf(tab: StripTab): Place {
    const consent = this.services.consent();
    if (!consent.settings.groupTabs) return 'outside';
    const chat = holderOfTab(consent, tab.id);
    if (chat) return `agent:${chat}`;
    const owner = ownerOf(consent, tab.id);
    if (owner === undefined) return consent.shares.some((share) => isOfTab(share, tab.id)) ? 'shared' : 'outside';
    return accessTo(consent, owner, tab, Date.now()).state === 'hidden' ? 'outside' : `agent:${owner}`;
  }
}

/** A tab that closed meanwhile must not hold up the others. A drag holds up all of them. */
function passOver(error: unknown): void {
  if (isDragError(error)) throw error;
}
