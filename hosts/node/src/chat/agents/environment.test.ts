import assert from 'node:assert/strict';
import { test } from 'node:test';
import { agentEnv } from './environment.ts';

test("a task from a shell has that shell's variables over the env file's, and none of the hub's", () => {
  process.env.HUB_KEY = 'hub';
  const fromFile = { A: 'file', B: 'file' };
  const shellEnv = { A: 'shell', PWD: '/elsewhere' };
  const { HUB_KEY, A, B, PWD } = agentEnv({ path: '/bin', shellEnv }, fromFile, '/work');
  assert.deepEqual([HUB_KEY, A, B, PWD], [undefined, 'shell', 'file', '/work']);
  assert.equal(agentEnv({ path: '/bin' }, fromFile, '/work').HUB_KEY, 'hub');
});
