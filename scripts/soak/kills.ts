// Kills the hub, the host, the worker and the browser in the middle of calls, 100 times in all.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { KillDrill } from '../../extension/test/hub/kill-drill.ts';
import { startRig } from '../../extension/test/rig/index.ts';
import { printMachine, spread } from './figures.ts';

const seed = Number(process.argv[2] ?? 1);
const VICTIMS = {
  hub: { kills: 40, backWithinMs: 2000 },
  host: { kills: 40, backWithinMs: 2000 },
  worker: { kills: 10, backWithinMs: 35_000 },
  browser: { kills: 10, backWithinMs: Number.POSITIVE_INFINITY },
};

const victims = Object.entries(VICTIMS).flatMap(([victim, { kills }]) => Array(kills).fill(victim));
const [order] = fc.sample(fc.shuffledSubarray(victims, { minLength: victims.length }), { seed, numRuns: 1 });
const delays = fc.sample(fc.noBias(fc.integer({ min: 20, max: 400 })), { seed, numRuns: victims.length });

const rig = await startRig();
try {
  printMachine();
  const drill = new KillDrill(rig);
  await drill.setUp();
  const times = { hub: [], host: [], worker: [], browser: [] };
  for (const [index, victim] of order.entries()) times[victim].push(await drill.round(victim, delays[index]));
  for (const [victim, values] of Object.entries(times)) console.log(`Back after the ${victim}: ${spread(values, 0)}`);
  console.log('Clicks by outcome:', drill.outcomes);
  for (const [victim, { backWithinMs }] of Object.entries(VICTIMS)) {
    assert.ok(Math.max(...times[victim]) <= backWithinMs, `Service took over ${backWithinMs} ms after the ${victim}.`);
  }
} finally {
  await rig.close();
}
