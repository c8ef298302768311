// 100,000 calls from 20 MCP clients into a real browser. Fails on any error, and on memory that keeps growing.
import assert from 'node:assert/strict';
import { hostOf } from '../../extension/test/hub/processes.ts';
import { startRig } from '../../extension/test/rig/index.ts';
import { hubStatus } from '../../hosts/node/src/state/hub-client.ts';
import { printMachine, sample, spread } from './figures.ts';

const CALLS = Number(process.argv[2] ?? 100_000);
const CLIENTS = 20;
const STAGES = 10;
const MAX_GROWTH = 1.2;
const MAX_MEGABYTES = 170;
const PAGE = '<title>Counter</title><h1>Counter</h1><button onclick="this.textContent++">0</button>';
const MIX = [
  ['list_tabs', () => ({})],
  ['get_dom_snapshot', (tabId) => ({ tabId })],
  ['click', (tabId) => ({ tabId, selector: 'button', settle: false })],
  ['find', (tabId) => ({ tabId, role: 'button' })],
  ['get_page_content', () => ({ format: 'text' })],
];

const rig = await startRig();
try {
  printMachine();
  const seats = [];
  for (let index = 0; index < CLIENTS; index++) {
    const client = await rig.client({ era: index % 2 ? 'legacy' : 'modern', agent: `agent ${index}` });
    seats.push({ client, tab: await rig.openShared(PAGE), clicks: 0 });
  }
  const stages = [];
  let times = [];
  for (let stage = 1; stage <= STAGES; stage++) {
    const runs = seats.map((seat) =>
      sample(CALLS / STAGES / CLIENTS, (index) => {
        const [tool, args] = MIX[index % MIX.length];
        if (tool === 'click') seat.clicks++;
        return seat.client.ok(tool, args(seat.tab.tabId));
      }),
    );
    times = times.concat(...(await Promise.all(runs)));
    await rig.worker.send('HeapProfiler.collectGarbage');
    const worker = (await rig.worker.send('Runtime.getHeapUsage')).usedSize / 1e6;
    const hub = (await hubStatus(rig.home)).memory.rss / 1e6;
    const host = hostOf(rig).megabytes;
    stages.push({ hub, host, worker });
    console.log(
      `${times.length} calls: hub ${hub.toFixed(0)} MB, host ${host.toFixed(0)} MB, worker's heap ${worker.toFixed(1)} MB`,
    );
  }
  console.log(`A call, with ${CLIENTS} in flight: ${spread(times, 1)}`);
  for (const { tab, clicks } of seats) {
    assert.equal(await tab.evaluate("document.querySelector('button').textContent"), String(clicks));
  }
  const peak = (part, from, to) => Math.max(...stages.slice(from, to).map((stage) => stage[part]));
  for (const part of ['hub', 'host', 'worker']) {
    assert.ok(peak(part, STAGES / 2) <= peak(part, 0, STAGES / 2) * MAX_GROWTH, `The ${part}'s memory keeps growing.`);
  }
  assert.ok(peak('hub') + peak('host') <= MAX_MEGABYTES, `Hub and host take more than ${MAX_MEGABYTES} MB.`);
} finally {
  await rig.close();
}
