import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { isRunning } from '../../../test/chat/scripted.ts';
import { needsPosix } from '../../../test/setup/sandbox.ts';
import { until } from '../../trial/until.ts';
import { endTree, groupsUnder } from './process-tree.ts';

test('a command in a group of its own is ended even after its agent has crashed', needsPosix, async () => {
  const script = "process.stdout.write(String(child_process.spawn('sleep', ['30'], { detached: true }).pid))";
  const agent = spawn(process.execPath, ['-e', script], { detached: true });
  const command = Number(String(await once(agent.stdout, 'data')));
  const seen = await groupsUnder(agent.pid, []);
  agent.kill('SIGKILL');
  await once(agent, 'exit');
  assert.ok(isRunning(command));
  await endTree(agent.pid, 'tree', seen);
  await until(() => !isRunning(command));
});
