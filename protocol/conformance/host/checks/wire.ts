import { setTimeout as sleep } from 'node:timers/promises';
import { CHUNK_METHOD } from '../../../wire/chunks.ts';
import { WireCode } from '../../../wire/errors.ts';
import { encodeFrame } from '../../../wire/frames.ts';
import { MAX_FRAME_TO_HOST } from '../../../wire/limits.ts';
import { methods } from '../../../wire/methods.ts';
import { type Check, expect, expectEqual } from '../../check.ts';
import { expectSuccess, textOf, textResult } from '../../results.ts';
import { expectError } from '../../wire.ts';
import type { Stage } from '../stage.ts';

/** Characters of one to four bytes, and ones that JSON escapes. */
const AWKWARD = 'aé漢😀"\\\n';
const CALLS_AT_ONCE = 32;

function endsConnection(title: string, bytes: () => Buffer): Check<Stage> {
  return {
    clause: '2.6',
    title: `ends the connection on ${title}`,
    async run(stage: Stage): Promise<void> {
      const { wire } = await stage.join();
      await wire.write(bytes());
      await wire.ended();
    },
  };
}

export const wireChecks: Check<Stage>[] = [
  {
    clause: '2.1',
    title: 'writes only frames, and counts their length in bytes',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      await (await stage.agent()).call('type', { tabId: 'aa:1', ref: 'e1', text: AWKWARD });
      expectEqual(browser.calls[0]?.arguments.text, AWKWARD, 'The text');
    },
  },
  {
    clause: '2.2',
    title: 'reads frames however the stream is cut',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      browser.holdCalls();
      const result = (await stage.agent()).call('list_tabs');
      const { id } = await browser.nextCall();
      const messages = [{ method: 'future/a' }, { method: 'future/b' }, { id, result: textResult('😀😀😀😀') }];
      const bytes = Buffer.concat(messages.map((each) => encodeFrame(JSON.stringify({ jsonrpc: '2.0', ...each }))));
      // The cuts fall inside a length, and inside a character. The pauses keep the pieces apart in the pipe.
      const cuts = [0, 2, bytes.indexOf('😀') + 2, bytes.length];
      for (const [index, start] of cuts.slice(0, -1).entries()) {
        await browser.wire.write(bytes.subarray(start, cuts[index + 1]));
        await sleep(50);
      }
      expectEqual(textOf(await result), '😀😀😀😀', 'The text');
    },
  },
  {
    clause: '2.3',
    title: 'sends a call of 2 MB in chunks',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      const text = AWKWARD.repeat(125_000);
      expectSuccess(await (await stage.agent()).call('execute_script', { code: '1', args: { text } }), 'The call');
      expectEqual(browser.calls[0]?.arguments.args, { text }, 'The joined argument');
    },
  },
  {
    clause: '2.4',
    title: 'accepts a frame of 64 MiB',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      await browser.wire.write(encodeFrame('{"jsonrpc":"2.0","method":"future/news"}'.padEnd(MAX_FRAME_TO_HOST)));
      expect(await browser.wire.ask('future/ask', {}), 'The host stopped answering.');
    },
  },
  {
    clause: '2.5',
    title: 'joins chunks',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      const agent = await stage.agent();
      browser.holdCalls();
      for (const text of [AWKWARD.repeat(20), 'A second message counts from 0 again.']) {
        const result = agent.call('list_tabs');
        browser.wire.sendInChunks({ id: (await browser.nextCall()).id, result: textResult(text) }, 7);
        expectEqual(textOf(await result), text, 'The joined text');
      }
    },
  },
  endsConnection('a frame that is not JSON', () => encodeFrame('{not json')),
  endsConnection('a length past the limit', () => Buffer.from([1, 0, 0, 4])),
  endsConnection('a chunk out of order', () =>
    encodeFrame(JSON.stringify({ jsonrpc: '2.0', method: CHUNK_METHOD, params: { index: 1, last: false, data: '{' } })),
  ),
  {
    clause: '3.1',
    title: 'sends valid messages, each request with an id of its own',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      // The wire checks each message as it arrives. Each client starts its own MCP ids at the same number.
      for (const name of ['one', 'two']) await (await stage.agent('2026', name)).call('list_tabs');
      expectEqual(browser.calls.length, 2, 'The number of calls');
    },
  },
  {
    clause: '3.2',
    title: 'ignores unknown fields, notifications and responses',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join('aa', { future: { field: 1 }, capabilities: ['future'] });
      browser.wire.send({ method: 'future/news', params: {} });
      browser.wire.send({ id: 987_654, result: {} });
      browser.wire.send({ method: methods.audit.name, params: { time: 1, kind: 'call', action: 'click', future: 1 } });
      browser.wire.responders.set(methods.call.name, () => ({ future: 1, result: { ...textResult('Hi'), future: 1 } }));
      expectEqual(textOf(await (await stage.agent()).call('list_tabs')), 'Hi', 'The text');
    },
  },
  {
    clause: '3.3',
    title: 'answers an unknown request with -32601',
    async run(stage: Stage): Promise<void> {
      const { wire } = await stage.join();
      expectError(await wire.ask('future/ask', {}), WireCode.methodNotFound, 'An unknown request');
      expectSuccess(await (await stage.agent()).call('list_tabs'), 'The next call');
    },
  },
  {
    clause: '3.4',
    title: `keeps ${CALLS_AT_ONCE} calls open, and matches answers in any order`,
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      const agent = await stage.agent();
      browser.holdCalls();
      const tabs = Array.from({ length: CALLS_AT_ONCE }, (_, n) => `aa:${n}`);
      const results = tabs.map((tabId) => agent.call('list_frames', { tabId }));
      const calls = await Promise.all(tabs.map(() => browser.nextCall()));
      for (const { id, params } of calls.reverse()) {
        browser.wire.send({ id, result: textResult(String(params.arguments.tabId)) });
      }
      expectEqual((await Promise.all(results)).map(textOf), tabs, 'The results');
    },
  },
];
