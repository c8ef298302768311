import { boxOf, middle, part, user } from '../../extension/test/show/support.ts';
import { refIn } from '../../hosts/node/src/trial/agent.ts';
import { catalog, TOOLSETS } from '../../protocol/catalog.ts';
import type { Rig } from './contenders.ts';
import type { Meter } from './meter.ts';

interface Call {
  label: string;
  tool: string;
  args?: Record<string, unknown>;
  /** Each call presses the counter's button once. */
  clicks?: boolean;
  /** An expression that is true in the page afterwards. */
  leaves?: string;
}

/** `commit` follows only a card that has waited 50 s, `memory` is for a chat's agent, and a task's time is its model's. */
const NOT_TIMED = ['commit', 'memory', 'start_task', 'update_task'];

/** The tools of the catalog that no label names. */
export function untimedTools(labels: string[]): string[] {
  const named = new Set([...NOT_TIMED, ...labels.flatMap((label) => label.split(/\W+/))]);
  return catalog(TOOLSETS)
    .map(({ name }) => name)
    .filter((name) => !named.has(name));
}

/** Every tool that does not wait for a person. */
export function callsOn(outline: string, tabId: string, url: string): Call[] {
  const [button, field] = [refIn(outline, 'Tally up'), refIn(outline, 'First entry')];
  const onTab = (tool: string, args = {}, label = tool): Call => ({ label, tool, args: { tabId, ...args } });
  const holds = (text: string): string => `document.querySelector('.entry').value === '${text}'`;
  return [
    { label: 'list_instances', tool: 'list_instances' },
    { label: 'list_tabs', tool: 'list_tabs' },
    { label: 'get_task, the list', tool: 'get_task' },
    onTab('get_dom_snapshot'),
    onTab('find', { text: 'entry' }),
    onTab('get_page_content'),
    onTab('screenshot'),
    onTab('list_frames'),
    onTab('wait_for', { text: 'Tally up' }),
    { ...onTab('click', { ref: button }), clicks: true },
    {
      ...onTab('click', { ref: button, trusted: true, settle: false }, 'click, trusted'),
      clicks: true,
      leaves: 'wasTrusted',
    },
    { ...onTab('type', { ref: field, text: 'text' }), leaves: holds('text') },
    { ...onTab('press_key', { ref: field, key: 'Home' }), leaves: 'document.activeElement.selectionStart === 0' },
    {
      ...onTab('act', {
        steps: [
          { action: 'type', ref: field, text: 'more' },
          { action: 'click', ref: button },
        ],
      }),
      clicks: true,
      leaves: holds('more'),
    },
    onTab('execute_script', { code: 'return 1' }),
    onTab('get_console_logs'),
    onTab('get_network'),
    onTab('get_storage', { area: 'cookies' }),
    {
      ...onTab('set_storage', { area: 'local', name: 'name', value: 'value' }),
      leaves: "localStorage.name === 'value' && delete localStorage.name",
    },
    { ...onTab('emulate', { colorScheme: 'dark' }), leaves: "matchMedia('(prefers-color-scheme: dark)').matches" },
    onTab('get_performance'),
    onTab('export_page', { format: 'har' }, 'export_page, HAR'),
    onTab('page_preset', { action: 'list' }),
    onTab('list_page_tools'),
    {
      ...onTab(
        'guide',
        { steps: [{ instruction: 'Press', ref: button }], auto: true, timeoutMs: 0 },
        'guide, one step played',
      ),
      clicks: true,
    },
    onTab('highlight', { ref: button, durationMs: 500 }),
    onTab('call_page_tool', { name: 'noop' }),
    { ...onTab('navigate', { url }), leaves: "typeof wasTrusted === 'undefined'" },
  ];
}

/** The time includes the scripted user's, who looks for the picker and then clicks after two frames. */
export async function pickTally(meter: Meter, tab: Awaited<ReturnType<Rig['openShared']>>): Promise<void> {
  const point = middle(await boxOf(tab, '#tally'));
  const [picked] = await Promise.all([
    meter.text('pick', { tabId: tab.tabId, reason: 'Which?' }),
    part(tab, 'panel').then(() => user(tab).clickAt(point)),
  ]);
  if (!picked.includes('selector="#tally"')) throw new Error(`pick gave something else: ${picked}`);
}
