import { CALL_DEADLINE_MS } from '../../../constants.ts';
import type { CallResult } from '../../../generated/types.ts';
import { WireCode } from '../../../wire/errors.ts';
import { methods } from '../../../wire/methods.ts';
import { type Check, expect, expectEqual, Skip, within } from '../../check.ts';
import { expectFailure, expectSuccess, textOf, textResult } from '../../results.ts';
import { ERAS, type Era } from '../agent.ts';
import type { Stage } from '../stage.ts';

export const CLICK = { tabId: 'aa:1', ref: 'e1' };
const FAULT = { error: { code: WireCode.internal, message: 'The worker failed.' } };
/** Clause 6.11. */
const GRACE_MS = { min: 1000, max: 5000 };

function inEachEra(clause: string, title: string, run: (stage: Stage, era: Era) => Promise<void>): Check<Stage>[] {
  return ERAS.map((era) => ({ clause, title: `${title} (${era} client)`, run: (stage) => run(stage, era) }));
}

export const callChecks: Check<Stage>[] = [
  {
    clause: '6.1',
    title: 'passes a call on unchanged, with a deadline',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      const args = { tabId: 'aa:1', steps: [{ action: 'type', ref: 'e1', text: ' x ' }], settle: false };
      const before = Date.now();
      await (await stage.agent()).call('act', args);
      const { tool, arguments: got, deadline } = (await browser.nextCall()).params;
      expectEqual({ tool, arguments: got }, { tool: 'act', arguments: args }, 'The call');
      const ahead = deadline - Date.now();
      expect(deadline > before && ahead <= CALL_DEADLINE_MS, `The deadline lies ${ahead} ms ahead.`);
    },
  },
  {
    clause: '6.2',
    title: 'names the agent by its token alone, across launches',
    async run(stage: Stage): Promise<void> {
      const stamps = [];
      for (const era of ERAS) {
        const browser = await stage.join();
        await (await stage.agent(era, `client of ${era}`)).call('list_tabs');
        const { id, name } = (await browser.nextCall()).params.agent;
        stamps.push({ id, name });
        await stage.stopHost(browser);
      }
      expectEqual(stamps[1], stamps[0], 'The agent of the same token');
    },
  },
  {
    clause: '6.3',
    title: 'tells conversations apart',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      const [one, two] = [await stage.agent('2025'), await stage.agent('2025')];
      for (const agent of [one, two, one]) await agent.call('list_tabs');
      const [first, second, third] = browser.calls.map(({ agent }) => agent.conversation);
      expect(first !== second, 'Two sessions are one conversation.');
      expectEqual(third, first, 'The conversation of the same session');
    },
  },
  {
    clause: '6.4',
    title: 'refuses an undeclared tool',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join('aa', { tools: ['share_everything', 'constructor'] });
      const agent = await stage.agent();
      for (const tool of ['share_everything', 'constructor']) expectFailure(await agent.call(tool), 'UNKNOWN_TOOL');
      expectEqual(browser.calls, [], 'The calls that reached the extension');
    },
  },
  ...inEachEra('6.5', 'passes results on unchanged', async (stage, era) => {
    const browser = await stage.join();
    const agent = await stage.agent(era);
    const content: CallResult['content'] = [
      { type: 'text', text: ' {"looks":"like JSON"}\n' },
      { type: 'image', data: 'AAEC'.repeat(500_000), mimeType: 'image/png' },
    ];
    for (const isError of [false, true]) {
      browser.answerCalls({ content, isError, tabId: 'aa:1' });
      const result = await agent.call('screenshot', { tabId: 'aa:1' });
      expectEqual({ content: result.content, isError: result.isError ?? false }, { content, isError }, 'The result');
      for (const field of ['tabId', 'structuredContent']) expect(!(field in result), `The result has ${field}.`);
    }
  }),
  {
    clause: '6.6',
    title: 'fills in the tab that the conversation last used',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      const [one, two] = [await stage.agent('2025'), await stage.agent('2025')];
      browser.answerCalls(textResult('Opened', 'aa:7'));
      await one.call('open_tab', { url: 'https://page.test/' });
      browser.answerCalls(textResult('Done'));
      await one.call('list_frames');
      await two.call('list_frames');
      await one.call('list_frames', { tabId: 'aa:2' });
      await one.call('find', { text: 'Save' });
      const [, same, other, named, all] = browser.calls.map((call) => call.arguments.tabId);
      expectEqual(same, 'aa:7', 'The tabId in the same conversation');
      expectEqual(other, undefined, 'The tabId in another conversation');
      expectEqual(named, 'aa:2', 'The tabId that the client gave');
      expectEqual(all, undefined, 'The tabId for the route all');
    },
  },
  {
    clause: '6.7',
    title: 'says so when no tab is shared',
    async run(stage: Stage): Promise<void> {
      (await stage.join()).answerCalls({ content: [] });
      expect(expectSuccess(await (await stage.agent()).call('list_tabs'), 'list_tabs'), 'The result has no text.');
    },
  },
  {
    clause: '6.8',
    title: 'never sends a failed change again',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      const agent = await stage.agent();
      const timedOut = { result: { ...textResult('TIMEOUT: No answer.\nNext: Read the page.'), isError: true } };
      for (const answer of [FAULT, timedOut]) {
        browser.wire.responders.set(methods.call.name, () => answer);
        await agent.call('click', CLICK);
      }
      expectEqual(browser.calls.length, 2, 'The number of calls sent for two clicks');
    },
  },
  {
    clause: '6.9',
    title: 'turns a wire error into a failure with an unknown outcome',
    async run(stage: Stage): Promise<void> {
      const { wire } = await stage.join();
      const agent = await stage.agent();
      for (const [answer, code] of [
        [FAULT, 'INTERNAL'],
        [{ result: { content: 'not a list' } }, 'INTERNAL'],
        [{ error: { code: WireCode.tooLarge, message: 'Too long.' } }, 'TOO_LARGE'],
      ] as const) {
        wire.responders.set(methods.call.name, () => answer);
        expectFailure(await agent.call('click', CLICK), code, 'unknown');
      }
    },
  },
  {
    clause: '6.10',
    title: 'reports an unknown outcome when the browser goes',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      browser.holdCalls();
      const result = (await stage.agent()).call('click', CLICK);
      await browser.nextCall();
      browser.wire.end();
      expectFailure(await result, 'BROWSER_LOST', 'unknown');
    },
  },
  {
    clause: '6.11',
    title: 'fails a call shortly after its deadline',
    async run(stage: Stage): Promise<void> {
      const { patienceMs, slow } = stage.options;
      const browser = await stage.join();
      browser.holdCalls();
      const pending = (await stage.agent()).call('click', CLICK, { patienceMs: 2 * CALL_DEADLINE_MS });
      const { deadline } = (await browser.nextCall()).params;
      const ahead = deadline - Date.now();
      if (ahead > patienceMs && !slow) throw new Skip('It takes a minute. Pass --slow to run it.');
      const result = await within(ahead + Math.max(GRACE_MS.max, patienceMs), 'TIMEOUT', pending);
      // Timers may fire a few milliseconds early.
      expect(Date.now() - deadline > GRACE_MS.min - 50, 'The host gave up before 1 s had passed since the deadline.');
      expectFailure(result, 'TIMEOUT', 'unknown');
    },
  },
  ...inEachEra('6.12', 'passes a cancellation on', async (stage, era) => {
    const browser = await stage.join();
    const [agent, bystander] = [await stage.agent(era), await stage.agent(era)];
    browser.holdCalls();
    const controller = new AbortController();
    void agent.call('click', CLICK, { signal: controller.signal });
    const { id } = await browser.nextCall();
    // This call has the same MCP id as the first.
    const untouched = bystander.call('click', CLICK);
    const other = await browser.nextCall();
    controller.abort();
    expectEqual((await browser.wire.next(methods.cancel)).params.id, id, 'The id in tool/cancel');
    browser.wire.send({ id, result: textResult('Too late') });
    browser.wire.send({ id: other.id, result: textResult('Done') });
    expectEqual(textOf(await untouched), 'Done', "Another client's result");
  }),
  ...inEachEra('6.13', 'passes progress on', async (stage, era) => {
    const browser = await stage.join();
    browser.holdCalls();
    let onprogress = (_: { progress: number; message?: string }): void => {};
    const result = (await stage.agent(era)).call('click', CLICK, { onprogress: (each) => onprogress(each) });
    const { id } = await browser.nextCall();
    let last = -Infinity;
    for (const message of ['Waiting for the user', 'Clicking']) {
      const arriving = new Promise<{ progress: number; message?: string }>((resolve) => (onprogress = resolve));
      browser.wire.send({ method: methods.progress.name, params: { id, message } });
      const got = await within(stage.options.patienceMs, 'notifications/progress', arriving);
      expectEqual(got.message, message, 'The message');
      expect(got.progress > last, 'The progress did not rise.');
      last = got.progress;
    }
    browser.wire.send({ id, result: textResult('Done') });
    expectEqual(textOf(await result), 'Done', 'The result after progress');
  }),
];
