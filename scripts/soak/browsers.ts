// 50 fake browsers, each behind a real host, on one hub.
import assert from 'node:assert/strict';
import { Setting } from '../../hosts/node/test/hub/setting.ts';
import { printMachine, sample, spread } from './figures.ts';

const BROWSERS = 50;

const setting = await new Setting().setUp();
try {
  printMachine();
  const ids = Array.from({ length: BROWSERS }, (_, index) => `fake${index}`);
  const [joining] = await sample(1, () => Promise.all(ids.map((id) => setting.host(id).hello())));
  assert.equal((await setting.status()).instances.length, BROWSERS);
  console.log(`${BROWSERS} hosts that start together have joined after ${joining.toFixed(0)} ms`);
  const client = await setting.client();
  const one = await sample(2000, async (index) => {
    const id = ids[index % BROWSERS];
    assert.equal(await client.ok('click', { tabId: `${id}:1` }), `${id} click ${id}:1`);
  });
  console.log(`A call to one browser: ${spread(one)}`);
  const all = await sample(300, async () => {
    assert.deepEqual((await client.ok('list_tabs')).match(/^fake\d+/gm), ids);
  });
  console.log(`list_tabs across all: ${spread(all)}`);
  console.log(`Hub: ${Math.round((await setting.status()).memory.rss / 1e6)} MB resident`);
} finally {
  await setting.close();
}
