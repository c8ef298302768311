import { appendFile, mkdir, readFile, symlink, truncate, writeFile } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';
import { WireCode } from '../../../wire/errors.ts';
import { methods } from '../../../wire/methods.ts';
import { type Check, expect, expectEqual } from '../../check.ts';
import { expectFailure, textResult } from '../../results.ts';
import { expectError, type Wire } from '../../wire.ts';
import { becomesFree } from '../ports.ts';
import type { Stage } from '../stage.ts';
import { CLICK } from './calls.ts';
import { HUB_WAIT_MS, withTwo } from './hub.ts';

const BYTES = Buffer.from([0, 255, 128, 10, 13, 26, 1]);
const MAX_FILE_BYTES = 100 * 1024 * 1024;

interface Upload {
  stage: Stage;
  wire: Wire;
  callId: number;
  /** A file that holds BYTES. */
  path: string;
  result: Promise<unknown>;
}

function duringCall(clause: string, title: string, run: (upload: Upload) => Promise<void>): Check<Stage> {
  return {
    clause,
    title,
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      stage.needs('files');
      const path = join(stage.dir, 'files', 'café.txt');
      await mkdir(join(stage.dir, 'files'));
      await writeFile(path, BYTES);
      browser.holdCalls();
      const result = (await stage.agent()).call('act', { steps: [{ action: 'upload', ref: 'e1', values: [path] }] });
      await run({ stage, wire: browser.wire, callId: (await browser.nextCall()).id, path, result });
    },
  };
}

async function expectRefused(wire: Wire, callId: number, path: string, what: string): Promise<void> {
  for (const { name } of [methods.statFile, methods.readFile]) {
    expectError(await wire.ask(name, { callId, path, offset: 0, length: 1 }), WireCode.fileFailed, `${name} ${what}`);
  }
}

/** A junction needs no privilege on Windows, and is a plain link elsewhere. */
async function linkTo(stage: Stage, folder: string): Promise<string> {
  const link = join(stage.dir, 'link');
  await symlink(folder, link, 'junction');
  return link;
}

export const capabilityChecks: Check<Stage>[] = [
  duringCall('9.1', 'resolves and reads a file', async ({ stage, wire, callId, path }) => {
    const linked = join(await linkTo(stage, join(stage.dir, 'files')), 'café.txt');
    const stats = await wire.request(methods.statFile, { callId, path: linked });
    expectEqual([stats.path, stats.size], [path, BYTES.length], 'The path and size');
    for (const length of [3, 100]) {
      const { data } = await wire.request(methods.readFile, { callId, path, offset: 1, length });
      expectEqual(data, BYTES.subarray(1, 1 + length).toString('base64'), `${length} bytes from offset 1`);
    }
  }),
  duringCall('9.2', 'reads files only for an open call', async ({ wire, callId, path, result }) => {
    await expectRefused(wire, callId + 1000, path, 'for an unknown call');
    wire.send({ id: callId, result: textResult('Done') });
    await result;
    await expectRefused(wire, callId, path, 'for a call that has ended');
  }),
  duringCall('9.3', 'refuses folders, large files and its own state', async ({ stage, wire, callId, path }) => {
    await writeFile(join(stage.home, 'planted'), BYTES);
    // These lead to a file from where a host may run. On Windows, a path on another drive has no relative form.
    const relatives = [process.cwd(), stage.home]
      .map((from) => relative(from, path))
      .filter((each) => !isAbsolute(each));
    for (const each of relatives) await expectRefused(wire, callId, each, 'of a relative path');
    await truncate(path, MAX_FILE_BYTES + 1);
    await expectRefused(wire, callId, path, 'of a file past 100 MiB');
    await expectRefused(wire, callId, stage.dir, 'of a folder');
    await expectRefused(wire, callId, join(stage.home, 'planted'), 'in TABDUCT_HOME');
    await expectRefused(wire, callId, join(await linkTo(stage, stage.home), 'planted'), 'linked into TABDUCT_HOME');
  }),
  duringCall('9.4', 'refuses a file that has changed', async ({ wire, callId, path }) => {
    await wire.request(methods.statFile, { callId, path });
    await appendFile(path, 'more');
    const answer = await wire.ask(methods.readFile.name, { callId, path, offset: 0, length: 1 });
    expectError(answer, WireCode.fileFailed, 'Reading a changed file');
  }),
  duringCall('9.5', 'saves each file anew, and only in its own folder', async ({ wire }) => {
    const save = (data: string): Promise<{ path: string }> =>
      wire.request(methods.writeFile, { name: 'a.json', data: btoa(data), last: true });
    const saved = [await save('1'), await save('2')];
    expectEqual(await Promise.all(saved.map(({ path }) => readFile(path, 'utf8'))), ['1', '2'], 'The two files');
    for (const name of ['../a.json', '..\\a.json', 'a.sh']) {
      const { error } = await wire.ask(methods.writeFile.name, { name, data: '', last: true });
      expect(error !== undefined, `A file named ${name} was saved.`);
    }
  }),
  duringCall('9.6', 'appends only to a file that is being saved', async ({ wire, path: theirs }) => {
    const part = { name: 'a.pdf', data: BYTES.toString('base64'), last: false };
    const { path } = await wire.request(methods.writeFile, part);
    await wire.request(methods.writeFile, { ...part, path, last: true });
    expectEqual(await readFile(path, 'hex'), BYTES.toString('hex').repeat(2), 'The joined parts');
    for (const closed of [path, theirs]) {
      const answer = await wire.ask(methods.writeFile.name, { ...part, path: closed });
      expectError(answer, WireCode.fileFailed, `Appending to ${closed}`);
    }
  }),
  {
    clause: '10.1',
    title: 'ends calls and connections on host/restart, and starts afresh',
    async run(stage: Stage): Promise<void> {
      const browser = await stage.join();
      stage.needs('restart');
      browser.holdCalls();
      const result = (await stage.agent()).call('click', CLICK);
      await browser.nextCall();
      await browser.wire.request(methods.restart, {});
      expectFailure(await result, 'BROWSER_LOST', 'unknown');
      await browser.wire.ended();
      expect(await becomesFree(stage.port, stage.options.patienceMs), 'The port is still served.');
      await stage.join();
    },
  },
];

export const controlChecks: Check<Stage>[] = [
  withTwo('8.1', "lists the other browsers' shares", async ({ stage, aa, bb }) => {
    stage.needs('control');
    const cc = await stage.join('cc');
    cc.wire.responders.set(methods.summarize.name, () => ({ error: { code: WireCode.internal, message: 'No.' } }));
    const { browsers } = await aa.wire.request(methods.listBrowsers, {});
    const entries = browsers.map(({ instanceId, label, shares }) => [instanceId, label, shares]).sort();
    const expected = [
      [bb.id, bb.label, { tabs: [], silent: true }],
      [cc.id, cc.label, undefined],
    ];
    expectEqual(entries, expected, 'The other browsers');
  }),
  withTwo('8.2', 'passes a control on, and names who did not confirm', async ({ stage, aa, bb }) => {
    stage.needs('control');
    const cc = await stage.join('cc');
    cc.hang();
    const send = async (control: object, instanceId?: string): Promise<unknown> =>
      (await aa.wire.ask(methods.controlBrowsers.name, { control, instanceId }, HUB_WAIT_MS + stage.options.patienceMs))
        .result;
    const [unshare, revoke] = [{ action: 'unshare', tabId: 'bb:1' }, { action: 'revoke_all' }];
    expectEqual(await send(unshare, 'bb'), { unanswered: [] }, 'The result for one browser');
    expectEqual(await send(revoke, 'dd'), { unanswered: ['dd'] }, 'The result for an unknown browser');
    expectEqual(await send(revoke), { unanswered: [cc.label] }, 'The result for all browsers');
    const applied = [aa, bb, cc].map(({ wire }) => wire.received(methods.control));
    expectEqual(applied, [[], [unshare, revoke], [revoke]], 'What each browser was sent');
  }),
];
