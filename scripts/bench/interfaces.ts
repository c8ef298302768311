import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { boxOf, middle, part, user } from '../../extension/test/show/support.ts';
import { refIn } from '../../hosts/node/src/trial/agent.ts';
import { CLI, overHttp, overStdio, type Rig } from './contenders.ts';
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

type Call = [label: string, tool: string, args?: Record<string, unknown>];

/** Every tool that does not wait for a person. */
function callsOn(outline: string, tabId: string, url: string): Call[] {
  const [button, field] = [refIn(outline, 'Tally up'), refIn(outline, 'First entry')];
  const onTab = (tool: string, args = {}, label = tool): Call => [label, tool, { tabId, ...args }];
  return [
    ['list_instances', 'list_instances'],
    ['list_tabs', 'list_tabs'],
    onTab('get_dom_snapshot'),
    onTab('find', { text: 'entry' }),
    onTab('get_page_content'),
    onTab('screenshot'),
    onTab('list_frames'),
    onTab('wait_for', { text: 'Tally up' }),
    onTab('click', { ref: button }),
    onTab('click', { ref: button, trusted: true, settle: false }, 'click, trusted'),
    onTab('type', { ref: field, text: 'text' }),
    onTab('press_key', { ref: field, key: 'End' }),
    onTab('act', {
      steps: [
        { action: 'type', ref: field, text: 'more' },
        { action: 'click', ref: button },
      ],
    }),
    onTab('execute_script', { code: 'return 1' }),
    onTab('get_console_logs'),
    onTab('get_network'),
    onTab('get_storage', { area: 'cookies' }),
    onTab('set_storage', { area: 'local', name: 'name', value: 'value' }),
    onTab('emulate', { colorScheme: 'light' }),
    onTab('get_performance'),
    onTab('export_page', { format: 'har' }, 'export_page, HAR'),
    onTab('page_preset', { action: 'list' }),
    onTab('list_page_tools'),
    onTab(
      'guide',
      { steps: [{ instruction: 'Press', ref: button }], auto: true, timeoutMs: 0 },
      'guide, one step played',
    ),
    onTab('highlight', { ref: button, durationMs: 500 }),
    onTab('call_page_tool', { name: 'noop' }),
    onTab('navigate', { url }),
  ];
}

/** The time includes the scripted user's, who looks for the picker and then clicks after two frames. */
async function pickTally(meter: Meter, tab: Awaited<ReturnType<Rig['openShared']>>): Promise<void> {
  const point = middle(await boxOf(tab, '#tally'));
  const [picked] = await Promise.all([
    meter.text('pick', { tabId: tab.tabId, reason: 'Which?' }),
    part(tab, 'panel').then(() => user(tab).clickAt(point)),
  ]);
  if (!picked.includes('selector="#tally"')) throw new Error(`pick gave something else: ${picked}`);
}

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
    for (const [label, tool, args] of callsOn(outline, tab.tabId, url)) {
      await time(
        label,
        column.name,
        meter,
        () => meter.call(tool, args),
        tool === 'navigate' || column.page === 'tenfold' ? fewer : rounds,
      );
    }
    if (!('hidden' in column))
      await time('pick, by a scripted user', column.name, meter, () => pickTally(meter, tab), fewer);
    if (column.page === 'otherSmall' && !('hidden' in column)) {
      const print = (): Promise<unknown> => meter.call('export_page', { tabId: tab.tabId, format: 'pdf' });
      await time('export_page, PDF', column.name, meter, print, fewer);
      await time('get_active_tab', column.name, meter, () => meter.call('get_active_tab'));
      await time('activate_tab', column.name, meter, () => meter.call('activate_tab', { tabId: tab.tabId }));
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
  return figures;
}
