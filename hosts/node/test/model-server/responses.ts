import { openaiError } from './completions.ts';
import { argumentsOf, countOf, pieces, sse, textOf, USAGE } from './wire.ts';

const event = (request, type, rest) => sse({ type, sequence_number: request.sequence++, ...rest }, type);
const response = ({ id, model }, rest) => ({ id: `resp_${id}`, object: 'response', created_at: 1, model, ...rest });

function turnOf({ type, role, content, call_id, output }) {
  if (type === 'reasoning') return [];
  if (type === 'function_call') return { role: 'assistant', text: '', calls: [call_id] };
  if (type === 'function_call_output') {
    return { role: 'tool', answers: call_id, text: textOf(output), images: countOf(output, 'input_image') };
  }
  const images = countOf(content, 'input_image');
  return { role: role === 'developer' ? 'system' : role, text: textOf(content), images };
}

/** Each output item: how it starts, the events that fill it, and what it holds at its end. */
function* itemsOf({ thinking, text, calls }, id) {
  if (thinking) {
    const part = { type: 'summary_text', text: thinking };
    yield [
      { type: 'reasoning', id: `rs_${id}`, summary: [] },
      [
        ['reasoning_summary_part.added', { summary_index: 0, part: { ...part, text: '' } }],
        ...pieces(thinking).map((delta) => ['reasoning_summary_text.delta', { summary_index: 0, delta }]),
        ['reasoning_summary_part.done', { summary_index: 0, part }],
      ],
      { summary: [part], encrypted_content: `sealed-${id}` },
    ];
  }
  if (text) {
    yield [
      { type: 'message', id: `msg_${id}`, role: 'assistant', status: 'in_progress', content: [] },
      pieces(text).map((delta) => ['output_text.delta', { content_index: 0, delta }]),
      { status: 'completed', content: [{ type: 'output_text', text, annotations: [] }] },
    ];
  }
  for (const call of calls) {
    yield [
      { type: 'function_call', id: `fc_${call.id}`, call_id: `call_${call.id}`, name: call.name, arguments: '' },
      pieces(argumentsOf(call)).map((delta) => ['function_call_arguments.delta', { delta }]),
      { status: 'completed', arguments: argumentsOf(call) },
    ];
  }
}

/** OpenAI Responses. */
export const responses = {
  error: openaiError,
  streamError: (message, request) => event(request, 'error', { code: 'server_error', message, param: null }),
  read: (body) => ({ tools: (body.tools ?? []).map(({ name }) => name), turns: body.input.flatMap(turnOf) }),
  fault({ store, input }) {
    const lost = input.find(({ type, encrypted_content }) => type === 'reasoning' && !encrypted_content);
    if (store === false && lost) return `Item with id '${lost.id}' not found. Items are not persisted.`;
  },
  *stream(reply, request) {
    yield event(request, 'response.created', { response: response(request, { status: 'in_progress', output: [] }) });
    for (const [output_index, [item, events, done]] of [...itemsOf(reply, request.id)].entries()) {
      yield event(request, 'response.output_item.added', { output_index, item });
      for (const [type, rest] of events) {
        yield event(request, `response.${type}`, { item_id: item.id, output_index, ...rest });
      }
      yield event(request, 'response.output_item.done', { output_index, item: { ...item, ...done } });
    }
  },
  *end({ finish }, request) {
    const reason = { length: 'max_output_tokens', refusal: 'content_filter' }[finish];
    const status = reason ? 'incomplete' : 'completed';
    const usage = {
      input_tokens: USAGE.input,
      input_tokens_details: { cached_tokens: USAGE.cached },
      output_tokens: USAGE.output,
      output_tokens_details: { reasoning_tokens: 0 },
    };
    const ended = response(request, { status, incomplete_details: reason ? { reason } : null, usage });
    yield event(request, `response.${status}`, { response: ended });
  },
};
