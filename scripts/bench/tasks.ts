import assert from 'node:assert/strict';
import { type Driver, refOf, refsOf, type Step } from './drivers/driver.ts';
import { FIELDS, TRACKING, WANTED_ORDER } from './pages.ts';
import type { Row, Turn } from './rows.ts';

const MAX_READS = 5;
const TODOS = ['Water the plants', 'Call the dentist', 'Book a table'];

/** The reply itself if it shows what the agent needs next, so that a product pays for a read only when it must. */
async function seeing(driver: Driver, reply: string, needed: RegExp): Promise<string> {
  let seen = reply;
  // A product that does not wait for the page may read it too early.
  for (let reads = 0; reads < MAX_READS && !needed.test(seen); reads++) seen = await driver.outline();
  assert.match(seen, needed);
  return seen;
}

async function controlsAfter(driver: Driver, reply: string, name: RegExp): Promise<string> {
  return refsOf(driver, reply, name).length > 0 ? reply : (driver.controls ?? driver.outline)();
}

function task(name: string, run: Row['run'], verify: Row['verify']): Row {
  return { name: `Task: ${name}`, page: 'blank', rounds: 3, aim: { ms: 2, tokens: 2 }, isTask: true, run, verify };
}

async function fillForm({ driver, urls }: Turn): Promise<string> {
  const form = await controlsAfter(driver, await driver.navigate(`${urls.form}`, true), /Register/);
  const ref = (role: string, name: string): string => refOf(driver, form, new RegExp(`${role} "${name}`));
  const steps: Step[] = [
    ...FIELDS.slice(0, 6).map((name): Step => ({ action: 'type', ref: ref('textbox', name), text: `My ${name}` })),
    { action: 'select', ref: ref('(?:combobox|select)', 'Size'), text: 'Large' },
    { action: 'check', ref: ref('checkbox', 'Accept') },
    { action: 'click', ref: ref('button', 'Register') },
  ];
  return seeing(driver, await driver.act(steps, true), /Thank you/);
}

async function workTodos({ driver, urls }: Turn): Promise<string> {
  const start = await controlsAfter(driver, await driver.navigate(`${urls.small}`, true), /textbox/);
  const ref = refOf(driver, start, /textbox/);
  const added = await driver.act(
    TODOS.map((text) => ({ action: 'type', ref, text, submit: true })),
    true,
  );
  const list = await seeing(driver, added, /checkbox.*Water the plants.*checkbox.*Call the dentist/s);
  const box = refsOf(driver, list.slice(0, list.lastIndexOf('Call the dentist')), /checkbox/).at(-1) ?? '';
  return seeing(driver, await driver.act([{ action: 'click', ref: box }], true), /\b2\b.*items left/s);
}

async function pageThrough({ driver, urls }: Turn): Promise<string> {
  let page = await seeing(driver, await driver.navigate(`${urls.table}`, true), /A-1000/);
  const next = refOf(driver, page, /button "Next page"/);
  for (let turned = 1; !page.includes(WANTED_ORDER.id) && turned < 10; turned++) {
    page = await seeing(driver, await driver.act([{ action: 'click', ref: next }], true), new RegExp(`A-10${turned}9`));
  }
  return page;
}

async function copyAcross({ driver, urls }: Turn): Promise<string> {
  const parcel = await seeing(driver, await driver.navigate(`${urls.parcel}`, true), /Tracking number/);
  const text = /ZX-[\w-]+/.exec(parcel)?.[0] ?? '';
  const form = await controlsAfter(driver, await driver.openTab(`${urls.tracker}`, true), /textbox/);
  const steps: Step[] = [
    { action: 'type', ref: refOf(driver, form, /textbox/), text },
    { action: 'click', ref: refOf(driver, form, /button "Track"/) },
  ];
  return seeing(driver, await driver.act(steps, true), /Found/);
}

export const TASKS: Row[] = [
  task('fill and submit a form', fillForm, async ({ inPage, urls }) => {
    const typed = Object.fromEntries(FIELDS.slice(0, 6).map((name) => [name, `My ${name}`]));
    assert.deepEqual(await inPage('sent', urls.form), { ...typed, Size: 'Large', Terms: 'on' });
  }),
  task('work a todo list', workTodos, async ({ inPage, urls }) => {
    const state =
      "[...document.querySelectorAll('#todo-list li')].map((item) => [item.innerText.trim(), item.className])";
    assert.deepEqual(
      await inPage(state, urls.small),
      TODOS.map((todo, index) => [todo, index === 1 ? 'completed' : '']),
    );
    await inPage('localStorage.clear()', urls.small);
  }),
  task(
    'find a fact in a long document',
    async ({ driver, urls }) => driver.navigate(`${urls.large}`).then(() => driver.search('lowest limit')),
    (_turn, found) => assert.match(String(found), /640/),
  ),
  task('page through a table', pageThrough, async ({ inPage, urls }, page) => {
    assert.ok(String(page).includes(WANTED_ORDER.customer));
    assert.equal(await inPage('page', urls.table), 4);
  }),
  task('copy between two tabs', copyAcross, async ({ driver, inPage, urls }) => {
    assert.equal(await inPage('found.textContent', urls.tracker), `Found ${TRACKING}`);
    await driver.closeTab();
  }),
];
