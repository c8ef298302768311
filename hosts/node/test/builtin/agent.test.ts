import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { PROVIDER_IDS } from '../../src/builtin/models/providers.ts';
import { NamedServers } from '../../src/builtin/servers.ts';
import { until } from '../../src/trial/until.ts';
import { calling, USAGE } from '../model-server/index.ts';
import { KEY, modelSetting, openSession, PIXEL, startAgent, toolServer } from './bench.ts';

const NOW = { 'retry-after': '0' };
const FIRST_MODEL = {
  anthropic: 'claude-sonnet-4-6',
  openai: 'gpt-5',
  openrouter: 'acme/large',
  ollama: 'qwen3:8b',
  compatible: 'scripted',
};
const EFFORT_IN = {
  anthropic: (body) => body.output_config.effort,
  openai: (body) => body.reasoning.effort,
  openrouter: (body) => body.reasoning.effort,
  ollama: (body) => body.think && 'high',
  compatible: (body) => body.reasoning_effort,
};

// Side by side, since most of their time is backoff.
describe('in each wire format', { concurrency: true }, () => {
  for (const provider of PROVIDER_IDS) {
    test(`${provider}: thinks, calls a tool, sees images, answers and counts`, async (t) => {
      const { model, prompt, choose, said, of, tools, configOptions } = await startAgent(t, provider);
      model.key = KEY;
      assert.equal(configOptions[0].currentValue, `${provider}/${FIRST_MODEL[provider]}`);
      await choose('effort', 'high');
      model.script({ thinking: 'Look first.', ...calling('screenshot', { quiet: true }) }, 'It is a dot. ✓');
      const { stopReason, usage } = await prompt('What is it?', { type: 'image', data: PIXEL, mimeType: 'image/png' });

      assert.deepEqual(
        [stopReason, said(), said('agent_thought_chunk')],
        ['end_turn', 'It is a dot. ✓', 'Look first.'],
      );
      assert.deepEqual(tools.calls, [['screenshot', { quiet: true }]]);
      const { body, turns } = model.requests[1];
      assert.equal(EFFORT_IN[provider](body), 'high');
      assert.equal(turns.filter(({ images }) => images === 1).length, 2);
      assert.deepEqual([usage.inputTokens, usage.outputTokens], [2 * USAGE.input, 2 * USAGE.output]);
      assert.equal(of('usage_update').at(-1).used, USAGE.input + USAGE.output);
      assert.equal(of('usage_update').at(-1).cost?.amount, provider === 'openrouter' ? 0.004 : undefined);
    });

    test(`${provider}: gets a PDF if it takes one, and is told of it if not`, async (t) => {
      const { model, prompt, home } = await startAgent(t, provider);
      model.script('Read.');
      const uri = pathToFileURL(join(home, 'a.pdf'));
      writeFileSync(uri, '%PDF-1');
      await prompt('Read', { type: 'resource_link', name: 'a.pdf', uri: uri.href, mimeType: 'application/pdf' });
      const isHosted = !['ollama', 'compatible'].includes(provider);
      assert.match(JSON.stringify(model.requests[0].body), isHosted ? /JVBERi0x/ : /PDF was left out/);
    });

    test(`${provider}: rides out 429 and 500, and repeats no call that ran`, async (t) => {
      const { model, prompt, said, tools, steps } = await startAgent(t, provider);
      const later = { 'retry-after': '0.2' };
      model.script(calling('click'), { status: 500, headers: NOW }, { status: 429, headers: later }, 'Done.');
      await prompt('Go');
      assert.deepEqual([said(), tools.calls.length], ['Done.', 1]);
      assert.match(steps()[2], /answered 429: Scripted failure\. Trying again in 1 s/);
      assert.ok(model.requests[3].at - model.requests[2].at >= 190);
    });

    for (const breaks of ['drop', 'close', 'error']) {
      test(`${provider}: runs no call from a stream that ends in "${breaks}"`, async (t) => {
        const { model, prompt, tools } = await startAgent(t, provider);
        model.script({ text: 'Half', ...calling('click', { n: 1 }), breaks }, calling('click', { n: 2 }), 'Done.');
        await prompt('Go');
        assert.deepEqual(tools.calls, [['click', { n: 2 }]]);
        assert.doesNotMatch(model.requests[2].text, /Half/);
      });
    }

    test(`${provider}: runs no malformed call, and tells the model`, async (t) => {
      const { model, prompt, tools, said } = await startAgent(t, provider);
      model.script({ calls: [{ name: 'click', raw: '{"ref": "e' }] }, calling('clack'), 'Sorry.');
      await prompt('Go');
      assert.deepEqual([tools.calls, said()], [[], 'Sorry.']);
      if (provider !== 'ollama') assert.match(model.requests[1].last.text, /not a valid JSON object/);
      assert.match(model.requests[2].last.text, /no such tool.*click/);
    });

    test(`${provider}: continues a cut-off reply, runs none of its calls, and gives up at the third`, async (t) => {
      const { model, prompt, tools, said } = await startAgent(t, provider);
      model.script({ text: 'One, ', finish: 'length' }, 'two.');
      assert.deepEqual([(await prompt('Count')).stopReason, said()], ['end_turn', 'One, two.']);
      model.otherwise = { text: 'More', finish: 'length' };
      // Ollama's adapter hides the limit behind a call, which Ollama sends only when it is whole.
      if (provider !== 'ollama') model.script({ ...calling('click'), finish: 'length' });
      assert.deepEqual([(await prompt('Again')).stopReason, tools.calls], ['max_tokens', []]);
    });

    test(`${provider}: a refused key is not tried again, and not repeated`, async (t) => {
      const { model, prompt } = await startAgent(t, provider);
      model.key = 'another';
      await assert.rejects(prompt('Go'), /answered 401: Incorrect API key provided: \[key\]\. Check the key/);
    });
  }
});

test('gives up after seven tries, on a long Retry-After, and on spent credit', async (t) => {
  const { model, prompt } = await startAgent(t);
  for (const [reply, tries, message] of [
    [{ status: 503, headers: NOW }, 7, /answered 503/],
    [{ status: 429, headers: { 'retry-after': '3600' } }, 1, /wait of 3600 s/],
    [{ status: 429, message: 'You exceeded your current quota' }, 1, /credit/],
  ]) {
    model.script();
    model.otherwise = reply;
    await assert.rejects(prompt('Go'), message);
    assert.equal(model.requests.length, tries);
  }
});

test('Stop ends a stream, a wait and a call, and the chat goes on', async (t) => {
  const { model, prompt, stop, said, steps, tools } = await startAgent(t, 'anthropic');
  const stopWhen = async (reply, condition) => {
    model.script(reply);
    const turn = prompt('Go');
    await until(condition);
    await stop();
    assert.equal((await turn).stopReason, 'cancelled');
  };
  await stopWhen({ text: 'So far', breaks: 'hang' }, () => said() === 'So far');
  await until(() => model.requests[0].closed);
  await stopWhen({ status: 429, headers: { 'retry-after': '100' } }, () => steps().length === 1);
  await stopWhen({ calls: [{ name: 'wait_for' }, { name: 'click' }] }, () => tools.calls.length === 1);
  await until(() => tools.cancelled.length === 1);

  model.script('Fine.');
  assert.equal((await prompt('And now?')).stopReason, 'end_turn');
  assert.match(model.requests[0].text, /So far.*It may have run.*Not run: the user stopped/s);
  assert.equal(tools.calls.length, 1);
});

test('stops at the step budget, after malformed calls, and at a failed call within a reply', async (t) => {
  const { model, prompt, settings, tools } = await startAgent(t);
  model.script({ calls: [{ name: 'type' }, { name: 'click' }] }, 'Failed.');
  await prompt('Pay');
  assert.deepEqual(tools.calls.splice(0), [['type', {}]]);
  model.otherwise = calling('clack');
  await assert.rejects(prompt('Go'), /keeps sending malformed tool calls/);
  settings.choose({ maxSteps: 4 });
  model.otherwise = calling('click');
  assert.deepEqual([(await prompt('Go')).stopReason, tools.calls.length], ['max_turn_requests', 4]);
});

test('old outlines go a pile at a time, with the thinking that was bound to them', async (t) => {
  const { model, prompt } = await startAgent(t, 'anthropic');
  model.script(...Array(8).fill({ thinking: 'Again.', ...calling('get_dom_snapshot') }), 'Done.');
  await prompt('Go');
  const whole = model.requests.map(({ text }) => text.match(/End \d/g)?.length ?? 0);
  assert.deepEqual(whole, [0, 1, 2, 3, 4, 2, 3, 4, 2]);
  const prefixKept = model.requests.slice(1).map(({ text }, at) => text.startsWith(model.requests[at].text));
  assert.equal(prefixKept.filter((kept) => !kept).length, 2);
  assert.match(JSON.stringify(model.requests[4].body), /"signature"/);
  assert.doesNotMatch(JSON.stringify(model.requests[5].body), /"signature"/);
  assert.deepEqual(model.requests[0].body.cache_control, { type: 'ephemeral' });
});

test('a request that is too long, or has an image for a blind model, is mended', async (t) => {
  const { model, prompt } = await startAgent(t);
  const tooLong = { status: 400, message: "This model's maximum context length is 8192 tokens" };
  model.script(
    calling('get_dom_snapshot'),
    calling('screenshot'),
    tooLong,
    { status: 400, message: 'No image input' },
    'Ok',
  );
  await prompt('Go');
  assert.match(model.requests[4].text, /Outline 1.*dropped to save room.*An image or a PDF was left out/s);
  model.otherwise = tooLong;
  await assert.rejects(prompt('More'), /Start a new chat/);
});

test('Ollama is asked for a context, and is never sent more than fits', async (t) => {
  const { model, prompt } = await startAgent(t, 'ollama', { contextSize: 4096 });
  model.script('Hello.');
  await prompt('Hi');
  assert.equal(model.requests[0].body.options.num_ctx, 4096);
  await assert.rejects(prompt('word '.repeat(5000)), /does not fit in 4096 tokens/);
  assert.equal(model.requests.length, 1);
});

test('a task with more steps than the context holds goes on, and keeps what was asked', async (t) => {
  const { model, prompt } = await startAgent(t, 'ollama', { contextSize: 2048 });
  model.script(...Array(12).fill(calling('click', { text: 'word '.repeat(150) })), 'Done.');
  assert.equal((await prompt('Fill in all')).stopReason, 'end_turn');
  assert.match(model.requests[12].turns[1].text, /^Fill in all\s+\[Your earlier steps were dropped[^[]*$/);
});

test("a change of provider keeps the chat, and drops the other model's thinking", async (t) => {
  const { model, prompt, choose, settings } = await startAgent(t, 'openai');
  settings.save(settings.draft('anthropic', { baseUrl: model.url('anthropic'), key: KEY }));
  model.script({ thinking: 'Hm.', ...calling('click') }, 'First.', 'Second.');
  await prompt('One');
  assert.deepEqual([model.requests[0].body.store, model.requests[0].body.tools[0].strict], [false, false]);
  await choose('model', 'anthropic/claude-haiku-4-5');
  await choose('effort', 'low');
  await prompt('Two');
  const { text, body } = model.requests[2];
  assert.match(text, /One.*Clicked.*First\..*Two/s);
  assert.deepEqual([body.model, body.thinking], ['claude-haiku-4-5', { type: 'enabled', budget_tokens: 2000 }]);
  settings.remove('anthropic');
  await assert.rejects(prompt('Three'), /Anthropic is not set up any more/);
});

test("a named server's tools join and ask first; one that does not start is reported", async (t) => {
  const setting = await modelSetting(t);
  const notes = await toolServer(t);
  new NamedServers(setting.home).add(
    JSON.stringify({ notes: { url: notes.url }, gone: { command: 'no-such-program' } }),
  );
  const answers = ['no', 'always'];
  const { prompt, steps } = await openSession(t, setting, () => answers.shift());
  setting.model.script(...[1, 2, 3].map((n) => calling('notes__click', { n })), 'Done.');
  await prompt('Go');
  assert.deepEqual(
    notes.calls.map(([, { n }]) => n),
    [2, 3],
  );
  assert.match(steps()[0], /"gone" did not start/);
});

test('with no provider, a session says where to add one', async (t) => {
  const setting = await modelSetting(t);
  setting.settings.remove('compatible');
  await assert.rejects(openSession(t, setting), { code: -32000, message: /tabduct model add/ });
});
