// What the formats share.

export const USAGE = { input: 1200, cached: 200, output: 30 };

export const sse = (data, event?) => `${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`;

/** Providers cut text and arguments anywhere. */
export const pieces = (text = '') => text.match(/.{1,7}/gsu) ?? [];

/** `raw` is the text of the arguments, for a call that is malformed. */
export const argumentsOf = (call) => call.raw ?? JSON.stringify(call.input ?? {});

export const partsOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));

export const textOf = (content) =>
  partsOf(content)
    .flatMap((part) => part.text ?? [])
    .join('\n');

export const countOf = (content, type) => partsOf(content).filter((part) => part.type === type).length;

/** The rules by which every provider refuses a request. `turns` is what a format's `read` gives. */
export function faultOf({ turns, tools }) {
  const badName = tools.find((name) => !/^[\w-]{1,64}$/.test(name));
  if (badName) return `Invalid tool name ${badName}.`;
  const open = new Set();
  for (const { role, calls = [], answers } of turns) {
    if (role === 'tool' && !open.delete(answers)) return `No tool call found for the result ${answers}.`;
    if (role === 'user' && open.size > 0) break;
    for (const id of calls) open.add(id);
  }
  return open.size > 0 ? `No result found for the tool call ${[...open][0]}.` : undefined;
}
