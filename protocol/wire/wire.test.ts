import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { describe, test } from 'node:test';
import fc from 'fast-check';
import { ChunkJoiner } from './chunks.ts';
import { NoAnswer, WireCode, WireError } from './errors.ts';
import { encodeFrame, FrameReader } from './frames.ts';
import { Peer } from './peer.ts';
import { streamPeer } from './stream.ts';

const seeded = { seed: 20_270_102, numRuns: 500 };
const anything = () => true;
const echo = { name: 'echo', isParams: anything, isResult: anything };

/** Two peers whose frames pass through UTF-8 and a size check, as they do in Chrome. */
function pair(maxFrameBytes = 200) {
  const towards = (other) => ({
    maxFrameBytes,
    send(message) {
      const json = JSON.stringify(message);
      assert.ok(Buffer.byteLength(json) <= maxFrameBytes);
      if (message.method === 'wire/chunk') assert.ok(message.params.data.isWellFormed());
      other().receive(JSON.parse(Buffer.from(json).toString()));
    },
    close: () => other().close(),
  });
  const left = new Peer(towards(() => right));
  const right = new Peer(towards(() => left));
  right.handle(echo, (params) => params);
  return [left, right];
}

describe('frames', () => {
  test('messages survive any cutting of the stream', () => {
    const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
    const property = fc.property(fc.array(fc.json({ stringUnit: 'grapheme' })), cuts, (texts, sizes) => {
      const bytes = Buffer.concat(texts.map(encodeFrame));
      const reader = new FrameReader(1e6);
      const read = [];
      for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length]) {
        read.push(...reader.read(bytes.subarray(at, at + sizes[turn % sizes.length])));
      }
      assert.deepEqual(
        read,
        texts.map((text) => JSON.parse(text)),
      );
    });
    fc.assert(property, seeded);
  });

  test('an oversized frame is refused on its length alone', () => {
    assert.throws(() => [...new FrameReader(10).read(Buffer.from([11, 0, 0, 0]))], /past the limit/);
  });

  test('any bytes at all end in a closed peer, never in a throw or a hang', async () => {
    const frame = fc.oneof(fc.json(), fc.string()).map(encodeFrame);
    const property = fc.asyncProperty(fc.array(fc.oneof(frame, fc.uint8Array())), async (pieces) => {
      const input = new PassThrough();
      const peer = streamPeer(input, new PassThrough().resume(), 'host');
      const waiting = assert.rejects(peer.request(echo, {}), NoAnswer);
      for (const piece of pieces) input.write(piece);
      input.end();
      await waiting;
    });
    await fc.assert(property, seeded);
  });
});

describe('chunks', () => {
  test('any text arrives unchanged, in frames that fit', async () => {
    const unit = fc.constantFrom('a', '"', '\\', '\n', '\0', 'é', '語', '😀', '\ud800', '\udc00');
    const property = fc.asyncProperty(fc.string({ unit, maxLength: 300, size: 'max' }), async (text) => {
      assert.deepEqual(await pair()[0].request(echo, { text }), { text });
    });
    await fc.assert(property, seeded);
  });

  test('a gap, a bad shape or too much text is refused', () => {
    assert.throws(() => new ChunkJoiner().add({ index: 1, last: true, data: '{}' }), /out of order/);
    assert.throws(() => new ChunkJoiner().add({ index: 0, data: 5 }), /malformed/);
    const joiner = new ChunkJoiner(5);
    joiner.add({ index: 0, last: false, data: '123' });
    assert.throws(() => joiner.add({ index: 1, last: false, data: '456' }), /too long/);
  });

  test('after any run of chunks and messages, the peer works or has closed with a reason', async () => {
    const any = fc.jsonValue({ maxDepth: 2 });
    const params = fc.record({ index: fc.nat(1), last: fc.boolean(), data: fc.oneof(fc.json(), fc.string()) });
    const chunk = fc.record({ method: fc.constant('wire/chunk'), params: fc.oneof(params, any) });
    const method = fc.oneof(fc.constantFrom('echo', 'constructor'), any);
    const message = fc.record({ id: any, method, params: any, error: any }, { requiredKeys: [] });
    const property = fc.asyncProperty(fc.array(fc.oneof(chunk, message, any), { maxLength: 5 }), async (frames) => {
      const [left, right] = pair(1e6);
      for (const frame of frames) right.receive(frame);
      if (right.isOpen) assert.equal(await left.request(echo, 7), 7);
      else assert.equal(typeof (await right.closed), 'string');
    });
    await fc.assert(property, seeded);
  });
});

describe('peer', () => {
  test('errors keep their code and fix', async () => {
    const [left, right] = pair(1e6);
    right.handle(echo, () => Promise.reject(new WireError(4, 'Taken.', 'Free it.')));
    await assert.rejects(left.request(echo, {}), { code: 4, message: 'Taken.', fix: 'Free it.' });
    await assert.rejects(left.request({ ...echo, name: 'other' }, {}), { code: WireCode.methodNotFound });
  });

  test('params and results are validated', async () => {
    const [left, right] = pair(1e6);
    await assert.rejects(left.request({ ...echo, isResult: () => false }, {}), /result of echo is not valid/);
    right.handle({ ...echo, isParams: () => false }, () => assert.fail());
    await assert.rejects(left.request(echo, {}), { code: WireCode.invalidParams });
  });

  test('a wait ends on its timeout, and on closing', async () => {
    const [left, right] = pair();
    right.handle(echo, () => new Promise(() => {}));
    await assert.rejects(left.request(echo, {}, 1), NoAnswer);
    const waiting = left.request(echo, {});
    right.close();
    await assert.rejects(waiting, NoAnswer);
    await assert.rejects(left.request(echo, {}), NoAnswer);
  });
});
