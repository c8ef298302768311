import { cpus, loadavg, totalmem } from 'node:os';

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];

export const spread = (values: number[], digits = 2): string =>
  `median ${quantile(values, 0.5).toFixed(digits)} ms, 99% ${quantile(values, 0.99).toFixed(digits)} ms, ` +
  `longest ${quantile(values, 1).toFixed(digits)} ms (${values.length} samples)`;

/** Runs `work` one after the other, and resolves with the milliseconds that each run took. */
export async function sample(count: number, work: (index: number) => Promise<unknown>): Promise<number[]> {
  const times = [];
  for (let index = 0; index < count; index++) {
    const start = performance.now();
    await work(index);
    times.push(performance.now() - start);
  }
  return times;
}

export function printMachine(): void {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const load = `load ${loadavg()[0].toFixed(1)}`;
  console.log(
    `${cpus().length} x ${cpus()[0].model}, ${memory}, ${process.platform}, Node ${process.version}, ${load}`,
  );
}
