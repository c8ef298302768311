import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { PROFILES } from '../../../../protocol/conformance/host/run.ts';
import { firstFailure, SMALL_HOST } from './support.ts';

const HUB = { flags: ['--hub'] };

/** [the small host's --fault, the clause whose check must fail, what it must say]. Those caught by waiting come first. */
const FAULTS = [
  ['lingers unannounced', '1.5', /still served after the host exited/, HUB],
  ['restart ends one connection', '10.1', /The port is still served/, HUB],
  ['never exits', '1.4', /Waited .* for the host to exit/],
  ['ignores chunks', '2.5', /Waited .* for the result of list_tabs/],
  ['survives bad frames', '2.6', /Waited .* for the connection to end/],
  ['ignores cancel', '6.12', /Waited .* for tool\/cancel/],
  ['drops progress', '6.13', /Waited .* for notifications\/progress/],
  ['fixed token', '1.2', /Two folders gave the same token/],
  ['open state', '1.3', /The mode of TABDUCT_HOME/, { skip: process.platform === 'win32' }],
  ['logs to stdout', '2.1', /bad frame/],
  ['counts characters', '2.1', /bad frame/],
  ['one frame a read', '2.2', /BROWSER_LOST/],
  ['oversized frame', '2.3', /past the limit of 1048576/],
  ['small frames only', '2.4', /The connection ended/],
  ['reuses ids', '3.1', /was used twice/],
  ['rejects unknown notifications', '3.2', /could not connect|NO_BROWSER|BROWSER_LOST|fetch failed/],
  ['accepts any method', '3.3', /should have got error -32601/],
  ['matches answers by order', '3.4', /The results: expected/],
  ['no endpoint', '4.1', /Nothing listens/],
  ['blames the wrong side', '4.2', /data\.fix lacks 'the extension'/],
  ['starts unasked', '4.3', /should have got error 2/],
  ['hides a taken port', '4.4', /should have got error 4/],
  ['new token each launch', '4.5', /The token changed/],
  // Only Linux and Windows have this loopback address.
  ['second address', '5.1', /also open on 127\.0\.0\.2/, { skip: process.platform === 'darwin' }],
  ['no auth', '5.2', /initialize .* expected 401, got 200/],
  ['trusts a session id', '5.2', /a call in a session .* expected 401, got 200/],
  ['accepts Origin', '5.3', /page\.test.* expected 403, got 200/],
  ['accepts a local Origin', '5.3', /localhost:3000.* expected 403, got 200/],
  ['accepts any Host', '5.4', /'page\.test.* expected 403, got 200/],
  ['checks a prefix of Host', '5.4', /127\.0\.0\.1\.page\.test.* expected 403, got 200/],
  ['2025 only', '5.5', /A 2026 client could not connect/],
  ['forgets sessions', '5.6', /expected 200, got 404/],
  ['lists $ref', '5.7', /holds a \$ref/],
  ['crashes on bad JSON', '5.8', /other side closed|ECONNRESET/],
  ['deadline in seconds', '6.1', /The deadline lies -/],
  ['believes the client', '6.2', /The agent of the same token/],
  ['one conversation', '6.3', /Two sessions are one conversation/],
  ['forwards any tool', '6.4', /Expected the error UNKNOWN_TOOL/],
  ['drops images', '6.5', /The result: expected/],
  ['one last tab for all', '6.6', /The tabId in another conversation/],
  ['empty list', '6.7', /The result has no text/],
  ['retries a change', '6.8', /for two clicks: expected 2, got 3/, HUB],
  ['resends on reconnect', '6.8', /The calls on the new connection/, HUB],
  ['claims not_started', '6.9', /The Outcome of INTERNAL/],
  ['exits on open calls', '6.10', /fetch failed|terminated/],
  ['gives up early', '6.11', /gave up before 1 s had passed/, { flags: ['--deadline=9000'] }],
  ['cancels across sessions', '6.12', /The id in tool\/cancel/],
  ['serves one browser only', '7.1', /Port \d+ is taken/],
  ['wrong routing', '7.2', /expected 'Answer from bb', got 'Answer from aa'/, HUB],
  ['falls back', '7.3', /Expected the error TAB_NOT_FOUND/, HUB],
  ['takes the first browser', '7.4', /list_tabs lacks 'from bb'/, HUB],
  ['takes the first browser', '7.5', /Expected the error AMBIGUOUS_INSTANCE/, HUB],
  ['guesses a tab', '7.6', /Expected the error AMBIGUOUS_TAB/, HUB],
  ['hides a silent browser', '7.7', /list_tabs lacks 'Profile AA'/, HUB],
  ['accepts a taken id', '7.8', /should have got error 3/, HUB],
  ['forgets no Start', '7.9', /should have got error 2/, HUB],
  ['ends with a browser', '7.10', /The call that was open/, HUB],
  ['no NO_BROWSER', '7.11', /Expected the error NO_BROWSER/, HUB],
  ['lists the asker', '8.1', /The other browsers/, HUB],
  ['hides a missed revocation', '8.2', /The result for all browsers/, HUB],
  ['hides links', '9.1', /The path and size/, HUB],
  ['reads files at any time', '9.2', /for an unknown call succeeded/, HUB],
  ['takes a relative path', '9.3', /of a relative path succeeded/, HUB],
  ['uploads its state', '9.3', /in TABDUCT_HOME succeeded/, HUB],
  ['reads a changed file', '9.4', /Reading a changed file succeeded/, HUB],
  ['reuses a saved file', '9.5', /The two files/, HUB],
  ['appends to any file', '9.6', /Appending to .* succeeded/, HUB],
];

describe('the runner catches a host with the fault', { concurrency: 10 }, () => {
  for (const [fault, clause, detail, { flags = [], skip } = {}] of FAULTS) {
    test(`${fault}, at ${clause}`, { skip }, async () => {
      const command = [...SMALL_HOST, ...flags, `--fault=${fault}`];
      const failure = await firstFailure({ command, only: [clause], patienceMs: 10_000 });
      assert.match(failure?.detail ?? 'No check failed.', detail);
    });
  }
});

test('every clause that has a check has a fault that it catches', () => {
  const missing = PROFILES.hub.filter(({ clause }) => !FAULTS.some((fault) => fault[1] === clause));
  assert.deepEqual(missing, []);
});

test('every fault in the small host is tried', () => {
  const folder = join(import.meta.dirname, 'small-host');
  const source = readdirSync(folder).map((file) => readFileSync(join(folder, file), 'utf8'));
  const built = [...source.join().matchAll(/fault\('([^']+)'\)/g)].map(([, name]) => name);
  assert.deepEqual(
    built.filter((name) => !FAULTS.some(([tried]) => tried === name)),
    [],
  );
});
