import { argumentsOf, countOf, pieces, sse, textOf, USAGE } from './wire.ts';

const chunk = ({ id, model }, rest) =>
  sse({ id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 1, model, ...rest });
const choice = (request, delta, finish_reason = null) =>
  chunk(request, { choices: [{ index: 0, delta, finish_reason }] });

function format({ opening = [], thought, extraUsage, ...rest }) {
  return {
    read: (body) => ({
      tools: (body.tools ?? []).map((tool) => tool.function.name),
      turns: body.messages.map(({ role, content, tool_calls, tool_call_id, images }) => ({
        role: role === 'developer' ? 'system' : role,
        text: textOf(content),
        images: images?.length ?? countOf(content, 'image_url'),
        calls: tool_calls?.map(({ id }) => id),
        answers: tool_call_id,
      })),
    }),
    *stream({ thinking, text, calls }, request) {
      yield* opening;
      yield choice(request, { role: 'assistant', content: '' });
      for (const piece of pieces(thinking)) yield choice(request, thought(piece));
      for (const content of pieces(text)) yield choice(request, { content });
      for (const [index, call] of calls.entries()) {
        const start = { index, id: `call_${call.id}`, type: 'function', function: { name: call.name, arguments: '' } };
        yield choice(request, { tool_calls: [start] });
        for (const piece of pieces(argumentsOf(call))) {
          yield choice(request, { tool_calls: [{ index, function: { arguments: piece } }] });
        }
      }
    },
    *end({ finish, calls }, request) {
      const usual = calls.length > 0 ? 'tool_calls' : 'stop';
      yield choice(request, {}, { length: 'length', refusal: 'content_filter' }[finish] ?? usual);
      const usage = {
        prompt_tokens: USAGE.input,
        completion_tokens: USAGE.output,
        total_tokens: USAGE.input + USAGE.output,
        prompt_tokens_details: { cached_tokens: USAGE.cached },
        ...extraUsage,
      };
      yield chunk(request, { choices: [], usage });
      yield 'data: [DONE]\n\n';
    },
    ...rest,
  };
}

export const openaiError = (status, message) => ({
  error: {
    message,
    type: status >= 500 ? 'server_error' : 'invalid_request_error',
    param: null,
    code: { 401: 'invalid_api_key', 429: 'rate_limit_exceeded' }[status] ?? null,
  },
});

/** OpenAI Chat Completions, with thoughts where compatible servers put them. */
export const completions = format({
  thought: (reasoning_content) => ({ reasoning_content }),
  error: openaiError,
  streamError: (message) => sse(openaiError(500, message)),
});

/** OpenRouter's dialect: comments to keep the connection, thoughts with details, a cost, and numbered errors. */
export const openrouter = format({
  opening: [': OPENROUTER PROCESSING\n\n'],
  thought: (text) => ({ reasoning: text, reasoning_details: [{ type: 'reasoning.text', text, index: 0 }] }),
  extraUsage: { cost: 0.002 },
  error: (code, message) => ({ error: { code, message } }),
  streamError: (message, request) =>
    chunk(request, {
      error: { code: 'server_error', message },
      choices: [{ index: 0, delta: { content: '' }, finish_reason: 'error' }],
    }),
});
