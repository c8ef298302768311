import type { CallResult } from '../../generated/types.ts';
import { methods } from '../../wire/methods.ts';
import { type Check, expect, expectEqual, show } from '../check.ts';
import { expectFailure, expectSuccess } from '../results.ts';
import { type ExtensionStage, PAGE_TEXT } from './stage.ts';
import type { SubjectTab } from './subject.ts';

const SHORT_DEADLINE_MS = 1000;
const WAIT_THEN_CLICK = [
  { action: 'wait', text: 'Go on', timeoutMs: 18_000 },
  { action: 'click', selector: '#count' },
];

/** Starts a call that would click once the page says "Go on", stops it in some way, and then lets the page say that. */
function stopsACall(
  clause: string,
  title: string,
  stop: (stage: ExtensionStage, call: { id: number; result: Promise<CallResult> }) => Promise<unknown>,
  deadlineMs?: number,
): Check<ExtensionStage> {
  return {
    clause,
    title,
    async run(stage: ExtensionStage): Promise<void> {
      const tab = await stage.openShared();
      const extra = deadlineMs === undefined ? {} : { deadline: Date.now() + deadlineMs };
      const call = stage.begin('act', { tabId: tab.tabId, steps: WAIT_THEN_CLICK }, extra);
      // By the time that a later call has reached the page, this one is under way.
      expectSuccess(await stage.call('get_dom_snapshot', { tabId: tab.tabId }), 'A read');
      await stop(stage, call);
      await tab.evaluate("document.body.append('Go on')");
      await expectNoClick(stage, tab);
    },
  };
}

/** A tab has one writer at a time, so a call that is still running ends before this one does. */
async function expectNoClick(stage: ExtensionStage, { tabId, evaluate }: SubjectTab): Promise<void> {
  expectSuccess(await stage.call('click', { tabId, selector: '#other' }), 'A later click');
  expectEqual(await evaluate('clicks'), 0, 'The clicks that reached the page');
}

export const callChecks: Check<ExtensionStage>[] = [
  {
    clause: '11.4',
    title: 'validates each call itself',
    async run(stage: ExtensionStage): Promise<void> {
      const { tabId } = await stage.openShared();
      for (const tool of ['share_everything', 'constructor']) expectFailure(await stage.call(tool), 'UNKNOWN_TOOL');
      for (const args of [{ selector: 5 }, { selector: '#count', approved: true }]) {
        expectFailure(await stage.call('click', { tabId, ...args }), 'INVALID_ARGUMENT', 'not_started');
      }
    },
  },
  {
    clause: '11.5',
    title: 'runs a call, and names the tab that it used',
    async run(stage: ExtensionStage): Promise<void> {
      const { tabId, evaluate } = await stage.openShared();
      const result = await stage.call('click', { selector: '#count' });
      expectSuccess(result, 'click');
      expectEqual(await evaluate('clicks'), 1, 'The clicks that reached the page');
      expectEqual(result.tabId, tabId, 'The tabId');
      expectEqual(tabId.split(':')[0], stage.current.hello.instanceId, 'The prefix of the handle');
    },
  },
  {
    clause: '11.6',
    title: 'does not start a call whose deadline has passed',
    async run(stage: ExtensionStage): Promise<void> {
      const tab = await stage.openShared();
      const result = await stage.call('click', { tabId: tab.tabId, selector: '#count' }, { deadline: Date.now() - 1 });
      expectFailure(result, 'TIMEOUT', 'not_started');
      await expectNoClick(stage, tab);
    },
  },
  stopsACall(
    '11.6',
    'stops a call at its deadline',
    async (_, { result }) => expectFailure(await result, 'TIMEOUT'),
    SHORT_DEADLINE_MS,
  ),
  stopsACall('11.7', 'stops a cancelled call, and answers it', async ({ wire }, { id, result }) => {
    wire.send({ method: methods.cancel.name, params: { id } });
    expectFailure(await result, 'CANCELLED');
  }),
  stopsACall('11.7', 'stops a call when the connection ends', (stage) => stage.reconnect()),
  {
    clause: '11.8',
    title: 'reports events without page content',
    async run(stage: ExtensionStage): Promise<void> {
      const { tabId, url } = await stage.openShared();
      expectSuccess(await stage.call('type', { tabId, selector: '#note', text: 'Quince jelly' }), 'type');
      await stage.wire.request(methods.control, { action: 'unshare', tabId });
      for (const kind of ['grant', 'call', 'revocation']) {
        await stage.wire.next(methods.audit, (event) => event.kind === kind && event.tabId === tabId);
      }
      const log = JSON.stringify(stage.wire.received(methods.audit));
      for (const secret of [PAGE_TEXT, 'Quince', new URL(url).pathname]) {
        expect(!log.includes(secret), `An event holds ${show(secret)}.`);
      }
    },
  },
];
