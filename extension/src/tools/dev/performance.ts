import type { Vital } from '../../page/dev/vitals.ts';
import type { TabHandle, TabTool } from '../../worker/handles.ts';
import { quote } from '../output/untrusted.ts';
import { save } from './shared.ts';

const UNPAINTED = 'the page has drawn nothing, or loaded while its tab was hidden';
/** Each vital, and why it may be missing. */
const VITALS = {
  TTFB: 'the page is still loading',
  FCP: UNPAINTED,
  LCP: UNPAINTED,
  CLS: UNPAINTED,
  INP: 'no real input was measured. Click with trusted: true, and call this again',
};
const LONG_TASK_MS = 50;

function lineOf({ name, value, rating, element, parts }: Vital): string {
  const amount = name === 'CLS' ? value.toFixed(3) : `${Math.round(value)} ms`;
  const split = Object.entries(parts ?? {}).map(([part, ms]) => `${part} ${Math.round(ms)}`);
  return `${name} ${amount} ${rating}${element ? ` at ${quote(element)}` : ''}${parts ? ` (${split.join(', ')})` : ''}`;
}

async function vitals(tab: TabHandle): Promise<string> {
  const measured = await tab.vitals(await tab.page());
  const lines = Object.entries(VITALS).map(([name, whyMissing]) => {
    const vital = measured.find((each) => each.name === name);
    return vital ? lineOf(vital) : `${name} none: ${whyMissing}.`;
  });
  return lines.join('\n');
}

async function saveTrace(tab: TabHandle): Promise<string> {
  const { data, eventCount, tasks, whole } = await tab.stopTrace();
  const long = tasks.filter((ms) => ms > LONG_TASK_MS).sort((a, b) => b - a);
  const longest = long[0] ? ` The longest took ${Math.round(long[0])} ms.` : '';
  return [
    await save(tab, 'json', data),
    `Events: ${eventCount}. Tasks over ${LONG_TASK_MS} ms: ${long.length}.${longest}`,
    ...(whole ? [] : ["The trace filled Chrome's buffer, so its end is missing."]),
  ].join('\n');
}

export const getPerformance: TabTool<'get_performance'> = async ({ trace }, tab) => {
  if (trace === undefined) return vitals(tab);
  await tab.page();
  if (trace === 'stop') return saveTrace(tab);
  await tab.startTrace();
  return 'Tracing. Reload or act, then call this with trace: "stop" within 5 minutes.';
};
