import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { until } from '../rig/index.ts';

const AXE = createRequire(import.meta.url).resolve('axe-core/axe.min.js');
/** The schemes differ only in colour, so the other rules run once. */
const RULES = { light: undefined, dark: ['color-contrast', 'link-in-text-block'] };

export async function shows(page, text) {
  let seen = '';
  const isShown = async () => {
    seen = await page.text();
    if (!(typeof text === 'string' ? seen.includes(text) : text.test(seen))) throw new Error(`It shows:\n${seen}`);
    return seen;
  };
  return until(isShown, { what: `the screen to show ${text}` });
}

/** Waits for a value, and fails with the difference. */
export function becomes(read, expected) {
  const isEqual = async () => assert.deepEqual(await read(), expected) ?? true;
  return until(isEqual, { what: JSON.stringify(expected) });
}

export const consentOf = async (browser) => (await browser.view()).consent;

export const sharedTabs = async (browser) => (await consentOf(browser)).shares.map(({ tab, scope }) => tab ?? scope);

/** Starts a call that waits for a person, and resolves once its card is there. */
export async function raiseCard(rig, call) {
  const before = (await rig.view()).cards.length;
  const reply = call();
  // A test that leaves the card unanswered closes the client under the call.
  reply.catch(() => {});
  await until(async () => (await rig.view()).cards.length > before, { what: 'a card' });
  return { reply };
}

/** Picks an option of a `select` as its list would. The list itself is a window of the system's, out of CDP's reach. */
export function choose(page, name, option) {
  const pick = (name, option) => {
    const select = [...document.querySelectorAll('select')].find(
      (each) => (each.ariaLabel ?? each.labels[0]?.textContent) === name,
    );
    select.value = [...select.options].find(({ text }) => text.includes(option)).value;
    return select.dispatchEvent(new Event('change', { bubbles: true }));
  };
  return until(() => page.evaluate(pick, name, option), { what: `${option} in ${name}` });
}

export async function tabTo(page, name) {
  const focusedName = () =>
    page.evaluate(() => {
      const focused = document.activeElement;
      return focused.ariaLabel ?? (focused.labels?.[0] ?? focused).textContent.trim();
    });
  await until(() => page.has(name), { what: `the control ${name}` });
  for (let presses = 0; (await focusedName()) !== name; presses++) {
    assert.ok(presses < 100, `Tab never reaches ${name}`);
    await page.key('Tab');
  }
}

/** axe-core finds nothing in light or dark, and Tab reaches every control and shows where it is. */
export async function assertAccessible(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(`{ ${readFileSync(AXE, 'utf8')} }`);
  for (const [scheme, runOnly] of Object.entries(RULES)) {
    await page.colorScheme(scheme);
    const violations = await page.evaluate(
      async (options) =>
        (await window.axe.run(options)).violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
        ),
      { resultTypes: ['violations'], runOnly },
    );
    assert.deepEqual(violations, [], scheme);
  }
  const count = await page.evaluate(() => {
    const controls = [...document.querySelectorAll('a, button, input, select, summary, textarea, [tabindex]')];
    window.unreached = new Set(controls.filter((each) => !each.disabled && each.checkVisibility()));
    addEventListener('keyup', () => {
      if (getComputedStyle(document.activeElement).outlineStyle === 'solid')
        window.unreached.delete(document.activeElement);
    });
    // Past the last control the focus would leave the page, so start from the first.
    const [first] = window.unreached;
    first.focus();
    window.unreached.delete(first);
    return window.unreached.size;
  });
  for (let presses = 0; presses < count; presses++) await page.key('Tab');
  assert.deepEqual(await page.evaluate(() => [...window.unreached].map((each) => each.outerHTML)), []);
}

export const badgeOf = (browser) => browser.worker.evaluate('chrome.action.getBadgeText({})');

export const notificationsOf = async (browser) =>
  Object.keys(await browser.worker.evaluate('chrome.notifications.getAll()'));

/** The title of the tab's group, with a plain space, or null. */
export function groupOf(tab) {
  return tab.browser.worker.evaluate(async (id) => {
    const { groupId } = await chrome.tabs.get(id);
    return groupId < 0 ? null : (await chrome.tabGroups.get(groupId)).title.replace('\u00a0', ' ');
  }, tab.chromeId);
}
