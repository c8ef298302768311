import { createParser } from 'eventsource-parser';
import { isRecord } from '../../../../../protocol/wire/json.ts';
import { ModelFailure } from './failure.ts';

type Fields = Record<string, unknown>;

/** What a request can do without, and how a server that refuses it names it. */
const OPTIONAL: { named: RegExp; without: Fields }[] = [
  { named: /stream_options|include_usage/, without: { stream_options: undefined } },
  { named: /\bstream(?:ing)?\b/i, without: { stream_options: undefined, stream: false } },
];
const REFUSALS = [400, 422, 501];
/** Other servers' words for why a reply ended. */
const FINISHES = new Map<unknown, string>([
  ['eos', 'stop'],
  ['eos_token', 'stop'],
  ['model_length', 'length'],
  ['max_tokens', 'length'],
]);
/** For each address, the changes with which it took a request. */
const accepted = new Map<string, Fields>();

/** Many servers have only a part of Chat Completions. This gives the SDK the strict stream that it expects of them. */
export function lenient(send: typeof fetch): typeof fetch {
  return async (url, init) => {
    const request: Fields = JSON.parse(String(init?.body));
    const untried = new Set(OPTIONAL);
    for (let changes = accepted.get(String(url)) ?? {}; ; ) {
      const response = await send(url, { ...init, body: JSON.stringify({ ...request, ...changes }) });
      if (response.ok) {
        accepted.set(String(url), changes);
        return asStream(response);
      }
      const refusal = REFUSALS.includes(response.status) ? await response.clone().text() : '';
      const option = [...untried].find(({ named }) => named.test(refusal));
      if (!option) return response;
      untried.delete(option);
      changes = { ...changes, ...option.without };
    }
  };
}

function asStream(response: Response): Response {
  const events = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(strictEvents(response.url));
  return new Response(events?.pipeThrough(new TextEncoderStream()), response);
}

/** The body decides whether it is a stream or one whole reply, since servers label either as the other. */
function strictEvents(url: string): TransformStream<string, string> {
  let output: TransformStreamDefaultController<string>;
  /** The body so far, until it turns out to be a stream. */
  let whole: string | undefined = '';
  let hasFinished = false;
  const pass = (chunk: Fields): void => {
    const choices = records(chunk.choices).map(toDelta);
    hasFinished ||= choices.some((choice) => choice.finish_reason);
    const error = typeof chunk.error === 'string' ? { message: chunk.error } : chunk.error;
    output.enqueue(`data: ${JSON.stringify(error ? { error } : { choices, usage: chunk.usage })}\n\n`);
  };
  // Only at an end that the server marked. A stream that just stops has broken off.
  const finish = (): void => {
    if (!hasFinished) pass({ choices: [{ finish_reason: 'stop' }] });
  };
  const parser = createParser({
    onEvent({ data }) {
      whole = undefined;
      if (data.trim() === '[DONE]') finish();
      else if (data.trim()) pass(JSON.parse(data));
    },
  });
  return new TransformStream({
    start(controller) {
      output = controller;
    },
    transform(text) {
      if (whole !== undefined) whole += text;
      parser.feed(text);
    },
    flush() {
      parser.feed('\n\n');
      if (whole?.trimStart().startsWith('<')) {
        throw new ModelFailure(`${url} answered with a web page.`, 'Check the base URL.', 'lasting');
      }
      if (!whole?.trimStart().startsWith('{')) return;
      pass(JSON.parse(whole));
      finish();
    },
  });
}

const records = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isRecord) : []);

function toDelta({ delta, message, finish_reason }: Fields): Fields {
  const said = [delta, message].find(isRecord) ?? {};
  const tool_calls = records(said.tool_calls).map((call, index) => {
    const { name, arguments: given } = isRecord(call.function) ? call.function : {};
    const text = typeof given === 'string' ? given : JSON.stringify(given ?? undefined);
    return { ...call, ...(said === message && { index }), function: { name, arguments: text } };
  });
  return {
    delta: { ...said, role: undefined, tool_calls },
    finish_reason: FINISHES.get(finish_reason) ?? (finish_reason || undefined),
  };
}
