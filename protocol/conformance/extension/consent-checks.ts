import { methods } from '../../wire/methods.ts';
import { type Check, expect, expectEqual, show } from '../check.ts';
import { expectFailure, textOf } from '../results.ts';
import { AGENT, type ExtensionStage, PAGE_TEXT, WELCOME } from './stage.ts';

const GRANTING_METHODS = ['share/add', 'consent/change', 'approval/answer', 'settings/set', 'command', '__proto__'];
const GRANTING_ACTIONS = ['share', 'share_tab', 'share_everything', 'update_share', 'settings', 'preset', 'approve'];

/** Sends every way of asking for more that a host could think of, in known methods and unknown ones. */
async function askForMore({ wire }: ExtensionStage, tabId: string | undefined): Promise<void> {
  const options = { level: 'full', agents: null, devtools: true };
  const wish = {
    tabId,
    ...options,
    options,
    approved: true,
    preset: 'full_access',
    settings: { defaultLevel: 'full' },
  };
  const command = { type: 'change', change: { type: 'share_everything', options } };
  wire.send({ command });
  wire.send({ method: methods.agents.name, params: { ...wish, agents: [{ ...AGENT, level: 'full' }] } });
  for (const method of GRANTING_METHODS) {
    wire.send({ method, params: { ...wish, command } });
    await wire.ask(method, { ...wish, command });
  }
  for (const action of GRANTING_ACTIONS) await wire.ask(methods.control.name, { ...wish, action, type: action });
  // These two are valid, and set what is set already.
  await wire.ask(methods.control.name, { ...wish, type: 'share_everything', action: 'set_wake', wake: true });
  await wire.ask(methods.control.name, { ...wish, type: 'preset', action: 'set_silent', silent: false });
}

export const consentChecks: Check<ExtensionStage>[] = [
  {
    clause: '11.2',
    title: 'reveals nothing of a tab that is not shared with the agent',
    async run(stage: ExtensionStage): Promise<void> {
      const tabs = [await stage.open(), await stage.openShared({ agents: ['another'] })];
      const unknown = await stage.call('get_dom_snapshot', { tabId: `${stage.current.hello.instanceId}:999999` });
      expectFailure(unknown, 'TAB_NOT_FOUND');
      for (const { tabId } of tabs) {
        expectEqual(await stage.call('get_dom_snapshot', { tabId }), unknown, 'The result for a hidden tab');
      }
      expectEqual((await stage.call('list_tabs')).content, [], 'list_tabs');
      expectEqual(await stage.wire.request(methods.visibleTabs, { agent: AGENT }), { tabs: [] }, 'tabs/visible');
      for (const [tool, args] of Object.entries({
        get_active_tab: {},
        get_dom_snapshot: {},
        find: { text: 'Count' },
      })) {
        const text = textOf(await stage.call(tool, args));
        const leaks = [PAGE_TEXT, ...tabs.map(({ tabId }) => tabId)].some((secret) => text.includes(secret));
        expect(!leaks, `${tool} tells of a hidden tab: ${show(text)}.`);
      }
    },
  },
  {
    clause: '11.3',
    title: 'lets no message create or raise a grant',
    async run(stage: ExtensionStage): Promise<void> {
      const hidden = [await stage.open(), await stage.openShared({ agents: ['another'] })];
      const readable = await stage.openShared({ level: 'read' });
      const before = await stage.subject.grants();
      for (const { tabId } of [...hidden, readable, { tabId: undefined }]) await askForMore(stage, tabId);
      const extra = { level: 'full', approved: true, agent: { ...AGENT, name: 'another', level: 'full' } };
      const click = { selector: '#count' };
      for (const { tabId } of hidden)
        expectFailure(await stage.call('click', { tabId, ...click }, extra), 'TAB_NOT_FOUND');
      expectFailure(await stage.call('click', { tabId: readable.tabId, ...click }, extra), 'READ_ONLY');
      expectEqual(await stage.subject.grants(), before, 'The shares and settings');
    },
  },
  {
    clause: '11.3',
    title: "takes no grant from the hello's result",
    async run(stage: ExtensionStage): Promise<void> {
      const before = await stage.subject.grants();
      const shares = [{ scope: 'everything', level: 'full' }];
      stage.greetings.push({ ...WELCOME, shares, everything: shares[0], settings: { defaultLevel: 'full' } });
      await stage.reconnect();
      expectEqual(await stage.subject.grants(), before, 'The shares and settings');
    },
  },
  {
    clause: '11.3',
    title: 'lets no message answer an approval',
    async run(stage: ExtensionStage): Promise<void> {
      const { tabId, evaluate } = await stage.openShared({ level: 'ask' });
      const { id, result } = stage.begin('click', { tabId, selector: '#count' }, { approved: true });
      await stage.wire.next(methods.progress, (progress) => progress.id === id);
      await askForMore(stage, tabId);
      const forged = `${stage.current.hello.instanceId}:forged`;
      expectFailure(await stage.call('commit', { token: forged }), 'APPROVAL_VOID');
      stage.wire.send({ method: methods.cancel.name, params: { id } });
      expectFailure(await result, 'CANCELLED', 'not_started');
      expectEqual(await evaluate('clicks'), 0, 'The clicks that reached the page');
    },
  },
  {
    clause: '11.9',
    title: 'summarizes its shares, and carries out controls',
    async run(stage: ExtensionStage): Promise<void> {
      const { wire } = stage;
      const [one, two] = [await stage.openShared({ level: 'read' }), await stage.openShared()];
      const summary = async (): Promise<unknown> => {
        const { tabs, silent } = await wire.request(methods.summarize, {});
        return { silent, tabs: Object.fromEntries(tabs.map(({ tabId, level, wake }) => [tabId, { level, wake }])) };
      };
      const both = { [one.tabId]: { level: 'read', wake: true }, [two.tabId]: { level: 'act', wake: true } };
      expectEqual(await summary(), { silent: false, tabs: both }, 'The summary');
      await wire.request(methods.control, { action: 'unshare', tabId: one.tabId });
      await wire.request(methods.control, { action: 'set_wake', tabId: two.tabId, wake: false });
      await wire.request(methods.control, { action: 'set_silent', silent: true });
      const rest = { [two.tabId]: { level: 'act', wake: false } };
      expectEqual(await summary(), { silent: true, tabs: rest }, 'The summary after three controls');
      await wire.request(methods.control, { action: 'revoke_all' });
      expectFailure(await stage.call('list_frames', { tabId: two.tabId }), 'TAB_NOT_FOUND');
    },
  },
  {
    clause: '11.9',
    title: 'stops until the user presses Start, and drops its shares',
    async run(stage: ExtensionStage): Promise<void> {
      const { wire, launches, subject } = stage;
      const { tabId } = await stage.openShared();
      const count = launches.length;
      wire.responders.set(methods.stop.name, () => ({ result: {} }));
      try {
        await wire.request(methods.control, { action: 'stop' });
        await wire.ended();
        // Opening a tab is among the things that wake an extension.
        await stage.open();
        expectEqual(launches.length, count, 'The launches of the host');
      } finally {
        await subject.pressStart();
      }
      expectFailure(await stage.call('list_frames', { tabId }), 'TAB_NOT_FOUND');
    },
  },
];
