import { argumentsOf, countOf, partsOf, pieces, sse, textOf, USAGE } from './wire.ts';

const event = (data) => sse(data, data.type);
const ERRORS = { 400: 'invalid_request_error', 401: 'authentication_error', 429: 'rate_limit_error' };
const error = (status, message) => ({ type: 'error', error: { type: ERRORS[status] ?? 'api_error', message } });

function* block(index, content_block, deltas) {
  yield event({ type: 'content_block_start', index, content_block });
  for (const delta of deltas) yield event({ type: 'content_block_delta', index, delta });
  yield event({ type: 'content_block_stop', index });
}

function turnsOf({ role, content }) {
  const parts = partsOf(content);
  const results = parts.filter(({ type }) => type === 'tool_result');
  const turns = results.map((result) => ({
    role: 'tool',
    answers: result.tool_use_id,
    text: textOf(result.content),
    images: countOf(result.content, 'image'),
  }));
  if (results.length === parts.length) return turns;
  const calls = parts.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
  return [...turns, { role, text: textOf(content), images: countOf(content, 'image'), calls }];
}

/** Anthropic Messages. */
export const anthropic = {
  error,
  streamError: (message) => event({ type: 'error', error: { type: 'overloaded_error', message } }),
  read: (body) => ({
    tools: (body.tools ?? []).map(({ name }) => name),
    turns: [{ role: 'system', text: textOf(body.system) }, ...body.messages.flatMap(turnsOf)],
  }),
  fault(body) {
    const parts = body.messages.flatMap(({ content }) => partsOf(content));
    if (parts.some(({ type, text }) => type === 'text' && !text.trim())) return 'text blocks must be non-empty';
    if (parts.some(({ type, input }) => type === 'tool_use' && input?.constructor !== Object)) {
      return 'tool_use.input: Input should be a valid dictionary';
    }
    if (parts.some(({ type, signature }) => type === 'thinking' && !signature)) return 'thinking.signature: required';
    if (JSON.stringify(body).split('"cache_control":').length > 5) return 'A maximum of 4 blocks with cache_control';
  },
  *stream({ thinking, text, calls }, { id, model }) {
    const usage = {
      input_tokens: USAGE.input - USAGE.cached,
      cache_read_input_tokens: USAGE.cached,
      cache_creation_input_tokens: 0,
      output_tokens: 1,
    };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], stop_reason: null };
    yield event({ type: 'message_start', message: { ...message, usage } });
    yield event({ type: 'ping' });
    let index = 0;
    if (thinking) {
      yield* block(index++, { type: 'thinking', thinking: '' }, [
        ...pieces(thinking).map((piece) => ({ type: 'thinking_delta', thinking: piece })),
        { type: 'signature_delta', signature: `signed-${id}` },
      ]);
    }
    const words = pieces(text).map((piece) => ({ type: 'text_delta', text: piece }));
    if (text) yield* block(index++, { type: 'text', text: '' }, words);
    for (const call of calls) {
      const deltas = pieces(argumentsOf(call)).map((partial_json) => ({ type: 'input_json_delta', partial_json }));
      yield* block(index++, { type: 'tool_use', id: `toolu_${call.id}`, name: call.name, input: {} }, deltas);
    }
  },
  *end({ finish, calls }) {
    const usual = calls.length > 0 ? 'tool_use' : 'end_turn';
    const delta = { stop_reason: { length: 'max_tokens', refusal: 'refusal' }[finish] ?? usual, stop_sequence: null };
    yield event({ type: 'message_delta', delta, usage: { output_tokens: USAGE.output } });
    yield event({ type: 'message_stop' });
  },
};
