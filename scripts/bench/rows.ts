import assert from 'node:assert/strict';
import { until } from '../../hosts/node/src/trial/until.ts';
import { missingControls, missingFrom, missingText, VISIBLE_PARTS, type VisibleParts } from './completeness.ts';
import { type Driver, refOf } from './drivers/driver.ts';
import { FIELDS } from './pages.ts';

/** One contender's go at a row. */
export interface Turn {
  driver: Driver;
  isTabduct: boolean;
  urls: Record<string, string>;
  round: number;
  /** The outline of the row's page, taken once before the rounds. */
  outline: string;
  /** Reads the page's own state. */
  inPage<T>(expression: string, url?: string): Promise<T>;
}

export interface Row {
  name: string;
  /** The page that is open before the first round. */
  page: string;
  rounds: number;
  /** How many times faster, or fewer tokens, than the best peer is the aim. */
  aim: { ms?: number; tokens?: number };
  /** The catalog's tokens count too. */
  isTask?: boolean;
  needs?: keyof Driver;
  needsOutline?: boolean;
  /** Only the calls in here are counted. Resolves with what `verify` needs. */
  run(turn: Turn): Promise<unknown>;
  /** Throws unless the page shows that it happened. */
  verify(turn: Turn, result: unknown): unknown;
}

function outlineRow(page: string, rounds: number, aim: Row['aim']): Row {
  return {
    name: `Whole outline, ${page}`,
    page,
    rounds,
    aim,
    run: ({ driver }) => driver.outline(),
    async verify({ driver, isTabduct, round, inPage }, outline): Promise<void> {
      assert.match(String(outline), driver.ref);
      if (!isTabduct || round > 0) return;
      assert.deepEqual(missingFrom(String(outline), await inPage<VisibleParts>(VISIBLE_PARTS)).slice(0, 20), []);
    },
  };
}

function controlsRow(page: string, rounds: number): Row {
  return {
    name: `Controls only, ${page}`,
    page,
    rounds,
    aim: { tokens: 1.5 },
    needs: 'controls',
    run: async ({ driver }) => driver.controls?.(),
    async verify({ driver, isTabduct, round, inPage }, outline): Promise<void> {
      if (!isTabduct || round > 0) return assert.match(String(outline), driver.ref);
      assert.deepEqual(missingControls(String(outline), await inPage<VisibleParts>(VISIBLE_PARTS)), []);
    },
  };
}

function clickRow(
  name: string,
  way: 'clickAtOnce' | 'clickAndSettle' | 'clickTrusted',
  rounds: number,
  ms: number,
): Row {
  return {
    name,
    page: 'actions',
    rounds,
    aim: { ms },
    needs: way,
    needsOutline: true,
    run: async ({ driver, outline }) => driver[way]?.(refOf(driver, outline, /button "Tally up"/)),
    async verify({ inPage, isTabduct, round }, reply): Promise<void> {
      await until(() => inPage(`tally.textContent === '${round + 1}'`), { timeoutMs: 2000 });
      if (way === 'clickTrusted') assert.equal(await inPage('wasTrusted'), true);
      if (way === 'clickAndSettle' && isTabduct)
        assert.match(String(reply), new RegExp(`^[~+] +"${round + 1}\\b`, 'm'));
    },
  };
}

function typingRow(name: string, count: number, rounds: number): Row {
  const texts = (round: number): string[] => FIELDS.slice(0, count).map((field) => `${field} ${round}`);
  return {
    name,
    page: 'actions',
    rounds,
    aim: { ms: 3 },
    needsOutline: true,
    run: ({ driver, outline, round }) =>
      driver.act(
        texts(round).map((text, index) => ({
          action: 'type',
          ref: refOf(driver, outline, new RegExp(`textbox "${FIELDS[index]} entry"`)),
          text,
        })),
      ),
    async verify({ inPage, round }): Promise<void> {
      const values = await inPage<string[]>("[...document.querySelectorAll('.entry')].map((field) => field.value)");
      assert.deepEqual(values.slice(0, count), texts(round));
    },
  };
}

export const ROWS: Row[] = [
  outlineRow('small', 20, { ms: 2 }),
  outlineRow('medium', 20, { ms: 2, tokens: 2 }),
  outlineRow('large', 5, { ms: 5, tokens: 2 }),
  outlineRow('huge', 3, { ms: 5 }),
  controlsRow('medium', 20),
  controlsRow('large', 5),
  clickRow('Click, no settling', 'clickAtOnce', 30, 3),
  clickRow('Click, trusted', 'clickTrusted', 30, 2),
  clickRow('Click, with settling', 'clickAndSettle', 10, 5),
  typingRow('Type', 1, 15),
  typingRow('Ten-field form', 10, 5),
  {
    name: 'List tabs',
    page: 'medium',
    rounds: 30,
    aim: {},
    run: ({ driver }) => driver.listTabs(),
    verify: (_turn, list) => assert.match(String(list), /general\.html/),
  },
  {
    name: 'Evaluate',
    page: 'medium',
    rounds: 12,
    aim: { ms: 1 },
    run: ({ driver, round }) => driver.evaluate(`document.title.length * 1000 + ${round}`),
    verify: async ({ inPage, round }, result) =>
      assert.ok(String(result).includes(String((await inPage<number>('document.title.length')) * 1000 + round))),
  },
  {
    name: 'Page text, large',
    page: 'large',
    rounds: 8,
    aim: { ms: 1 },
    run: ({ driver }) => driver.pageText(),
    async verify({ isTabduct, round, inPage }, text): Promise<void> {
      assert.match(String(text), /Truth Value Testing.*Recommended configuration/s);
      if (!isTabduct || round > 0) return;
      assert.deepEqual(missingText(String(text), await inPage<VisibleParts>(VISIBLE_PARTS)).slice(0, 20), []);
    },
  },
  {
    name: 'Screenshot',
    page: 'medium',
    rounds: 12,
    aim: { ms: 1 },
    run: async ({ driver }) => (await driver.screenshot()).images,
    verify: (_turn, images) => assert.equal(images, 1),
  },
  {
    name: 'Navigate, medium',
    page: 'blank',
    rounds: 12,
    aim: { ms: 1 },
    run: ({ driver, urls, round }) => driver.navigate(`${urls.medium}?${round}`),
    verify: async ({ inPage, urls, round }) =>
      assert.ok(await inPage('!!document.querySelector("footer")', `${urls.medium}?${round}`)),
  },
];
