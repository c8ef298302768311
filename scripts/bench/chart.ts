import type { RowResult } from './race.ts';
import { ratioOf } from './report.ts';

const [WIDTH, LINE, LABELS, PER_DOUBLING] = [760, 22, 250, 70];
const EVEN = LABELS + 2 * PER_DOUBLING;

/** Speed against the best peer, on a scale of doublings so that a loss looks as large as the same win. */
export function chartOf(rows: RowResult[]): string {
  const height = (rows.length + 2) * LINE;
  const xOf = (ratio: number): number =>
    Math.round(Math.min(Math.max(EVEN + Math.log2(ratio) * PER_DOUBLING, LABELS), WIDTH - 50));
  const grid = [0.5, 1, 2, 4, 8, 16].map(
    (ratio) =>
      `<path d="M${xOf(ratio)} ${LINE}V${height - 8}" stroke="${ratio === 1 ? '#555' : '#ddd'}"/><text x="${xOf(ratio)}" y="16" text-anchor="middle">${ratio}×</text>`,
  );
  const bars = rows.map((row, index) => {
    const [ratio, y] = [ratioOf(row, 'p50'), (index + 1.5) * LINE];
    const [from, to] = [Math.min(EVEN, xOf(ratio)), Math.max(EVEN, xOf(ratio))];
    return `<text x="10" y="${y + 12}">${row.name}</text><rect x="${from}" y="${y}" width="${to - from}" height="15" fill="${ratio < 1 ? '#c2410c' : '#1d6fd6'}"/><text x="${to + 5}" y="${y + 12}">${ratio.toFixed(1)}×</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13" fill="#222">
<title>How many times faster Tabduct is than the best peer</title>
<rect width="100%" height="100%" fill="#fff"/>
${[...grid, ...bars].join('\n')}
</svg>\n`;
}
