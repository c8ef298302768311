import { readFileSync } from 'node:fs';
import { run } from 'node:test';
import { spec } from 'node:test/reporters';
import { glob } from 'tinyglobby';
import { register } from '../../hosts/node/src/setup/register.ts';
import { readRegistration } from '../../hosts/node/src/setup/registration.ts';
import { stateHome } from '../../hosts/node/src/state/home.ts';
import { root } from '../build/paths.ts';
import { meetRequirements } from './requirements.ts';

const FILE_TIMEOUT_MS = 6 * 60_000;
/** Browser tests spend a quarter of their time waiting, so three keep two cores busy. */
const FILES_AT_ONCE = 3;
const onWindows = process.platform === 'win32';

/** A guess at how long a file runs, so that no long one starts last. */
function weightOf(file: string): number {
  const source = readFileSync(file, 'utf8');
  if (source.includes('headed: true')) return source.length * 100;
  return /useRig|startRig/.test(source) ? source.length * 10 : source.length;
}

/** Windows has one registry key for all of a browser's profiles, and the tests have pointed it at their own host. */
function restoreRegistration(): void {
  const home = stateHome();
  const record = readRegistration(home);
  for (const browser of record?.browsers ?? []) register({ home, browser, source: record?.app });
}

async function main(filters: string[]): Promise<void> {
  meetRequirements();
  process.chdir(root);
  const files = (await glob('**/*.test.ts', { ignore: ['**/node_modules/**'] }))
    .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
    .sort((a, b) => weightOf(b) - weightOf(a));
  if (files.length === 0) throw new Error(`No test file has ${filters.join(' or ')} in its path.`);
  if (onWindows) process.on('exit', restoreRegistration);
  run({ files, concurrency: onWindows ? 1 : FILES_AT_ONCE, timeout: FILE_TIMEOUT_MS })
    .on('test:fail', () => {
      process.exitCode = 1;
    })
    .compose(new spec())
    .pipe(process.stdout);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
