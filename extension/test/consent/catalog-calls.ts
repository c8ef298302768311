import assert from 'node:assert/strict';
import { declarations } from '../../../protocol/generated/declarations.ts';

/**
 * Calls that cover the catalog: each tool with the arguments that it needs, then once more for each value of each
 * other argument. A new tool joins by itself, and one with a new required argument fails until it has a sample.
 * `fixedByTool` holds arguments that keep one value in all of a tool's calls.
 */
export function catalogCalls(samples, fixedByTool) {
  const valuesOf = (name, schema) => samples[name] ?? schema.enum ?? (schema.type === 'boolean' ? [true] : []);
  return Object.values(declarations).flatMap(({ name, inputSchema: { properties, required = [] } }) => {
    const needed = required.map((argument) => {
      const [value] = valuesOf(argument, properties[argument]);
      assert.notEqual(value, undefined, `Give the canary test a sample for ${name}'s ${argument}.`);
      return [argument, value];
    });
    const fixed = ['tabId', 'timeoutMs']
      .filter((argument) => argument in properties)
      .map((argument) => [argument, samples[argument][0]]);
    const own = fixedByTool[name] ?? {};
    const base = { ...Object.fromEntries([...needed, ...fixed]), ...own };
    const variants = Object.entries(properties).flatMap(([argument, schema]) =>
      valuesOf(argument, schema)
        .filter((value) => value !== base[argument] && !(argument in own))
        .map((value) => ({ ...base, [argument]: value })),
    );
    return [base, ...variants].map((args) => ({ tool: name, args, changes: declarations[name].changes }));
  });
}
