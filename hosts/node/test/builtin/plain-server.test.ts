import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { ModelSettings } from '../../src/builtin/models/settings.ts';
import { modelVariables } from '../../src/builtin/models/variables.ts';
import { listenOnLoopback } from '../../src/trial/loopback.ts';
import { sse } from '../model-server/wire.ts';
import { openSession, tempHome } from './bench.ts';

/** A server with nothing but Chat Completions. `answer` gets a message and the request, and gives a body or a status. */
async function startPlain(t, answer, model = 'mine') {
  const bodies = [];
  const server = createServer(async (request, response) => {
    if (request.url !== '/v1/chat/completions') return response.writeHead(404).end('Not found');
    const body = await json(request);
    bodies.push(body);
    const click = (n) => ({ id: `c${n}`, function: { name: 'click', arguments: `{"n":${n}}` } });
    const message = body.messages.at(-1).role === 'tool' ? { content: 'Done.' } : { tool_calls: [click(1), click(2)] };
    const given = answer(message, body);
    response.writeHead(given.status ?? 200).end(given.text ?? given);
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  t.after(() => server.close().closeAllConnections());
  const home = tempHome(t);
  const settings = new ModelSettings(home, () => ({ TABDUCT_OPENAI_BASE_URL: url, TABDUCT_OPENAI_MODEL: model }));
  return { bodies, ...(await openSession(t, { home, settings })) };
}

const whole = (message) => JSON.stringify({ choices: [{ message }], error: null }, null, 2);
const streamed = (delta) => `${sse({ choices: [{ delta, finish_reason: '' }] })}${sse({ usage: null })}data: [DONE]`;
const withObjects = ({ tool_calls, ...rest }) => ({
  ...rest,
  tool_calls: tool_calls?.map((call) => ({
    function: { name: 'click', arguments: JSON.parse(call.function.arguments) },
  })),
});
const refuse = (text) => ({ status: 400, text: JSON.stringify({ error: { message: text } }) });

for (const [quirk, answer, requests = 2] of [
  ['answers a stream with one whole reply', whole],
  ['sends no index, usage or finish reason', streamed],
  ['gives arguments as objects, with no id', (message) => whole(withObjects(message))],
  [
    'refuses stream_options',
    (said, body) => (body.stream_options ? refuse('Extra: stream_options') : streamed(said)),
    3,
  ],
  ['refuses to stream', (said, body) => (body.stream ? refuse('Streaming is not supported') : whole(said)), 3],
  ['takes only strings', (said, { messages }) => (messages[1].content.trim ? whole(said) : refuse('Not a string'))],
]) {
  test(`a task runs on a server that ${quirk}`, async (t) => {
    const { prompt, said, tools, bodies } = await startPlain(t, answer);
    await prompt('Go', { type: 'text', text: 'on' });
    assert.deepEqual([said(), tools.calls.map(([, { n }]) => n), bodies.length], ['Done.', [1, 2], requests]);
  });
}

test('no call runs from a reply that ends in "error" or "model_length"', async (t) => {
  const ends = ['error', 'model_length', 'model_length', 'model_length'];
  const answer = (message) => JSON.stringify({ choices: [{ message, finish_reason: ends.shift() }] });
  const { prompt, tools } = await startPlain(t, answer);
  assert.deepEqual([(await prompt('Go')).stopReason, tools.calls], ['max_tokens', []]);
});

test('a web page at the address, or no model, is named at once', async (t) => {
  const { prompt, bodies } = await startPlain(t, () => '<!doctype html>');
  await assert.rejects(prompt('Go'), /answered with a web page/);
  assert.equal(bodies.length, 1);
  await assert.rejects(startPlain(t, whole, ''), /Name the model in TABDUCT_OPENAI_MODEL/);
});

test('a key and an address never come from two places', () => {
  const place = (url, key, model) => ({
    TABDUCT_OPENAI_BASE_URL: url,
    TABDUCT_OPENAI_API_KEY: key,
    TABDUCT_OPENAI_MODEL: model,
  });
  const far = place('far', 'far-key', 'far-model');
  assert.deepEqual(modelVariables(place('near'), far), place('near'));
  assert.deepEqual(modelVariables(place('', 'near-key'), far), place('', 'near-key'));
  assert.deepEqual(modelVariables({ TABDUCT_OPENAI_MODEL: 'near' }, undefined, far), place('far', 'far-key', 'near'));
});
