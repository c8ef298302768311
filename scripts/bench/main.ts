import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../build/paths.ts';
import { chartOf } from './chart.ts';
import { type Contender, PEERS, startFloor, startPeer, startTabduct } from './contenders.ts';
import { benchDir, install, PEER_VERSIONS } from './install.ts';
import { timeInterfaces } from './interfaces.ts';
import { servePages } from './pages.ts';
import { residentMegabytes } from './processes.ts';
import { race } from './race.ts';
import { FLOOR, markdownOf, OURS, OURS_WITH_DEVTOOLS, type Results } from './report.ts';
import { ROWS } from './rows.ts';
import { TASKS } from './tasks.ts';
import { timeUnshared } from './unshared.ts';

const { values: options } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    peers: { type: 'string', default: '' },
    rounds: { type: 'string' },
    write: { type: 'boolean', default: false },
  },
});
const isWanted = (name: string, pattern: string = options.only): boolean => new RegExp(pattern, 'i').test(name);

const atMost = (rounds: number): number => Math.min(rounds, Number(options.rounds ?? rounds));

function save(results: Results): void {
  writeFileSync(join(benchDir, 'results.json'), JSON.stringify(results));
  if (!options.write) return;
  const page = join(root, 'docs', 'performance.md');
  const tables = `\n\n${markdownOf(results)}\n\n`;
  writeFileSync(
    page,
    readFileSync(page, 'utf8').replace(/(?<=<!-- results -->).*(?=<!-- end -->)/s, () => tables),
  );
  writeFileSync(join(root, 'docs', 'images', 'speed.svg'), chartOf(results.rows));
}

install();
const { urls, close: closePages } = await servePages();
const contenders: Contender[] = [];
try {
  const ours = await startTabduct(OURS, `${urls.blank}`, false);
  contenders.push(ours);
  const withDevtools = await startTabduct(OURS_WITH_DEVTOOLS, `${urls.blank}`, true);
  contenders.push(withDevtools);
  for (const peer of PEERS.filter(({ name }) => isWanted(name, options.peers))) {
    for (const tuned of [false, true]) contenders.push(await startPeer(peer, tuned));
  }
  const floor = await startFloor(FLOOR);
  contenders.push(floor);
  const { product } = await withDevtools.cdp.send('Browser.getVersion');
  const versions = Object.entries(PEER_VERSIONS).map(([name, version]) => `\`${name}\` ${version}`);
  const results: Results = {
    machine: `${cpus().length} cores of ${cpus()[0]?.model}, ${product} under Xvfb, Node ${process.versions.node}. Peers: ${versions.join(', ')}.`,
    contenders: contenders.map(({ name, catalogTokens }) => ({ name, catalogTokens, megabytes: [] })),
    rows: [],
  };
  for (const row of [...ROWS, ...TASKS].filter(({ name }) => isWanted(name))) {
    const result = await race(row, contenders, urls, atMost(row.rounds));
    results.rows.push(result);
    for (const [index, contender] of contenders.entries())
      results.contenders[index]?.megabytes.push(residentMegabytes(contender.dir));
    console.error(row.name);
    for (const [name, failure] of Object.entries(result.figures).filter(([, each]) => typeof each === 'string')) {
      console.error(`  ${name} failed: ${failure}`);
      // A peer's failure counts too, since the ratio would be taken against a slower one.
      process.exitCode = 1;
    }
  }
  // Saved here too, so that a failure below does not lose the comparison.
  save(results);
  if (isWanted('unshared')) results.unshared = await timeUnshared(ours.cdp, floor.cdp, `${urls.medium}`, atMost(15));
  if (isWanted('interfaces')) results.interfaces = await timeInterfaces(withDevtools.rig, urls, atMost(9));
  save(results);
  console.log(markdownOf(results));
} finally {
  await Promise.allSettled(contenders.map((contender) => contender.close()));
  closePages();
}
