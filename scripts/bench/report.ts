import type { InterfaceFigures } from './interfaces.ts';
import type { Figures, RowResult } from './race.ts';

export interface Results {
  machine: string;
  contenders: { name: string; catalogTokens: number; megabytes: number[] }[];
  rows: RowResult[];
  interfaces?: InterfaceFigures;
}

export const OURS = 'Tabduct';
export const OURS_WITH_DEVTOOLS = 'Tabduct + DevTools';

const figure = (value: number): string =>
  value < 10 && !Number.isInteger(value) ? value.toFixed(1) : Math.round(value).toLocaleString('en');

function table(head: string[], lines: string[][]): string {
  return [head, head.map((_, index) => (index === 0 ? '---' : '--:')), ...lines]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

/** The best peer's figure over ours. Ours is at the default settings, unless the row needs DevTools. */
export function ratioOf({ figures }: RowResult, of: 'p50' | 'tokens'): number {
  const value = (each?: Figures | string): number => (typeof each === 'object' ? each[of] : Number.POSITIVE_INFINITY);
  const peers = Object.entries(figures).filter(([name]) => !name.startsWith(OURS));
  return Math.min(...peers.map(([, each]) => value(each))) / value(figures[OURS] ?? figures[OURS_WITH_DEVTOOLS]);
}

function comparison(
  { contenders }: Results,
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
      `**${ratio.toFixed(ratio < 1 ? 2 : 1)}×**`,
      aim ? `${aim}×${ratio < aim ? ', missed' : ''}` : '',
      ...cells,
    ];
  });
  return table(['', 'Ratio', 'Aim', ...contenders.map(({ name }) => name)], lines);
}

export function markdownOf(results: Results): string {
  const { machine, contenders, rows, interfaces } = results;
  const columns = [...new Set(Object.values(interfaces ?? {}).flatMap(Object.keys))];
  const withCalls = ({ tokens, calls }: Figures, { isTask }: RowResult): string =>
    `${figure(tokens)}${isTask ? ` (${calls})` : ''}`;
  return [
    machine,
    '### Time\n\nMilliseconds: p50, and p95 in brackets.',
    comparison(results, rows, 'p50', ({ p50, p95 }) => `${figure(p50)} (${figure(p95)})`),
    '### Tokens\n\nA task includes the catalog, and has its number of calls in brackets.',
    comparison(
      results,
      rows.filter(({ aim }) => aim.tokens),
      'tokens',
      withCalls,
    ),
    '### Catalog and memory',
    table(
      ['', ...contenders.map(({ name }) => name)],
      [
        ['Catalog, tokens', ...contenders.map(({ catalogTokens }) => figure(catalogTokens))],
        ['Memory after the first row, MB', ...contenders.map(({ megabytes }) => figure(megabytes[0] ?? 0))],
        ['Memory after the last, MB', ...contenders.map(({ megabytes }) => figure(megabytes.at(-1) ?? 0))],
      ],
    ),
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
