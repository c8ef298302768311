import { PROTOCOL_VERSION } from '../../constants.ts';
import { isToolName } from '../../tools.ts';
import { CHUNK_METHOD } from '../../wire/chunks.ts';
import { WireCode } from '../../wire/errors.ts';
import { methods } from '../../wire/methods.ts';
import { type Check, expect, expectEqual, expectIncludes } from '../check.ts';
import { expectFailure, expectSuccess } from '../results.ts';
import { expectError } from '../wire.ts';
import { type ExtensionStage, WELCOME } from './stage.ts';

export const linkChecks: Check<ExtensionStage>[] = [
  {
    clause: '2.5',
    title: 'joins chunks',
    async run({ wire }: ExtensionStage): Promise<void> {
      const id = wire.newId();
      wire.sendInChunks({ id, method: methods.ping.name, params: { future: 'é😀'.repeat(300_000) } }, 100_000);
      expectEqual(await wire.answerTo(id, 'a ping of 1.8 MB'), { result: {} }, 'The answer');
    },
  },
  {
    clause: '2.6',
    title: 'ends the connection on a chunk out of order',
    async run(stage: ExtensionStage): Promise<void> {
      const { wire } = stage;
      wire.send({ method: CHUNK_METHOD, params: { index: 1, last: false, data: '{' } });
      await wire.ended();
    },
  },
  {
    clause: '3.2',
    title: 'ignores unknown fields, notifications and responses',
    async run(stage: ExtensionStage): Promise<void> {
      stage.wire.send({ method: 'future/news', params: {} });
      stage.wire.send({ id: 987_654, result: {} });
      expectSuccess(await stage.call('list_instances', {}, { future: 1 }), 'list_instances');
    },
  },
  {
    clause: '3.3',
    title: 'answers an unknown request with -32601',
    async run({ wire }: ExtensionStage): Promise<void> {
      expectError(await wire.ask('future/ask', {}), WireCode.methodNotFound, 'An unknown request');
      await wire.request(methods.ping, {});
    },
  },
  {
    clause: '11.1',
    title: 'says hello first, with autoJoin until Start',
    async run({ launches, current: { hello, wire } }: ExtensionStage): Promise<void> {
      expectEqual(launches[0]?.hello.autoJoin, true, 'autoJoin in a new profile');
      expectEqual(wire.log[0]?.method, methods.hello.name, 'The first message');
      expectEqual(hello.protocolVersion, PROTOCOL_VERSION, 'protocolVersion');
      const undeclared = hello.tools.filter((tool) => !isToolName(tool));
      expectEqual(undeclared, [], 'The undeclared tools');
      await wire.request(methods.ping, {});
    },
  },
  {
    clause: '11.10',
    title: 'asks for no file where the host does not offer files',
    async run(stage: ExtensionStage): Promise<void> {
      const { tabId } = await stage.openShared({ level: 'full' });
      stage.wire.responders.set(methods.statFile.name, () => ({
        error: { code: WireCode.fileFailed, message: 'No.' },
      }));
      const steps = [{ action: 'upload', selector: '#file', values: ['/note.txt'] }];
      expectFailure(await stage.call('act', { tabId, steps }), 'FILE_FAILED');
      expectEqual(stage.wire.received(methods.statFile), [], 'The file/stat requests');
    },
  },
  {
    clause: '11.11',
    title: 'comes back with the same id and shares',
    async run(stage: ExtensionStage): Promise<void> {
      const { tabId } = await stage.openShared();
      const { instanceId } = stage.current.hello;
      await stage.reconnect();
      expectEqual(stage.current.hello.instanceId, instanceId, 'The instanceId');
      expectIncludes(expectSuccess(await stage.call('list_tabs'), 'list_tabs'), [tabId], 'list_tabs');
    },
  },
  {
    clause: '11.11',
    title: 'takes a new id after error 3',
    async run(stage: ExtensionStage): Promise<void> {
      const { instanceId } = stage.current.hello;
      stage.refusals.push({ error: { code: WireCode.instanceTaken, message: 'The id is taken.' } });
      await stage.reconnect();
      expect(stage.current.hello.instanceId !== instanceId, 'It came back with the id that was taken.');
    },
  },
  {
    clause: '11.12',
    title: 'leaves a host of another version',
    async run(stage: ExtensionStage): Promise<void> {
      stage.refusals.push({ result: { ...WELCOME, protocolVersion: PROTOCOL_VERSION + 1 } });
      await stage.reconnect();
      await stage.launches.findLast(({ accepted }) => !accepted)?.wire.ended();
    },
  },
];
