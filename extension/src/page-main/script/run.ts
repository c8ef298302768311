// These functions are sent to pages as source, so they refer to nothing outside themselves.

import { describe } from '../describe.ts';

export type ScriptResult =
  | { returned: string }
  | { threw: string }
  /** None of the code ran. */
  | { syntaxError: string }
  | { refused: 'policy' | 'late' };

async function settle(
  run: (args: unknown) => unknown,
  describeValue: typeof describe,
  argsJson: string,
  maxChars: number,
): Promise<ScriptResult> {
  try {
    const value = await run(JSON.parse(argsJson));
    return { returned: value === '' ? '""' : describeValue(value, { maxChars, maxDepth: 100, runsPageCode: true }) };
  } catch (error) {
    return { threw: describeValue(error, { maxChars: 2000, maxDepth: 4, runsPageCode: true }) };
  }
}

/**
 * A program whose value is a promise of a `ScriptResult`. Its first act is to ask the isolated world, by the event
 * `ticket`, whether this is still the right document and time. The code starts on line 1, as stacks then say.
 */
export function programOf(ticket: string, code: string, args: unknown, maxChars: number): string {
  const call = [describe, JSON.stringify(JSON.stringify(args)), maxChars].join(',');
  return `if (dispatchEvent(new Event("${ticket}", { cancelable: true }))) ({ refused: "late" }); else { const tabductScript = async function script(args) { ${code}
}; (${settle})(tabductScript, ${call}); }
//# sourceURL=execute_script`;
}

/** Chrome may run this in the document that replaced the wanted one, so it gets the program from the document itself. */
export function fetchAndRun(ticket: string): ScriptResult | Promise<ScriptResult> {
  let program: unknown;
  const receive = (event: Event): void => {
    program = Reflect.get(event, 'detail');
  };
  addEventListener(`${ticket}:program`, receive, { once: true });
  dispatchEvent(new Event(`${ticket}:fetch`));
  if (typeof program !== 'string') return { refused: 'late' };
  try {
    // biome-ignore lint/security/noGlobalEval: running the approved script is the job.
    return globalThis.eval(program);
  } catch (error) {
    // What the code itself throws comes through the promise.
    return error instanceof SyntaxError ? { syntaxError: error.message } : { refused: 'policy' };
  }
}
