import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { RigClient } from '../../../../extension/test/rig/client.ts';
import { startRig, until } from '../../../../extension/test/rig/index.ts';
import { processesUsing } from '../../../../extension/test/rig/processes.ts';
import { cliScript, packageRoot } from '../../src/setup/app.ts';
import { findBrowser } from '../../src/setup/browsers.ts';
import { shellQuote } from '../../src/setup/launcher.ts';
import { readRegistration } from '../../src/setup/registration.ts';
import { hubStatus } from '../../src/state/hub-client.ts';
import { freePort } from '../../src/trial/loopback.ts';

const skip = process.platform !== 'linux' && 'sends signals and reads /proc, as only Linux allows';

function startTrial(t, env, ...args) {
  const child = spawn(process.execPath, [cliScript(packageRoot), 'trial', ...args], { env, detached: true });
  const trial = { child, output: '', exitCode: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (trial.output += data));
  t.after(() => child.kill());
  return trial;
}

/** The trial keeps no browser off the network, so the test's browser is a wrapper that does. */
function offline(dir) {
  const wrapper = join(dir, 'browser');
  const rules = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  writeFileSync(wrapper, `#!/bin/sh\nexec ${shellQuote(findBrowser())} '${rules}' --no-proxy-server "$@"\n`, {
    mode: 0o700,
  });
  return { TABDUCT_BROWSER: wrapper };
}

async function freshEnv(t) {
  const dir = mkdtempSync(join(tmpdir(), 'tabduct-'));
  t.after(() => rmSync(dir, { recursive: true, force: true, maxRetries: 10 }));
  const port = String(await freePort());
  return { PATH: process.env.PATH, HOME: dir, TABDUCT_HOME: join(dir, 'state'), TABDUCT_PORT: port, ...offline(dir) };
}

test('the trial does its task, serves an agent until Ctrl-C, and leaves nothing running', { skip }, async (t) => {
  const env = await freshEnv(t);
  const trial = startTrial(t, env);
  await until(() => trial.output.includes('Ctrl-C') || trial.child.exitCode !== null, { timeoutMs: 90_000 });
  assert.match(trial.output, /headless[\s\S]*1 of 3 packed[\s\S]*Ctrl-C/);

  const { url, headers } = JSON.parse(/^\{$[\s\S]*^\}$/m.exec(trial.output)[0]).mcpServers.tabduct;
  const client = await RigClient.connect({ endpoint: url, token: headers.Authorization.replace('Bearer ', '') });
  assert.match(await client.ok('get_dom_snapshot'), /checkbox "Passport".*checked/);
  await client.close();

  const second = startTrial(t, env);
  assert.equal(await second.exitCode, 1);
  assert.match(second.output, /trial is running already/);

  // A terminal signals the whole process group.
  process.kill(-trial.child.pid, 'SIGINT');
  assert.equal(await trial.exitCode, 0, trial.output);
  await until(() => processesUsing(env.TABDUCT_HOME).length === 0);
  assert.ok(!existsSync(join(env.HOME, '.config/chromium')), 'the everyday profile was touched');

  const again = startTrial(t, { ...env, TABDUCT_PORT: '' }, '--once');
  assert.equal(await again.exitCode, 0, again.output);
  assert.match(again.output, /1 of 3 packed/);
  assert.ok(again.output.includes(url), 'the registered port applies');
});

test('with a display, the trial runs beside the everyday browser and leaves it and its hub alone', {
  skip,
}, async (t) => {
  const rig = await startRig({ headed: true });
  t.after(() => rig.close());
  const tab = await rig.openShared('<h1>Everyday</h1>');
  const { pid } = await hubStatus(rig.home);
  const trial = startTrial(t, { ...rig.env, ...offline(rig.dir), TABDUCT_PORT: String(await freePort()) }, '--once');
  assert.equal(await trial.exitCode, 0, trial.output);
  assert.doesNotMatch(trial.output, /headless/);
  assert.match(trial.output, /1 of 3 packed/);
  assert.equal((await hubStatus(rig.home)).pid, pid);
  assert.equal(readRegistration(rig.home).port, rig.port);
  assert.match(await tab.ok('get_dom_snapshot'), /Everyday/);
});

test('with no browser, the trial says what to install', { skip }, async (t) => {
  const trial = startTrial(t, { ...(await freshEnv(t)), PATH: '', TABDUCT_BROWSER: '' });
  assert.equal(await trial.exitCode, 1);
  assert.match(trial.output, /No Chromium-family browser[\s\S]*TABDUCT_BROWSER/);
});
