import assert from 'node:assert/strict';

/** Calls a tool that must fail with that code, and resolves with the error's text. */
export async function refused(tab, tool, args, code) {
  const { isError, text } = await tab.call(tool, args);
  assert.ok(isError && text.startsWith(`${code}:`), `expected ${code}, got: ${text}`);
  return text;
}

export const act = (tab, ...steps) => tab.ok('act', { steps });

/** A script that keeps the named events in `log`, as `type@id`. */
export const logging = (types) =>
  `<script>log = []; for (const type of '${types}'.split(' ')) document.addEventListener(type, (e) => e.target.id && log.push(type + '@' + e.target.id), true)</script>`;

export const fieldValue = (tab, selector) => tab.evaluate((each) => document.querySelector(each).value, selector);
export const logOf = (tab) => tab.evaluate(() => log);
