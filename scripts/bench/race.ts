import type { Contender } from './contenders.ts';
import { type Cost, percentile } from './meter.ts';
import { machineAtRest, type Profile, startProfile } from './processes.ts';
import type { Row, Turn } from './rows.ts';
import { inPage } from './stage.ts';

export interface Figures extends Omit<Cost, 'ms'> {
  p50: number;
  p95: number;
  /** Tabduct's, from one more round that is not timed, since looking at the processes disturbs them. */
  profile?: Profile;
}

export interface RowResult extends Pick<Row, 'name' | 'aim' | 'isTask'> {
  /** By contender. Text in place of figures says why it failed. */
  figures: Record<string, Figures | string>;
}

interface Lane {
  contender: Contender;
  outline: string;
  times: number[];
  cost?: () => Cost;
  profile?: Profile;
  failure?: string;
}

/** Runs one row. The contenders take turns, in an order that rotates, after a round that is not counted. */
export async function race(
  row: Row,
  contenders: Contender[],
  urls: Record<string, string>,
  rounds: number,
): Promise<RowResult> {
  const url = urls[row.page] ?? '';
  const lanes = contenders
    .filter(({ driver }) => !row.needs || driver[row.needs])
    .map((contender): Lane => ({ contender, outline: '', times: [] }));
  const attempt = async (lane: Lane, work: () => Promise<void>): Promise<void> => {
    if (lane.failure) return;
    await work().catch((error: Error) => {
      lane.failure = error.message;
    });
  };
  for (const lane of lanes) {
    await attempt(lane, async () => {
      const { driver, cdp } = lane.contender;
      await driver.navigate(url);
      await inPage(
        cdp,
        url,
        "new Promise((done) => document.readyState === 'complete' ? done() : addEventListener('load', done)).then(() => document.fonts.ready).then(() => 0)",
      );
      if (row.needsOutline) lane.outline = await driver.outline();
    });
  }
  for (let round = 0; round <= rounds + 1; round++) {
    const first = round % lanes.length;
    for (const lane of [...lanes.slice(first), ...lanes.slice(0, first)]) {
      if (round > rounds && !lane.contender.name.startsWith('Tabduct')) continue;
      const { driver, meter, cdp, name, dir } = lane.contender;
      const turn: Turn = {
        driver,
        isTabduct: name.startsWith('Tabduct'),
        urls,
        round,
        outline: lane.outline,
        inPage: (expression, at = url) => inPage(cdp, at, expression),
      };
      await attempt(lane, async () => {
        await machineAtRest();
        const endProfile = round > rounds ? startProfile(dir) : undefined;
        const { value, ms, cost } = await meter.measure(() => row.run(turn));
        lane.profile = endProfile?.();
        await row.verify(turn, value);
        if (round > 0 && !endProfile) lane.times.push(ms);
        lane.cost = cost;
      });
    }
  }
  const figures = lanes.map((lane) => [lane.contender.name, lane.failure ?? figuresOf(lane, row)]);
  return { name: row.name, aim: row.aim, isTask: row.isTask, figures: Object.fromEntries(figures) };
}

function figuresOf({ contender, times, cost, profile }: Lane, { isTask }: Row): Figures {
  const { calls = 0, tokens = 0 } = cost?.() ?? {};
  return {
    p50: percentile(times, 0.5),
    p95: percentile(times, 0.95),
    calls,
    profile,
    tokens: tokens + (isTask ? contender.catalogTokens : 0),
  };
}
