import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isAtLimit, Timeline } from './timeline.ts';

const kept = (timeline, pictures) => [...pictures].filter((picture) => timeline.takes(picture)).join('');

test('a still page and a blinking caret add no pictures', () => {
  assert.equal(kept(new Timeline(0), 'aaabbc'), 'abc');
  assert.equal(kept(new Timeline(0), 'ababababababcd'), 'ababcd');
});

test('steps that switch something on and off are not taken for blinking', () => {
  const timeline = new Timeline(0);
  const pictures = [...'abababab'].map((picture) => {
    timeline.stepped();
    return kept(timeline, picture);
  });
  assert.equal(pictures.join(''), 'abababab');
});

test('short waits keep their length, and long ones are cut to a second', () => {
  const timeline = new Timeline(0);
  assert.deepEqual(
    [200, 60_000, 60_100].map((now) => timeline.advance(now)),
    [200, 1000, 100],
  );
});

test('each of the three limits ends a recording by itself', () => {
  const limits = [100 * 2 ** 20, 600, 3_600_000];
  assert.equal(isAtLimit(...limits.map((limit) => limit - 1)), false);
  for (const reached of limits) assert.ok(isAtLimit(...limits.map((limit) => (limit === reached ? limit : 0))));
});
