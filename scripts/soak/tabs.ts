// 300 real tabs in one browser, under Share Everything.
import assert from 'node:assert/strict';
import { startRig } from '../../extension/test/rig/index.ts';
import { printMachine, sample, spread } from './figures.ts';

const TABS = 300;
const SITES = 10;

const rig = await startRig();
try {
  printMachine();
  for (let index = 0; index < TABS; index++) {
    await rig.open(`<title>Tab ${index}</title><h1>Page ${index}</h1>`, {
      host: `s${index % SITES}.test`,
      active: false,
    });
  }
  await rig.change({ type: 'share_everything' });
  const list = async () => [...(await rig.ok('list_tabs')).matchAll(/^(\S+) "Tab (\d+)"/gm)];
  const [first, ...later] = await sample(51, async () => assert.equal((await list()).length, TABS));
  console.log(`The first list_tabs after Share Everything: ${first.toFixed(0)} ms`);
  console.log(`Later ones: ${spread(later, 1)}`);
  const tabs = await list();
  const outlines = await sample(TABS, async (index) => {
    const [, tabId, number] = tabs[index];
    assert.match(await rig.ok('get_dom_snapshot', { tabId }), new RegExp(`Page ${number}\\b`));
  });
  console.log(`The first outline of each tab: ${spread(outlines, 1)}`);
} finally {
  await rig.close();
}
