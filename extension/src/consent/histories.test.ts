import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { accessTo, entryTo, levelOn } from './access.ts';
import { LEVELS } from './levels.ts';
import { applyOtherChange } from './other-changes.ts';
import { removeExpired } from './shares.ts';
import { INITIAL_CONSENT } from './state.ts';
import { applyUserChange } from './user-changes.ts';

const RUNS = { seed: 20270102, numRuns: 600 };
const CLIENTS = ['ann', 'bot'];
const CHATS = ['chat:1', 'chat:2'];
const RUN = 'run:1';
const AGENTS = [...CLIENTS, ...CHATS, RUN];
const URLS = ['https://a.test/', 'https://b.test/x', 'https://irs.gov/', 'about:blank'];
const USER_TABS = [1, 2, 3];

const agent = fc.constantFrom(...AGENTS);
const client = fc.constantFrom(...CLIENTS);
const chat = fc.constantFrom(...CHATS);
const url = fc.constantFrom(...URLS);
const level = fc.constantFrom(...LEVELS);
/** An index into the tabs that are open at that moment. */
const slot = fc.nat(5);
const options = fc.record({ level, agents: fc.subarray(CLIENTS, { minLength: 1 }) }, { requiredKeys: [] });
const event = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });

const clientGrants = [
  event('share_tab', { slot, options }),
  event('share_everything', { options }),
  event('share_site', { agent: client, url, slot: fc.option(slot, { nil: undefined }) }),
  event('confirm_site', { slot }),
  event('update_share', { slot, options }),
  event('remember_site', { agent: client, url }),
];
const message = event('share_with_chat', { agent: chat, slot });
const chatChanges = [
  message,
  event('share_site', { agent: chat, url, slot: fc.option(slot, { nil: undefined }) }),
  event('confine', { agent: chat, slot: fc.option(slot, { nil: undefined }) }),
  event('drag_out', { agent: chat, slot }),
  event('end_agent', { agent: chat }),
];
const startRun = event('start_run', { agent: fc.constant(RUN), sites: fc.constant(['https://a.test']), level });
const grants = [...clientGrants, ...clientGrants, ...chatChanges, message, startRun];
const settings = event('settings', {
  settings: fc.record(
    {
      lock: fc.boolean(),
      readOnly: fc.boolean(),
      defaultLevel: level,
      shareAgentTabs: fc.boolean(),
      expiryMinutes: fc.constantFrom(0, 5, 600),
      filter: fc.record({
        mode: fc.constantFrom('block', 'block', 'allow'),
        block: fc.subarray(['b.test']),
        allow: fc.subarray(['a.test', 'irs.gov']),
        categories: fc.record({ government: fc.constantFrom('allow', 'ask', 'block') }),
      }),
    },
    { requiredKeys: [] },
  ),
});
const preset = event('preset', { preset: fc.constantFrom('full_access', 'safe_defaults') });
const hostMessages = [
  event('host_unshare', { slot: fc.option(slot, { nil: undefined }) }),
  event('host_wake', { slot, wake: fc.boolean() }),
  event('host_silent', { silent: fc.boolean() }),
];
const revokeAll = event('host_revoke_all');
const stop = event('host_stop');
const agentActs = [
  event('open', { agent, url }),
  event('enter', { agent, url, slot }),
  event('popup', { agent, url, slot }),
];
const passing = event('wait', { minutes: fc.constantFrom(1, 4, 700) });
const browserEvents = [event('navigate', { slot, url }), event('close', { slot }), event('discard', { slot }), passing];
const history = (...events) => fc.array(fc.oneof(...events), { maxLength: 25, size: 'max' });
const anyHistory = history(...grants, settings, preset, ...hostMessages, ...agentActs, ...browserEvents);

/** A browser, with the calls that the worker makes for each event. A tab's `key` outlives a discard. */
class World {
  consent = INITIAL_CONSENT;
  now = 1_000_000;
  tabs = USER_TABS.map((id) => ({ id, key: id, url: URLS[id - 1] }));
  nextId = 10;

  user(change) {
    this.consent = applyUserChange(removeExpired(this.consent, this.now), change, this.now);
  }

  other(change) {
    this.consent = applyOtherChange(this.consent, change, this.now);
  }

  addTab(address) {
    const tab = { id: this.nextId, key: this.nextId++, url: address };
    this.tabs.push(tab);
    return tab;
  }

  apply(e) {
    const tab = e.slot === undefined ? undefined : this.tabs[e.slot % this.tabs.length];
    const target = tab ? { tab: tab.id, agent: e.holder } : 'everything';
    const handlers = {
      share_tab: () => this.user({ ...e, tab: tab.id, url: tab.url }),
      confirm_site: () => this.user({ ...e, tab: tab.id, url: tab.url }),
      share_site: () => this.user({ ...e, tab: tab?.id }),
      share_with_chat: () => this.user({ ...e, tab: tab.id, url: tab.url }),
      confine: () => this.user({ ...e, tab: tab?.id }),
      drag_out: () => this.user({ type: 'unshare', target: { tab: tab.id, agent: e.agent } }),
      update_share: () => this.user({ ...e, target }),
      remember_site: () => this.user({ ...e, site: { agent: e.agent, origin: new URL(e.url).origin } }),
      host_unshare: () => this.other({ type: 'unshare', target }),
      host_revoke_all: () => this.other({ type: 'revoke_all' }),
      host_stop: () => this.other({ type: 'stopped' }),
      host_wake: () => this.other({ type: 'set_wake', target, wake: e.wake }),
      host_silent: () => this.other({ type: 'set_silent', silent: e.silent }),
      open: () => {
        if (entryTo(this.consent, e.agent, e.url, this.now).entry !== 'allowed') return;
        const { id } = this.addTab(e.url);
        this.other({ type: 'agent_opened', agent: e.agent, tab: id });
        this.other({ type: 'agent_entered', agent: e.agent, tab: id, url: e.url });
      },
      enter: () => this.other({ type: 'agent_entered', agent: e.agent, tab: tab.id, url: e.url }),
      popup: () => this.other({ type: 'popup_opened', agent: e.agent, tab: this.addTab(e.url).id, opener: { ...tab } }),
      navigate: () => this.other({ type: 'tab_navigated', tab: Object.assign(tab, { url: e.url }) }),
      close: () => {
        if (this.tabs.length === 1) return;
        this.tabs = this.tabs.filter((each) => each !== tab);
        this.other({ type: 'tab_closed', tab: tab.id });
      },
      discard: () => {
        this.other({ type: 'tab_replaced', from: tab.id, to: this.nextId });
        tab.id = this.nextId++;
      },
      wait: () => {
        this.now += e.minutes * 60_000;
      },
    };
    (handlers[e.type] ?? (() => this.user(e)))();
    return this;
  }

  play(events) {
    for (const each of events) this.apply(each);
    return this;
  }

  /** 0 for no access, else the level's rank from 1. */
  rank(who, tab, address) {
    const access = accessTo(this.consent, who, { id: tab.id, url: address }, this.now);
    return access.state === 'open' ? LEVELS.indexOf(access.level) + 1 : 0;
  }

  /** The best that any one share, or a remembered site, would let the agent open. */
  entryRank(who, address) {
    const alone = [[], ...this.consent.shares.map((share) => [share])];
    const entries = alone.map((shares) => entryTo({ ...this.consent, shares }, who, address, this.now));
    const allowed = entries.filter(({ entry }) => entry === 'allowed');
    return Math.max(0, ...allowed.map(({ source = {} }) => LEVELS.indexOf(levelOn(this.consent, source, address)) + 1));
  }

  /** What each agent could do in each tab, wherever that tab went. */
  grants() {
    const each = (tab) =>
      AGENTS.flatMap((who) => URLS.map((at) => [`${who} ${tab.key} ${at}`, this.rank(who, tab, at)]));
    return new Map(this.tabs.flatMap(each));
  }

  /** The most that each agent can do on each site, in any tab or by opening one. */
  reach() {
    // Share Everything also covers a tab that is not open yet.
    const tabs = [...this.tabs, { id: this.nextId }];
    const best = (who, at) => Math.max(this.entryRank(who, at), ...tabs.map((tab) => this.rank(who, tab, at)));
    return new Map(AGENTS.flatMap((who) => URLS.slice(0, -1).map((at) => [`${who} ${at}`, best(who, at)])));
  }
}

function assertNoneRose(before, after) {
  for (const [key, rank] of after)
    assert.ok(rank <= (before.get(key) ?? 0), `${key} rose from ${before.get(key)} to ${rank}`);
}

test('no host message, and no passing of time, creates or raises a grant', () => {
  let grantsSeen = 0;
  const property = fc.property(anyHistory, fc.oneof(...hostMessages, revokeAll, stop, passing), (events, message) => {
    const world = new World().play(events);
    const before = world.grants();
    grantsSeen += [...before.values()].filter(Boolean).length;
    assertNoneRose(before, world.apply(message).grants());
  });
  fc.assert(property, RUNS);
  assert.ok(grantsSeen > RUNS.numRuns, 'the histories hold grants that could rise');
});

test('under the lock, nothing that an agent does reaches a new site or a higher level', () => {
  const property = fc.property(anyHistory, history(...agentActs, ...browserEvents), (events, acts) => {
    const world = new World().play([...events, { type: 'settings', settings: { lock: true } }]);
    const before = world.reach();
    assertNoneRose(before, world.play(acts).reach());
  });
  fc.assert(property, RUNS);
});

const anythingButAGrant = history(settings, preset, ...hostMessages, ...agentActs, ...browserEvents);

test('an unshared tab stays hidden through anything but a new grant', () => {
  const property = fc.property(anyHistory, slot, anythingButAGrant, (events, index, later) => {
    const world = new World().play(events);
    const tab = world.tabs[index % world.tabs.length];
    world.play([{ type: 'host_unshare', slot: index }, ...later]);
    if (!world.tabs.includes(tab)) return;
    for (const who of AGENTS) assert.equal(accessTo(world.consent, who, tab, world.now).state, 'hidden');
  });
  fc.assert(property, RUNS);
});

test('after Revoke all, nothing but a new grant shows or opens anything', () => {
  const property = fc.property(anyHistory, anythingButAGrant, (events, later) => {
    const world = new World().play([...events, { type: 'host_revoke_all' }, ...later]);
    assertNoneRose(new Map(), new Map([...world.grants(), ...world.reach()]));
  });
  fc.assert(property, RUNS);
});

test('an expired share is not revived by a change of settings, nor kept alive by opening tabs', () => {
  const property = fc.property(anyHistory, history(...agentActs), anythingButAGrant, (events, acts, later) => {
    const world = new World().play(events.filter(({ type }) => type !== 'remember_site'));
    world.play([
      { type: 'settings', settings: { expiryMinutes: 5 } },
      { type: 'wait', minutes: 4 },
      ...acts,
      { type: 'wait', minutes: 1 },
      ...later,
    ]);
    assertNoneRose(new Map(), world.grants());
  });
  fc.assert(property, RUNS);
});

test('the site filter and Read-only override every share', () => {
  const property = fc.property(anyHistory, (events) => {
    const filter = { mode: 'block', block: ['b.test'], allow: [], categories: {} };
    const world = new World().play([...events, { type: 'settings', settings: { filter, readOnly: true } }]);
    for (const [key, rank] of [...world.grants(), ...world.reach()])
      assert.ok(rank <= (key.includes('b.test') ? 0 : 1), key);
  });
  fc.assert(property, RUNS);
});

const only = (map, isWanted) => new Map([...map].filter(([key]) => isWanted(key.split(' ')[0])));

test('nothing given to clients reaches a chat or a run', () => {
  const events = history(...clientGrants, settings, preset, ...agentActs, ...browserEvents);
  const property = fc.property(events, (all) => {
    const world = new World().play(all);
    assertNoneRose(
      new Map(),
      only([...world.grants(), ...world.reach()], (who) => !CLIENTS.includes(who)),
    );
  });
  fc.assert(property, RUNS);
});

test('what a chat or a run is given, or loses, changes nothing for any other agent', () => {
  const property = fc.property(anyHistory, fc.oneof(...chatChanges, startRun), (events, change) => {
    const world = new World().play(events);
    const others = () => only([...world.grants(), ...world.reach()], (who) => who !== change.agent);
    const before = others();
    world.apply(change);
    assert.deepEqual(others(), before);
  });
  fc.assert(property, RUNS);
});

test('a message gives the chat its tab, whoever else has it, and sharing the tab with clients does not end that', () => {
  const property = fc.property(anyHistory, message, options, (events, sent, chosen) => {
    const open = { type: 'settings', settings: { filter: INITIAL_CONSENT.settings.filter } };
    const world = new World().play([...events, open, { type: 'confine', agent: sent.agent }, sent]);
    const tab = world.tabs[sent.slot % world.tabs.length];
    assert.ok(world.rank(sent.agent, tab, tab.url) > 0);
    world.play([
      { type: 'share_tab', slot: sent.slot, options: chosen },
      { type: 'update_share', slot: sent.slot, options: { agents: ['ann'] } },
    ]);
    assert.ok(world.rank(sent.agent, tab, tab.url) > 0);
  });
  fc.assert(property, RUNS);
});

test('a further message keeps the level to which the user lowered the chat', () => {
  const sent = { type: 'share_with_chat', agent: CHATS[0], slot: 0 };
  const lowered = { type: 'update_share', slot: 0, holder: CHATS[0], options: { level: 'read' } };
  const world = new World().play([sent, lowered, sent, { type: 'navigate', slot: 0, url: URLS[1] }, sent]);
  assert.deepEqual(
    [URLS[0], URLS[1]].map((at) => world.rank(CHATS[0], world.tabs[0], at)),
    [1, 1],
  );
});

test('a chat that must stay in its tab sees no other and opens none, also once that tab is closed', () => {
  const later = history(...clientGrants, message, settings, preset, ...hostMessages, ...agentActs, ...browserEvents);
  const property = fc.property(anyHistory, chat, slot, later, (events, who, index, rest) => {
    const world = new World().play([...events, { type: 'confine', agent: who, slot: index }]);
    const home = world.tabs[index % world.tabs.length];
    world.play(rest);
    for (const tab of world.tabs.filter((each) => each !== home))
      assert.equal(accessTo(world.consent, who, tab, world.now).state, 'hidden');
    for (const at of URLS) assert.equal(world.entryRank(who, at), 0);
  });
  fc.assert(property, RUNS);
});

test('a run never passes its sites and level, with the lock off or under Full access, and sees no tab of the user', () => {
  const asRun = { agent: fc.constant(RUN), url, slot };
  const acts = ['open', 'enter', 'popup'].map((type) => event(type, asRun));
  const later = history(...clientGrants, settings, preset, ...hostMessages, ...acts, ...acts, ...browserEvents);
  let grantsSeen = 0;
  const property = fc.property(startRun, later, (start, events) => {
    const world = new World().play([start, { type: 'open', agent: RUN, url: URLS[0] }, ...events]);
    for (const [key, rank] of only([...world.grants(), ...world.reach()], (who) => who === RUN)) {
      const isAllowed = /a\.test|about:blank/.test(key) && !USER_TABS.includes(Number(key.split(' ')[1]));
      assert.ok(rank <= (isAllowed ? LEVELS.indexOf(start.level) + 1 : 0), key);
      grantsSeen += Math.sign(rank);
    }
  });
  fc.assert(property, RUNS);
  assert.ok(grantsSeen > RUNS.numRuns, 'the runs hold grants');
});
