// Runs the official MCP scenarios against Tabduct's hub. docs/conformance.md has the command and the results.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { listen } from '../../protocol/conformance/host/ports.ts';
import { Stage } from '../../protocol/conformance/host/stage.ts';
import { root } from '../build/paths.ts';
import { tokenProxy } from './proxy.ts';

/** The rest need the suite's own fixture tools, or capabilities that Tabduct does not declare. */
const SCENARIOS = {
  '2025-11-25': [
    'server-initialize',
    'server-session-lifecycle',
    'ping',
    'tools-list',
    'server-sse-multiple-streams',
    'dns-rebinding-protection',
  ],
  '2026-07-28': [
    'server-stateless',
    'tools-list',
    'caching',
    'http-header-validation',
    'server-sse-multiple-streams',
    'dns-rebinding-protection',
  ],
};

/** Checks that fail by design, with the reason. */
const EXPECTED: Record<string, string> = {
  'localhost-host-valid-accepted': 'it sends an Origin',
  'sep-2575-server-rejects-undeclared-capability': 'it needs a fixture tool',
  'sep-2575-missing-capability-http-400': 'it needs a fixture tool',
  'sep-2549-prompts-list-caching-hints': 'Tabduct has no prompts',
  'sep-2549-resources-list-caching-hints': 'Tabduct has no resources',
  'sep-2549-resources-templates-list-caching-hints': 'Tabduct has no resources',
};

interface OfficialCheck {
  id: string;
  status: string;
  errorMessage?: string;
}

async function runScenario([program = '', ...args]: string[], flags: string[], out: string): Promise<OfficialCheck[]> {
  await once(
    spawn(program, [...args, 'server', ...flags, '-o', out], { stdio: ['ignore', 'ignore', 'inherit'] }),
    'exit',
  );
  const [file] = await glob('**/checks.json', { cwd: out, absolute: true });
  if (!file) throw new Error(`The suite wrote no results for ${flags.join(' ')}.`);
  return JSON.parse(await readFile(file, 'utf8'));
}

function report(name: string, checks: OfficialCheck[]): void {
  const having = (...wanted: string[]): OfficialCheck[] => checks.filter(({ status }) => wanted.includes(status));
  const [passed, failed, skipped] = [having('SUCCESS'), having('FAILURE', 'WARNING'), having('SKIPPED')];
  console.log(`${name}: ${passed.length} passed, ${failed.length} failed, ${skipped.length} skipped`);
  for (const { id, errorMessage } of failed) {
    console.log(EXPECTED[id] ? `  expected: ${id} (${EXPECTED[id]})` : `  UNEXPECTED: ${id}: ${errorMessage}`);
    if (!EXPECTED[id]) process.exitCode = 1;
  }
}

const suite = process.argv.slice(2);
if (suite.length === 0) throw new Error("Give the command that runs the official suite's CLI.");
const command = [process.execPath, join(root, 'hosts', 'node', 'dist', 'host.cjs')];
const stage = await Stage.create({ command, patienceMs: 20_000 });
try {
  await stage.join();
  const proxy = tokenProxy(stage.port, stage.hello.token).unref();
  const url = `http://127.0.0.1:${await listen(proxy, 0)}/mcp`;
  for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
    for (const scenario of scenarios) {
      const flags = ['--url', url, '--spec-version', revision, '--scenario', scenario];
      const checks = await runScenario(suite, flags, join(stage.dir, revision, scenario));
      report(`${revision} ${scenario}`, checks);
    }
  }
} finally {
  await stage.close();
}
