import type { InterfaceFigures } from './interfaces.ts';
import { type Memory, PARTS } from './processes.ts';
import type { Figures, RowResult } from './race.ts';
import type { UnsharedFigures } from './unshared.ts';

export interface Results {
  machine: string;
  contenders: { name: string; catalogTokens: number; megabytes: Memory[] }[];
  rows: RowResult[];
  unshared?: UnsharedFigures;
  interfaces?: InterfaceFigures;
}

export const OURS = 'Tabduct';
export const OURS_WITH_DEVTOOLS = 'Tabduct + DevTools';
export const FLOOR = 'Floor';

const figure = (value: number): string =>
  value < 10 && !Number.isInteger(value) ? value.toFixed(1) : Math.round(value).toLocaleString('en');

function table(head: string[], lines: string[][]): string {
  return [head, head.map((_, index) => (index === 0 ? '---' : '--:')), ...lines]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

const measured = (each?: Figures | string): Figures | undefined => (typeof each === 'object' ? each : undefined);

/** At the default settings, unless the row needs DevTools. */
const oursIn = ({ figures }: RowResult): Figures | undefined => measured(figures[OURS] ?? figures[OURS_WITH_DEVTOOLS]);

function bestPeer({ figures }: RowResult, of: 'p50' | 'tokens'): number {
  const peers = Object.entries(figures).filter(([name]) => !name.startsWith(OURS) && name !== FLOOR);
  return Math.min(...peers.flatMap(([, each]) => measured(each)?.[of] ?? []));
}

/** The best peer's figure over ours. */
export function ratioOf(row: RowResult, of: 'p50' | 'tokens'): number {
  return bestPeer(row, of) / (oursIn(row)?.[of] ?? Number.POSITIVE_INFINITY);
}

function profileLine(row: RowResult): string[] {
  const ours = oursIn(row);
  const aim = row.aim.ms && bestPeer(row, 'p50') / row.aim.ms;
  const values = [aim, measured(row.figures[FLOOR])?.p50, ours?.p50, ...PARTS.map((part) => ours?.profile?.[part])];
  return [row.name, ...values.map((value) => (value === undefined || !Number.isFinite(value) ? '' : figure(value)))];
}

function memoryCell({ all, bridge }: Memory = { all: 0, bridge: 0 }): string {
  return bridge > 0 ? `${figure(all)} (${figure(all - bridge)})` : figure(all);
}

function comparison(
  contenders: Results['contenders'],
  rows: RowResult[],
  of: 'p50' | 'tokens',
  cell: (figures: Figures, row: RowResult) => string,
): string {
  const lines = rows.map((row) => {
    const [ratio, aim] = [ratioOf(row, of), of === 'p50' ? row.aim.ms : row.aim.tokens];
    const cells = contenders
      .map(({ name }) => row.figures[name])
      .map((each) => (typeof each === 'object' ? cell(each, row) : each ? 'failed' : ''));
    return [
      row.name,
      Number.isFinite(ratio) ? `**${ratio.toFixed(ratio < 1 ? 2 : 1)}×**` : '',
      aim ? `${aim}×${ratio < aim ? ', missed' : ''}` : '',
      ...cells,
    ];
  });
  return table(['', 'Ratio', 'Aim', ...contenders.map(({ name }) => name)], lines);
}

export function markdownOf(results: Results): string {
  const { machine, rows, unshared, interfaces } = results;
  const contenders = results.contenders.filter(({ name }) => name !== FLOOR);
  const columns = [...new Set(Object.values(interfaces ?? {}).flatMap(Object.keys))];
  const withCalls = ({ tokens, calls }: Figures, { isTask }: RowResult): string =>
    `${figure(tokens)}${isTask ? ` (${calls})` : ''}`;
  return [
    machine,
    '### Time\n\nMilliseconds: p50, and p95 in brackets.',
    comparison(contenders, rows, 'p50', ({ p50, p95 }) => `${figure(p50)} (${figure(p95)})`),
    '### Floor and profile\n\nMilliseconds. The last four columns are processor time, which runs on several cores at once.',
    table(['', 'Aim', FLOOR, OURS, 'Bridge, hub, host', 'Extension', 'Page', 'Browser'], rows.map(profileLine)),
    '### Tokens\n\nA task includes the catalog, and has its number of calls in brackets.',
    comparison(
      contenders,
      rows.filter(({ aim }) => aim.tokens),
      'tokens',
      withCalls,
    ),
    '### Catalog and memory\n\nIn brackets: the hub and the host, without the stdio bridge.',
    table(
      ['', ...contenders.map(({ name }) => name)],
      [
        ['Catalog, tokens', ...contenders.map(({ catalogTokens }) => figure(catalogTokens))],
        ['Memory after the first row, MB', ...contenders.map(({ megabytes }) => memoryCell(megabytes[0]))],
        ['Memory after the last, MB', ...contenders.map(({ megabytes }) => memoryCell(megabytes.at(-1)))],
      ],
    ),
    ...(unshared
      ? [
          '### A tab that is not shared\n\nMedian milliseconds to load the medium page, while another tab is shared.',
          table(['', ...Object.keys(unshared)], [['Load', ...Object.values(unshared).map(figure)]]),
        ]
      : []),
    ...(interfaces
      ? [
          "### Tabduct's tools and interfaces\n\nMedian milliseconds.",
          table(
            ['', ...columns],
            Object.entries(interfaces).map(([label, row]) => [
              label,
              ...columns.map((column) => (row[column] ? figure(row[column]) : '')),
            ]),
          ),
        ]
      : []),
  ].join('\n\n');
}
