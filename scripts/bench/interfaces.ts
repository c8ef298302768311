import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { answering } from '../../extension/test/consent/helpers.ts';
import { CLI, overHttp, overStdio, type Rig } from './contenders.ts';
import { callsOn, pickTally, untimedTools } from './interface-calls.ts';
import { Meter, percentile } from './meter.ts';

const run = promisify(execFile);

/** Median milliseconds, by tool and then by column. */
export type InterfaceFigures = Record<string, Record<string, number>>;

const COLUMNS = [
  { name: 'HTTP', via: 'http', page: 'otherSmall' },
  { name: 'stdio', via: 'stdio', page: 'otherSmall' },
  { name: 'CLI', via: 'cli', page: 'otherSmall' },
  { name: 'hidden', via: 'http', page: 'otherSmall', hidden: true },
  { name: 'large', via: 'http', page: 'otherLarge' },
  { name: 'large, hidden', via: 'http', page: 'otherLarge', hidden: true },
  { name: 'tenfold', via: 'http', page: 'tenfold' },
] as const;

/** Times each tool through each interface, on pages that the comparison does not use. `rig` has DevTools allowed, and WebMCP. */
export async function timeInterfaces(
  rig: Rig,
  urls: Record<string, string>,
  rounds: number,
): Promise<InterfaceFigures> {
  const http = await overHttp(rig);
  const stdio = await overStdio(rig);
  const node = async (...args: string[]): Promise<{ text: string; images: number }> => ({
    text: (await run(process.execPath, args, { env: rig.env })).stdout,
    images: 0,
  });
  const meters = {
    http: http.meter,
    stdio: stdio.meter,
    cli: new Meter((tool, args) => node(CLI, 'call', tool, JSON.stringify(args))),
  };
  const figures: InterfaceFigures = {};
  const time = async (
    label: string,
    column: string,
    meter: Meter,
    work: () => Promise<unknown>,
    count = rounds,
  ): Promise<void> => {
    const times: number[] = [];
    for (let round = 0; round <= count; round++) times.push((await meter.measure(work)).ms);
    figures[label] = { ...figures[label], [column]: percentile(times.slice(1), 0.5) };
  };
  for (const column of COLUMNS) {
    const [meter, url] = [meters[column.via], urls[column.page] ?? ''];
    const tab = await rig.openShared(url, { active: !('hidden' in column) });
    await tab.evaluate(
      "document.modelContext.registerTool({ name: 'noop', description: 'Does nothing', execute: () => 1 })",
    );
    const outline = await http.meter.text('get_dom_snapshot', { tabId: tab.tabId });
    const fewer = Math.min(rounds, column.page === 'tenfold' ? 1 : 3);
    for (const { label, tool, args, clicks, leaves } of callsOn(outline, tab.tabId, url)) {
      const count = tool === 'navigate' || column.page === 'tenfold' ? fewer : rounds;
      await tab.evaluate('tally.textContent = 0');
      await time(label, column.name, meter, () => meter.call(tool, args), count);
      if (clicks) assert.equal(await tab.evaluate('Number(tally.textContent)'), count + 1, label);
      if (leaves) assert.ok(await tab.evaluate(leaves), `${label} left no sign in the page`);
    }
    if (!('hidden' in column))
      await time('pick, by a scripted user', column.name, meter, () => pickTally(meter, tab), fewer);
    if (column.page === 'otherSmall' && !('hidden' in column)) {
      const print = (): Promise<unknown> => meter.call('export_page', { tabId: tab.tabId, format: 'pdf' });
      await time('export_page, PDF', column.name, meter, print, fewer);
      await time('get_active_tab', column.name, meter, () => meter.call('get_active_tab'));
      await time('activate_tab', column.name, meter, () => meter.call('activate_tab', { tabId: tab.tabId }));
      let asked = 0;
      const cards = {
        handoff: () => ({ tabId: tab.tabId, reason: 'Sign in' }),
        request_access: () => ({ reason: 'Compare', sites: [`${column.via}-${asked++}.test`] }),
        propose_schedule: () => ({
          name: 'News',
          text: 'Read',
          sites: ['a.test'],
          everyMinutes: 100_000,
          runner: 'builtin',
        }),
      };
      for (const [tool, args] of Object.entries(cards))
        await time(
          `${tool}, by a scripted user`,
          column.name,
          meter,
          () => answering(rig, meter.call(tool, args())),
          fewer,
        );
      const record = (action: string): Promise<unknown> => meter.call('record', { tabId: tab.tabId, action });
      await time(
        'record, start then stop',
        column.name,
        meter,
        () => record('start').then(() => record('stop')),
        fewer,
      );
      await time(
        'open_tab, then close_tab',
        column.name,
        meter,
        () => meter.call('open_tab', { url }).then(() => meter.call('close_tab')),
        fewer,
      );
    }
    await tab.close();
  }
  const bare = new Meter(() => node('-e', '0'));
  await time('(a bare Node start)', 'CLI', bare, () => bare.call('node'));
  await Promise.all([http.close(), stdio.close()]);
  assert.deepEqual(untimedTools(Object.keys(figures)), []);
  return figures;
}
