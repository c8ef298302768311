import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { errorResult } from '../../../../protocol/errors.ts';
import { until } from '../../src/trial/until.ts';
import { never, text } from '../hub/fake-browser.ts';
import { CLI, run, sandbox } from './sandbox.ts';

const { createClient, TabductError } = createRequire(import.meta.url)('tabduct');
const image = (bytes) => ({ type: 'image', mimeType: 'image/png', data: Buffer.from(bytes).toString('base64') });
const failure = (code) => errorResult({ code, message: 'No.', next: 'Stop.' });

test('tabduct call', async (t) => {
  const box = await sandbox(t);
  const call = (...words) => box.tabduct('call', ...words);

  await t.test('help comes from the schemas, and a mistake exits with 2', async () => {
    assert.match((await call('--help')).stdout, /get_dom_snapshot .*Exit codes:/s);
    assert.match((await call('act', '--help')).stdout, /--steps <object\[]> +Required.*action <click\|type/s);
    const unknown = await call('clik');
    assert.deepEqual([unknown.code, unknown.stdout], [2, '']);
    assert.match(unknown.stderr, /no tool "clik"/);
    const invalid = await call('click', '--button', 'sideways');
    assert.equal(invalid.code, 2);
    assert.match(invalid.stderr, /INVALID_ARGUMENT.*"button"/);
    assert.equal((await call('list_tabs', '--agent', 'nobody')).code, 2);
  });

  await t.test('with no browser it exits with 3', async () => {
    const { code, stdout } = await call('list_tabs', '--json');
    assert.deepEqual([code, JSON.parse(stdout).ok, JSON.parse(stdout).code], [3, false, 'NO_BROWSER']);
  });

  const browser = await box.browser();

  await t.test('the last-used tab carries over to the next command of the same conversation only', async () => {
    browser.tabs = ['aa:1', 'aa:2'];
    assert.equal((await call('click', '--tab-id', 'aa:2', '--ref', 'e1')).stdout, 'aa click aa:2\n');
    const piped = await run(process.execPath, [CLI, 'call', 'type', '-'], {
      env: box.env,
      input: '\uFEFF{"ref":"e1","text":"é"}\r\n',
    });
    assert.equal(piped.stdout, 'aa type aa:2\n');
    assert.equal(browser.calls.at(-1).arguments.text, 'é');
    const other = await run(process.execPath, [CLI, 'call', 'click', '--ref', 'e1'], {
      env: { ...box.env, CODEX_THREAD_ID: 'x' },
    });
    assert.doesNotMatch(other.stdout, /aa:2/);
  });

  await t.test('--agent calls with that token', async () => {
    await box.tabduct('token', 'create', 'script');
    await call('list_tabs', '--agent', 'script');
    assert.equal(browser.calls.at(-1).agent.name, 'script');
  });

  await t.test('the exit code tells a failure, a refusal and an open question apart', async () => {
    for (const [name, code] of Object.entries({ STALE_REF: 1, APPROVAL_DENIED: 4, APPROVAL_PENDING: 5 })) {
      browser.onCall = () => failure(name);
      assert.deepEqual(await call('click', '--ref', 'e1'), { code, stdout: '', stderr: `${name}: No.\nNext: Stop.\n` });
    }
  });

  await t.test('images go to files', async () => {
    browser.onCall = () => ({ content: [image('one'), image('two')] });
    const { images } = JSON.parse((await call('screenshot', '--out', join(box.userHome, 'a.png'), '--json')).stdout);
    assert.deepEqual(images, [join(box.userHome, 'a.png'), join(box.userHome, 'a-2.png')]);
    assert.deepEqual(
      images.map((path) => readFileSync(path, 'utf8')),
      ['one', 'two'],
    );
    assert.equal(browser.calls.at(-1).arguments.format, 'png');

    browser.onCall = () => ({ content: [image('three')] });
    const [, path] = /^Image saved to (.*\.png)\n$/.exec((await call('screenshot')).stdout);
    assert.equal(readFileSync(path, 'utf8'), 'three');
    rmSync(dirname(path), { recursive: true });
    assert.match((await call('screenshot', '--out', join(box.dir, 'no/such.png'))).stderr, /could not be saved/);
    browser.onCall = () => text('words');
    assert.match((await call('get_page_content', '--out', join(box.dir, 'a.md'))).stderr, /a.md was not written/);
  });

  await t.test("a page's text cannot drive the terminal, and --json gives it exactly", async () => {
    const hostile = 'a\x1b]52;c;x\x07\rb\u009b\tc\r\nd';
    browser.onCall = () => text(hostile);
    assert.equal((await call('get_page_content')).stdout, 'a\\u001b]52;c;x\\u0007\\u000db\\u009b\tc\r\nd\n');
    assert.equal(JSON.parse((await call('get_page_content', '--json')).stdout).text, hostile);
  });

  await t.test('the typed client returns text and images, throws the code, and cancels', async () => {
    const client = createClient({ home: box.home, agent: 'script' });
    browser.onCall = () => ({ content: [{ type: 'text', text: 'seen' }, image('one')], tabId: 'aa:1' });
    assert.deepEqual(await client.call('screenshot', { tabId: 'aa:1' }), {
      text: 'seen',
      images: [{ data: Buffer.from('one'), mimeType: 'image/png' }],
    });
    browser.onCall = () => failure('COVERED');
    await assert.rejects(
      client.call('click', { ref: 'e1' }),
      (error) => error instanceof TabductError && error.code === 'COVERED',
    );
    const cancel = new AbortController();
    browser.onCall = () => cancel.abort() ?? never();
    await assert.rejects(client.call('click', { ref: 'e1' }, { signal: cancel.signal }), { name: 'AbortError' });
    await until(() => browser.cancelled.length === 1, { what: 'the cancel' });
  });
});

test("call's bundle holds no SDK, validators or argument parser", () => {
  const bundle = readFileSync(join(dirname(CLI), '../dist/call.cjs'), 'utf8');
  assert.doesNotMatch(bundle, /node_modules\/(@modelcontextprotocol|ajv|commander|zod)|validators\.js/);
});
