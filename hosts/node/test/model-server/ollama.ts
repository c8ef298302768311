import { completions } from './completions.ts';
import { pieces, USAGE } from './wire.ts';

const line = ({ model }, message, rest = { done: false }) =>
  `${JSON.stringify({ model, created_at: '2026-01-01T00:00:00Z', message: { role: 'assistant', content: '', ...message }, ...rest })}\n`;

/** Ollama's own chat API. It parses a tool call itself and sends it whole, so a malformed one ends in an error. */
export const ollama = {
  contentType: 'application/x-ndjson',
  error: (_status, error) => ({ error }),
  streamError: (error) => `${JSON.stringify({ error })}\n`,
  read: completions.read,
  fault: ({ messages }) =>
    messages.some(({ content }) => typeof content !== 'string') && 'json: cannot unmarshal array into a string',
  *stream({ thinking, text, calls }, request) {
    for (const piece of pieces(thinking)) yield line(request, { thinking: piece });
    for (const content of pieces(text)) yield line(request, { content });
    for (const [index, { id, name, input = {}, raw }] of calls.entries()) {
      if (raw) yield ollama.streamError(`error parsing tool call: raw='${raw}'`);
      else yield line(request, { tool_calls: [{ id: `call_${id}`, function: { index, name, arguments: input } }] });
    }
  },
  *end({ finish, calls }, request) {
    if (calls.some(({ raw }) => raw)) return;
    const counts = { prompt_eval_count: USAGE.input, eval_count: USAGE.output };
    yield line(request, {}, { done: true, done_reason: finish === 'length' ? 'length' : 'stop', ...counts });
  },
};
