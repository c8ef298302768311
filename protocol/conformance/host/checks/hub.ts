import { WireCode } from '../../../wire/errors.ts';
import { methods } from '../../../wire/methods.ts';
import { type Check, expect, expectEqual, expectIncludes, show } from '../../check.ts';
import { expectFailure, expectSuccess, textOf, textResult } from '../../results.ts';
import { expectError } from '../../wire.ts';
import type { Agent } from '../agent.ts';
import type { Browser } from '../browser.ts';
import type { Stage } from '../stage.ts';
import { CLICK } from './calls.ts';

/** Clauses 7.7, 8.1 and 8.2 let a hub wait this long for a browser. */
export const HUB_WAIT_MS = 7000;
const OPEN = { url: 'https://page.test/' };

export interface Pair {
  stage: Stage;
  aa: Browser;
  bb: Browser;
  agent: Agent;
}

export function withTwo(clause: string, title: string, run: (pair: Pair) => Promise<void>): Check<Stage> {
  return {
    clause,
    title,
    run: async (stage) =>
      run({ stage, aa: await stage.join('aa'), bb: await stage.join('bb'), agent: await stage.agent() }),
  };
}

function expectNoCalls(...browsers: Browser[]): void {
  for (const { id, calls } of browsers) expectEqual(calls, [], `The calls that reached ${id}`);
}

export const hubChecks: Check<Stage>[] = [
  {
    clause: '7.1',
    title: 'gives launches that start together one endpoint and token',
    async run(stage: Stage): Promise<void> {
      const hellos = await Promise.all(['aa', 'bb', 'cc'].map((id) => stage.greet(stage.launch(id))));
      expectEqual(new Set(hellos.map(({ token }) => token)).size, 1, 'The number of tokens');
      const text = textOf(await (await stage.agent()).call('list_instances'));
      expectIncludes(text, ['from aa', 'from bb', 'from cc'], 'list_instances');
    },
  },
  withTwo('7.2', 'routes by tabId, instanceId, token and cursor', async ({ aa, bb, agent }) => {
    for (const { id } of [bb, aa]) {
      for (const [tool, args] of [
        ['click', { ...CLICK, tabId: `${id}:1` }],
        ['open_tab', { ...OPEN, instanceId: id }],
        ['list_tabs', { instanceId: id }],
        ['commit', { token: `${id}:abc` }],
        ['find', { text: 'Save', cursor: `${id}:abc` }],
      ] as const) {
        expectEqual(textOf(await agent.call(tool, args)), `Answer from ${id}`, `${tool} with ${show(args)}`);
      }
    }
    expectEqual([aa.calls.length, bb.calls.length], [5, 5], 'The number of calls to each browser');
    bb.answerCalls(textResult('Opened', 'bb:3'));
    await agent.call('open_tab', { ...OPEN, instanceId: 'bb' });
    expectEqual(textOf(await agent.call('list_frames')), 'Opened', 'A call on the last-used tab');
  }),
  {
    clause: '7.3',
    title: 'never falls back to another browser',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join('aa');
      const agent = await stage.agent();
      // The connected id is a prefix of this one.
      expectFailure(await agent.call('click', { ...CLICK, tabId: 'aab:1' }), 'TAB_NOT_FOUND', 'not_started');
      expectFailure(await agent.call('open_tab', { ...OPEN, instanceId: 'bb' }), 'NO_BROWSER', 'not_started');
      expectFailure(await agent.call('commit', { token: 'bb:abc' }), 'APPROVAL_VOID', 'not_started');
      expectNoCalls(browser);
    },
  },
  withTwo('7.4', 'joins the contents for the route all', async ({ aa, bb, agent }) => {
    const list = async (): Promise<string> => expectSuccess(await agent.call('list_tabs'), 'list_tabs');
    expectIncludes(await list(), ['from aa', 'from bb'], 'list_tabs');
    aa.answerCalls({ ...textResult('INTERNAL: Broken.\nNext: Try again.'), isError: true });
    expectIncludes(await list(), ['Broken', 'from bb'], 'list_tabs with one failure');
    bb.answerCalls({ content: [] });
    expectFailure(await agent.call('list_tabs'), 'INTERNAL');
  }),
  withTwo('7.5', 'asks which browser is meant', async ({ aa, bb, agent }) => {
    const text = expectFailure(await agent.call('open_tab', OPEN), 'AMBIGUOUS_INSTANCE', 'not_started');
    expectIncludes(text, [aa.id, aa.label, bb.id, bb.label], 'The error');
    expectNoCalls(aa, bb);
  }),
  withTwo('7.6', 'uses the only visible tab, and never guesses', async ({ aa, bb, agent }) => {
    expectFailure(await agent.call('click', { ref: 'e1' }), 'TAB_NOT_FOUND', 'not_started');
    [aa.visible, bb.visible] = [['aa:1'], ['bb:2']];
    const text = expectFailure(await agent.call('click', { ref: 'e1' }), 'AMBIGUOUS_TAB', 'not_started');
    expectIncludes(text, ['Line of aa:1', 'Line of bb:2'], 'The error');
    expectNoCalls(aa, bb);
    aa.visible = [];
    await agent.call('click', { ref: 'e1' });
    expectEqual(bb.calls[0]?.arguments, { ref: 'e1', tabId: 'bb:2' }, 'The arguments');
  }),
  withTwo('7.7', 'names a browser that does not answer, and serves the other', async ({ stage, aa, bb, agent }) => {
    const options = { patienceMs: HUB_WAIT_MS + stage.options.patienceMs };
    aa.hang();
    bb.visible = ['bb:2'];
    const [listing, guessing] = [agent.call('list_tabs', {}, options), agent.call('click', { ref: 'e1' }, options)];
    await aa.nextCall();
    expectSuccess(await agent.call('list_frames', { tabId: 'bb:2' }), 'A call to the other browser');
    expectIncludes(textOf(await listing), [aa.label, 'from bb'], 'list_tabs');
    expectIncludes(expectFailure(await guessing, 'AMBIGUOUS_TAB'), [aa.label], 'The error');
  }),
  {
    clause: '7.8',
    title: 'keeps ids and labels unique',
    async run(stage: Stage): Promise<void> {
      const { label } = await stage.join('aa');
      expectError(await stage.launch('aa').tryHello(), WireCode.instanceTaken, 'A hello with a taken id');
      const { wire } = await stage.join('bb', { label });
      expect(stage.hello.label && stage.hello.label !== label, 'The hello kept a label that is taken.');
      expect((await wire.request(methods.label, { label })).label !== label, 'session/label kept one that is taken.');
      expectEqual((await wire.request(methods.label, { label: 'Work' })).label, 'Work', 'A free label');
    },
  },
  {
    clause: '7.9',
    title: 'lets a profile join by itself only while another is started',
    async run(stage: Stage): Promise<void> {
      for (const browser of [await stage.join('aa'), await stage.join('bb', { autoJoin: true })]) {
        await browser.wire.request(methods.stop, {});
        await browser.quit();
      }
      const answer = await stage.launch('cc').tryHello({ autoJoin: true });
      expectError(answer, WireCode.notStarted, 'autoJoin after every browser stopped');
    },
  },
  withTwo('7.10', 'outlives its first connection', async ({ aa, bb, agent }) => {
    bb.holdCalls();
    const result = agent.call('list_frames', { tabId: 'bb:1' });
    const { id } = await bb.nextCall();
    await aa.quit();
    bb.wire.send({ id, result: textResult('Done') });
    expectEqual(textOf(await result), 'Done', 'The call that was open');
    bb.answerCalls(textResult('Again'));
    expectEqual(textOf(await agent.call('list_frames', { tabId: 'bb:1' })), 'Again', 'The next call');
  }),
  {
    clause: '7.11',
    title: 'serves with no browser connected',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      await browser.wire.request(methods.stop, {});
      await browser.quit();
      const agent = await stage.agent();
      expect((await agent.tools()).length > 0, 'No tool is listed.');
      expectFailure(await agent.call('list_tabs'), 'NO_BROWSER');
    },
  },
  withTwo('6.8', 'never sends a change again to a browser that is back', async ({ stage, aa, agent }) => {
    aa.holdCalls();
    const result = agent.call('click', CLICK);
    await aa.nextCall();
    await aa.quit();
    const back = await stage.join('aa');
    await result;
    await agent.call('list_frames', { tabId: 'aa:1' });
    const tools = back.calls.map(({ tool }) => tool);
    expectEqual(tools, ['list_frames'], 'The calls on the new connection');
  }),
];
