import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { checkHost } from '../../../../protocol/conformance/host/run.ts';

export const SMALL_HOST = [process.execPath, join(import.meta.dirname, 'small-host', 'main.mjs')];
export const OUR_HOST = [process.execPath, join(import.meta.dirname, '..', '..', 'dist', 'host.cjs')];

const home = mkdtempSync(join(tmpdir(), 'tabduct-'));
after(() => rmSync(home, { recursive: true, force: true }));
export const env = { ...process.env, HOME: home };

const run = (options) => checkHost({ profile: 'hub', patienceMs: 20_000, env, ...options });

export async function results(options) {
  const all = [];
  for await (const result of run(options)) all.push(result);
  return all;
}

export async function firstFailure(options) {
  for await (const result of run(options)) if (result.status === 'fail') return result;
}
