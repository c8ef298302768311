import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sightingOf } from './pairing.ts';

const at = (startedAt, requestBody?: string) => ({ url: 'http://a.test/api', method: 'POST', startedAt, requestBody });

test('like requests are paired in order, and one from before DevTools attached is paired with none', () => {
  const logged = [at(500), at(1002), at(1003)];
  const seen = [at(1000), at(1001)];
  assert.deepEqual(
    logged.map((request) => seen.indexOf(sightingOf(request, logged, seen))),
    [-1, 0, 1],
  );
});

test('a request body tells apart requests that overtook each other', () => {
  const logged = [at(1002, 'second'), at(1003, 'first')];
  const seen = [at(1000, 'first'), at(1001, 'second')];
  for (const request of logged) assert.equal(sightingOf(request, logged, seen)?.requestBody, request.requestBody);
});
