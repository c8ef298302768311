import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Claims } from './claims.ts';

const url = 'http://a.test/report';
function setUp() {
  const pairs = [];
  return { pairs, claims: new Claims(({ tabId }, { id }) => pairs.push([tabId, id])) };
}

test('two tabs that download one address each get their own, whichever half comes first', () => {
  const { pairs, claims } = setUp();
  claims.claim({ tabId: 1, url, from: 100, until: 2100 }, 100);
  claims.started({ id: 11, url, at: 101 }, 102);
  claims.started({ id: 22, url, at: 151 }, 152);
  claims.claim({ tabId: 2, url, from: 150, until: 2150 }, 153);
  assert.deepEqual(pairs, [
    [1, 11],
    [2, 22],
  ]);
});

test('a claim takes no download that began before it, after it ran out, or after it was withdrawn', () => {
  const { pairs, claims } = setUp();
  claims.started({ id: 1, url, at: 50 }, 50);
  claims.claim({ tabId: 1, url, from: 100, until: 2100 }, 100);
  claims.started({ id: 2, url, at: 2200 }, 2200);
  claims.claim({ tabId: 1, url, from: 3000, until: 5000 }, 3000);
  claims.withdraw(1, `${url}#top`);
  claims.started({ id: 3, url, at: 3100 }, 3100);
  assert.deepEqual(pairs, []);
});
