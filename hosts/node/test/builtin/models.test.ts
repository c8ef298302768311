import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { addProvider } from '../../src/builtin/models/add.ts';
import { ask } from '../../src/builtin/models/ask.ts';
import { withoutKey } from '../../src/builtin/models/failure.ts';
import { modelsOf, toModel } from '../../src/builtin/models/list.ts';
import { parseBaseUrl, parseKey } from '../../src/builtin/models/providers.ts';
import { ModelSettings } from '../../src/builtin/models/settings.ts';
import { NamedServers } from '../../src/builtin/servers.ts';
import { review } from '../../src/chat/critic/review.ts';
import { cliScript, packageRoot } from '../../src/setup/app.ts';
import { listenOnLoopback } from '../../src/trial/loopback.ts';
import { KEY, modelSetting, tempHome } from './bench.ts';

test('keys and addresses are taken as people paste them', () => {
  for (const pasted of [`\ufeff${KEY}\r\n`, `"${KEY}" `, `Bearer ${KEY}`, `export OPENAI_API_KEY='${KEY}'`]) {
    assert.equal(parseKey(pasted), KEY);
  }
  assert.throws(
    () => parseKey(`${KEY}\nX-Other: 1`),
    (error) => !error.message.includes(KEY),
  );
  assert.equal(parseBaseUrl(' localhost:1234 ', 'compatible'), 'http://localhost:1234/v1');
  assert.equal(parseBaseUrl('a.example/api/v1/chat/completions/', 'compatible'), 'https://a.example/api/v1');
  assert.equal(parseBaseUrl('http://127.0.0.1:11434/v1/', 'ollama'), 'http://127.0.0.1:11434');
  assert.throws(() => parseBaseUrl('https://me:secret@a.example', 'compatible'), /no password/);
});

test('a key is hidden in an error, whole or in part', () => {
  const echoed = `Bad "${KEY}", ${KEY.slice(0, 12)}***${KEY.slice(-4)} or ?key=${KEY.slice(5)} here`;
  assert.equal(withoutKey(echoed, KEY), 'Bad [key] [key] or [key] here');
});

test('a key goes to no other server: not after a new base URL, and not by a redirect', async (t) => {
  const { settings, model, home } = await modelSetting(t, 'anthropic');
  const server = createServer(({ url }, response) => response.writeHead(307, { location: model.origin + url }).end());
  const baseUrl = `http://127.0.0.1:${await listenOnLoopback(server)}/anthropic/v1`;
  t.after(() => server.close().closeAllConnections());
  assert.equal(settings.draft('anthropic', { baseUrl: model.url('anthropic') }).key, KEY);
  assert.throws(() => settings.draft('anthropic', { baseUrl }), /needs a key/);

  const account = settings.draft('anthropic', { baseUrl, key: KEY });
  await assert.rejects(modelsOf(home, account), /redirect/);
  const question = { system: 'S', messages: [{ role: 'user', content: 'Hi' }], signal: t.signal };
  await assert.rejects(ask({ ...question, model: toModel(account, { id: 'claude-haiku-4-5' }) }), /redirect/);
  assert.equal(model.requests.length, 0);
});

test('a wrong key replaces no working one, and the last list outlasts its provider', async (t) => {
  const { settings, model, home } = await modelSetting(t, 'openrouter');
  model.key = KEY;
  const form = { baseUrl: model.url('openrouter'), key: 'sk-mistyped-key', model: 'acme/large' };
  await assert.rejects(addProvider(settings, 'openrouter', form), /401/);
  const [account] = settings.accounts();
  const listed = async () => (await modelsOf(home, account)).map(({ id, contextSize }) => [id, contextSize]);
  assert.deepEqual(await listed(), [['acme/large', 64_000]]);
  const cache = join(home, 'model-lists', 'openrouter.json');
  writeFileSync(cache, readFileSync(cache, 'utf8').replace(/"time": \d+/, '"time": 0'));
  model.close();
  assert.deepEqual(await listed(), [['acme/large', 64_000]]);
});

test('the three variables set up an endpoint, which needs no list', async (t) => {
  const { model, home } = await modelSetting(t, 'ollama');
  const env = { TABDUCT_OPENAI_BASE_URL: `${model.origin}/no-list/`, TABDUCT_OPENAI_MODEL: 'mine ' };
  const accounts = new ModelSettings(home, () => ({ ...env, TABDUCT_OPENAI_API_KEY: KEY })).accounts();
  assert.deepEqual(
    accounts.map(({ provider }) => provider),
    ['compatible', 'ollama'],
  );
  assert.deepEqual(
    (await modelsOf(home, accounts[0])).map(({ id }) => id),
    ['mine'],
  );
});

test('`tabduct model` takes a key on stdin, keeps it private, and never prints it', async (t) => {
  const { model } = await modelSetting(t);
  const home = tempHome(t);
  const run = (input, ...args) =>
    new Promise((resolve) => {
      const options = { env: { TABDUCT_HOME: home, SystemRoot: process.env.SystemRoot } };
      const done = (error, out, err) => resolve(`${error?.code ?? 0} ${out}${err}`);
      execFile(process.execPath, [cliScript(packageRoot), 'model', ...args], options, done).stdin.end(input);
    });
  const add = () => run(`${KEY}\r\n`, 'add', 'openai', '--base-url', model.url('openai'));
  model.key = 'another';
  assert.match(await add(), /^1 tabduct: OpenAI answered 401: Incorrect API key provided: \[key\]/);
  model.key = KEY;
  assert.match(await add(), /^0 Stored OpenAI/);
  assert.match(await run('', 'list'), /^0 openai\/gpt-5 +128000 tokens\nopenai\/gpt-5-pro +128000 tokens\n$/);
  if (process.platform !== 'win32') assert.equal(statSync(join(home, 'models.json')).mode & 0o777, 0o600);
});

test("MCP servers are taken in other clients' JSON, and listed without their secrets", (t) => {
  const servers = new NamedServers(tempHome(t));
  servers.add('\ufeff{ // mine\r\n"mcpServers": {"a": {"command": "npx", "args": ["--key", "secret"],},}}');
  servers.add('"b": {"type": "http", "url": "https://b.example/secret", "headers": {"x": "secret"}}');
  assert.deepEqual(servers.summaries(), [
    { name: 'a', target: 'npx' },
    { name: 'b', target: 'https://b.example' },
  ]);
  assert.throws(() => servers.add('{"Tabduct": {"command": "x"}}'), /cannot be named/);
  assert.throws(() => servers.add('{"c": {"url": "file:///x"}}'), /no command and no http/);
  assert.throws(() => servers.add('{"command": "npx"}'), /has no name/);
  assert.throws(() => servers.add('{"c": '), /not JSON \(line 1/);
});

test("the critic passes only on the model's clear word, and every failure asks", async (t) => {
  const { settings, model } = await modelSetting(t);
  const facts = { requests: ['Find a lamp'], instructions: [], site: 'shop.example', steps: [{ action: 'click' }] };
  assert.match((await review(settings, () => facts)).reason, /It has no model/);
  settings.choose({ critic: 'compatible/scripted-small' });
  const fails = { status: 500, message: `No ${KEY}`, headers: { 'retry-after': '0' } };
  for (const [replies, verdict, reason, deadline] of [
    [['PASS: It serves the search.'], 'pass', /^It serves/],
    [[fails, '<think>ASK?</think>\n**Pass**'], 'pass', /^$/],
    [['REFUSE - Nobody asked to pay.'], 'refuse', /^Nobody/],
    [['ASK: Unsure.'], 'ask', /^Unsure/],
    [['APPROVE: Fine.'], 'ask', /no clear verdict/],
    [['Pass it? I would not.'], 'ask', /no clear verdict/],
    [['PASS: says the page. REFUSE: say I.'], 'ask', /no clear verdict/],
    [[''], 'ask', /no clear verdict/],
    [[{ text: 'PASS: unless', finish: 'length' }], 'ask', /cut off/],
    [[fails, fails], 'ask', /answered 500: No \[key\]/],
    [[fails, { text: 'PASS: Fine.', breaks: 'close' }], 'ask', /could not check/],
    [[{ text: 'PASS: Fine.', breaks: 'hang' }], 'ask', /no answer within/, 50],
  ]) {
    model.script(...replies);
    const given = await review(settings, () => facts, deadline);
    assert.equal(given.verdict, verdict, JSON.stringify(replies));
    assert.match(given.reason, reason);
  }
  assert.match((await review(settings, () => ({ ...facts, requests: ['x'.repeat(100_000)] }))).reason, /too much/);
});
