import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { isListening } from '../../../../protocol/conformance/host/ports.ts';
import { until } from '../../src/trial/until.ts';
import { env, OUR_HOST, results, SMALL_HOST } from './support.ts';

const BIN = join(import.meta.dirname, '..', '..', 'bin', 'tabduct.js');
const onWindows = process.platform === 'win32';

function start(args, extraEnv) {
  const child = spawn(process.execPath, [BIN, 'conformance', ...args], { env: { ...env, ...extraEnv } });
  const ending = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { child, done: ending.then(([stdout, stderr, [code]]) => ({ stdout, stderr, code })) };
}

const cli = (...args) => start(args).done;

function assertPasses(checks, skipped) {
  const having = (wanted) => checks.filter(({ status }) => status === wanted);
  assert.deepEqual(having('fail'), []);
  const skips = having('skip').map(({ clause }) => clause);
  assert.deepEqual(onWindows ? skips.filter((clause) => clause !== '1.3') : skips, skipped);
  assert.ok(having('pass').length > 0);
}

describe('conforming hosts', { concurrency: 2 }, () => {
  test("Tabduct's host passes the hub profile", async () => {
    const { stdout, code } = await cli('--json', '--profile', 'hub', '--timeout', '20', '--', ...OUR_HOST);
    const report = JSON.parse(stdout);
    assertPasses(report.checks, ['6.11']);
    assert.deepEqual([code, report.ok, report.profile], [0, true, 'hub']);
  });

  test('the small host passes the host profile, with no optional part', async () => {
    const checks = await results({ command: SMALL_HOST, profile: 'host' });
    assertPasses(checks, ['6.11', '9.1', '9.2', '9.3', '9.4', '9.5', '9.6', '10.1']);
  });

  test('the small host passes the checks of the hub profile and the capabilities', async () => {
    assertPasses(await results({ command: [...SMALL_HOST, '--hub'], only: ['1.5', '6.8', '7', '8', '9', '10'] }), []);
  });

  test('the check of the deadline runs where the deadline is near', async () => {
    assertPasses(await results({ command: [...SMALL_HOST, '--deadline=300'], only: ['6.11'] }), []);
  });
});

describe('the command', () => {
  test('names the broken clause, and exits with 1', async () => {
    const { stdout, code } = await cli('--only', '5.2,5.3', ...SMALL_HOST, '--fault=accepts Origin');
    assert.match(
      stdout,
      /^ok +5\.2 .*\nFAIL +5\.3 +refuses any Origin\n +The status of initialize .* expected 403, got 200/,
    );
    assert.match(stdout, /1 passed, 1 failed, 0 skipped/);
    assert.equal(code, 1);
  });

  test('shows the stderr of a host that dies at once', async () => {
    const { stdout, code } = await cli('--only', '4.1', process.execPath, '-e', 'console.error("No config")');
    assert.match(
      stdout,
      /The connection ended before the answer to session\/hello\.\n +The host's stderr ends: No config/,
    );
    assert.equal(code, 1);
  });

  test('exits with 2 when it cannot check anything', async () => {
    for (const [args, message] of [
      [[], /missing required argument/],
      [[join(env.HOME, 'no-such-host')], /Cannot run the host: .*ENOENT/],
      [['--only', '7', ...SMALL_HOST], /The profile host has no check for "7"/],
      [['--timeout', 'soon', ...SMALL_HOST], /a number of seconds/],
    ]) {
      const { stderr, code } = await cli(...args);
      assert.match(stderr, message);
      assert.equal(code, 2);
    }
  });

  test('leaves no hub or folder behind when it is interrupted', { skip: onWindows }, async () => {
    const TMPDIR = mkdtempSync(join(env.HOME, 't'));
    const portFile = join(env.HOME, 'port');
    const wrapped = ['sh', '-c', 'echo $TABDUCT_PORT > "$0"; exec "$@"', portFile, ...OUR_HOST];
    const { child, done } = start(['--slow', '--only', '6.11', ...wrapped], { TMPDIR });
    const port = await until(() => Number(readFileSync(portFile, 'utf8')));
    await until(() => isListening(port));
    child.kill('SIGINT');
    const { stderr, code } = await done;
    assert.match(stderr, /Interrupted/);
    assert.deepEqual([code, await isListening(port), readdirSync(TMPDIR)], [2, false, []]);
  });
});
