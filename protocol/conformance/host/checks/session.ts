import { once } from 'node:events';
import { readdir, stat } from 'node:fs/promises';
import { createServer } from 'node:net';
import { PROTOCOL_VERSION } from '../../../constants.ts';
import { WireCode } from '../../../wire/errors.ts';
import { type Check, expect, expectEqual, expectIncludes, Skip, show } from '../../check.ts';
import { expectError } from '../../wire.ts';
import { isListening, listen } from '../ports.ts';
import type { Stage } from '../stage.ts';

/** 128 bits take this many printable characters at the least. */
const MIN_TOKEN_LENGTH = 20;

export const sessionChecks: Check<Stage>[] = [
  {
    clause: '1.2',
    title: 'keeps its state in TABDUCT_HOME, and shares none with another folder',
    async run(stage: Stage): Promise<void> {
      await stage.join();
      expect((await readdir(stage.home).catch(() => [])).length > 0, 'TABDUCT_HOME is empty or missing.');
      const other = await stage.neighbour();
      await other.join();
      expect(other.hello.token !== stage.hello.token, 'Two folders gave the same token.');
    },
  },
  {
    clause: '1.3',
    title: 'closes its state to other users',
    async run(stage: Stage): Promise<void> {
      if (process.platform === 'win32') throw new Skip('Windows has no file modes.');
      await stage.join();
      expectEqual(((await stat(stage.home)).mode & 0o777).toString(8), '700', 'The mode of TABDUCT_HOME');
    },
  },
  {
    clause: '1.4',
    title: 'exits when its stdin ends',
    async run(stage: Stage): Promise<void> {
      await (await stage.join()).quit();
    },
  },
  {
    clause: '1.5',
    title: 'leaves nothing running, or offers restart',
    async run(stage: Stage): Promise<void> {
      await stage.stopHost(await stage.join());
    },
  },
  {
    clause: '4.1',
    title: 'answers the hello with an endpoint that is listening',
    async run(stage: Stage): Promise<void> {
      await stage.join();
      expectEqual(stage.hello.protocolVersion, PROTOCOL_VERSION, 'protocolVersion');
      expect(await isListening(stage.port), 'Nothing listens at the endpoint.');
    },
  },
  {
    clause: '4.2',
    title: 'refuses another version, and names the side to update',
    async run(stage: Stage): Promise<void> {
      for (const [step, older, newer] of [
        [1, 'the host', 'the extension'],
        [-1, 'the extension', 'the host'],
      ] as const) {
        const browser = stage.launch();
        const protocolVersion = PROTOCOL_VERSION + step;
        // Another version's hello may have another shape.
        const answer = await browser.tryHello({ protocolVersion, instanceId: undefined });
        const fix =
          expectError(answer, WireCode.versionMismatch, `A hello of version ${protocolVersion}`).data?.fix ?? '';
        expectIncludes(fix.toLowerCase(), [older], 'data.fix');
        expect(!fix.toLowerCase().includes(newer), `data.fix names both sides: ${show(fix)}.`);
        await browser.quit();
      }
    },
  },
  {
    clause: '4.3',
    title: 'refuses autoJoin when Start was never pressed',
    async run(stage: Stage): Promise<void> {
      expectError(await stage.launch().tryHello({ autoJoin: true }), WireCode.notStarted, 'A hello with autoJoin');
    },
  },
  {
    clause: '4.4',
    title: 'reports a taken port, and sends its holder nothing',
    async run(stage: Stage): Promise<void> {
      let bytes = 0;
      const holder = createServer((socket) => {
        socket.on('error', () => {}).on('data', (piece) => (bytes += piece.length));
        socket.setTimeout(1000, () => socket.destroy());
      });
      await listen(holder, stage.port);
      const answer = await stage
        .launch()
        .tryHello()
        .finally(() => once(holder.close(), 'close'));
      expectEqual(bytes, 0, 'The bytes sent to the holder of the port');
      const { message } = expectError(answer, WireCode.unavailable, 'A hello with the port taken');
      expectIncludes(message, [String(stage.port)], 'The message');
    },
  },
  {
    clause: '4.5',
    title: 'keeps one long token across launches',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      const { token } = stage.hello;
      expect(token.length >= MIN_TOKEN_LENGTH, `A token of ${token.length} characters cannot hold 128 bits.`);
      await stage.stopHost(browser);
      await stage.join();
      expect(stage.hello.token === token, 'The token changed.');
    },
  },
];
