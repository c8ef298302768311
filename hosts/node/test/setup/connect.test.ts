import assert from 'node:assert/strict';
import { existsSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { clientSnippet, MCP_CLIENTS } from '../../../../protocol/client-snippets.ts';
import { configPath } from '../../src/setup/clients/config-file.ts';
import { clientByName, connect, disconnect } from '../../src/setup/clients/connect.ts';
import { jsonFormat } from '../../src/setup/clients/json-format.ts';
import { Tokens } from '../../src/state/tokens.ts';
import { needsPosix, put, sandbox } from './sandbox.ts';

const read = (path) => readFileSync(path, 'utf8');
const parsed = (path) => structuredClone(path.endsWith('.toml') ? parseToml(read(path)) : parseJson(read(path)));
const tokenNames = async (home) => (await new Tokens(home).list()).map(({ name }) => name);

async function setUp(t, name, system = 'linux') {
  const box = await sandbox(t);
  const client = clientByName(name);
  const options = { home: box.home, machine: box.machine(system) };
  return { ...box, client, options, path: configPath(client, options.machine) };
}

test('each client gets its documented entry in its own file, under its own token', async (t) => {
  const { home, userHome, machine } = await sandbox(t);
  const command = join(home, 'bin', 'tabduct');
  const plain = (args) => ({ command, args });
  const typed = (args) => ({ type: 'stdio', command, args });
  const typedHttp = (url, headers) => ({ type: 'http', url, headers });
  const expected = {
    'claude-code': ['.claude.json', 'mcpServers', typed, typedHttp],
    codex: ['.codex/config.toml', 'mcp_servers', plain, (url, headers) => ({ url, http_headers: headers })],
    cursor: ['.cursor/mcp.json', 'mcpServers', plain, (url, headers) => ({ url, headers })],
    vscode: ['.config/Code/User/mcp.json', 'servers', typed, typedHttp],
    gemini: ['.gemini/settings.json', 'mcpServers', plain, typedHttp],
    opencode: [
      '.config/opencode/opencode.json',
      'mcp',
      (args) => ({ type: 'local', command: [command, ...args] }),
      (url, headers) => ({ type: 'remote', url, headers }),
    ],
    'claude-desktop': ['.config/Claude/claude_desktop_config.json', 'mcpServers', plain],
  };
  const options = { home, machine: machine('linux') };
  for (const client of MCP_CLIENTS) {
    const [file, key, stdio, http] = expected[client.id];
    const path = join(userHome, file);
    assert.equal(await connect(client, options), path);
    assert.deepEqual(parsed(path), { [key]: { tabduct: stdio(['mcp', '--agent', client.id]) } });
    const { secret } = await new Tokens(home).get(client.id);
    assert.ok(!read(path).includes(secret));
    if (http) {
      await connect(client, { ...options, http: true });
      const { url } = parsed(path)[key].tabduct;
      assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
      assert.deepEqual(parsed(path), { [key]: { tabduct: http(url, { Authorization: `Bearer ${secret}` }) } });
      const pasted = put(join(userHome, `pasted.${client.format}`), clientSnippet(client, { url, token: secret }));
      assert.deepEqual(parsed(pasted), parsed(path));
    } else {
      await assert.rejects(connect(client, { ...options, http: true }), /only stdio/);
    }
    assert.equal(await disconnect(client, options), true);
    assert.ok(!read(path).includes('tabduct'));
    assert.deepEqual(await tokenNames(home), ['default']);
    assert.equal(await disconnect(client, options), false);
  }
});

test('connecting again keeps the toolsets of the entry, in either form, until others are named', async (t) => {
  const { client, options, path, tabduct } = await setUp(t, 'cursor');
  const entry = () => parsed(path).mcpServers.tabduct;
  put(path, JSON.stringify({ mcpServers: { tabduct: { command: 'tabduct', args: ['mcp', '--tools=dev,show'] } } }));
  await connect(client, { ...options, http: true });
  assert.match(entry().url, /\/mcp\?tools=dev,show$/);
  await connect(client, options);
  assert.deepEqual(entry().args, ['mcp', '--agent', 'cursor', '--tools', 'dev,show']);
  assert.match((await tabduct('connect', 'cursor', '--tools', 'nope')).stderr, /no toolset "nope"/);
  await tabduct('connect', 'cursor', '--tools', 'default');
  assert.deepEqual(entry().args.slice(3), ['--tools', 'default']);
});

test("configs are looked for where each system and each client's variables put them", async (t) => {
  const { userHome, env, machine, home } = await sandbox(t);
  const at = (name, system) => configPath(clientByName(name), machine(system));
  assert.equal(at('VS Code', 'macos'), join(userHome, 'Library/Application Support/Code/User/mcp.json'));
  assert.equal(at('claude-desktop', 'windows'), join(env.APPDATA, 'Claude/claude_desktop_config.json'));
  const jsonc = put(join(userHome, '.config/opencode/opencode.jsonc'));
  assert.equal(at('opencode', 'macos'), jsonc);
  Object.assign(env, { CODEX_HOME: join(userHome, 'a'), CLAUDE_CONFIG_DIR: join(userHome, 'b') });
  assert.equal(at('codex', 'linux'), join(userHome, 'a/config.toml'));
  assert.equal(at('claude', 'linux'), join(userHome, 'b/.claude.json'));

  const path = await connect(clientByName('cursor'), { home, machine: machine('windows') });
  assert.deepEqual(parsed(path).mcpServers.tabduct, {
    command: 'cmd',
    args: ['/d', '/c', 'call', join(home, 'bin', 'tabduct.cmd'), 'mcp', '--agent', 'cursor'],
  });
});

const JSONC = `// mine
{
  "theme": "dünkel", /* keep */
  "big": 12345678901234567890,
  "mcpServers": {
    // the other one
    "other": { "command": "x", "args": ["tabduct"], }, // trailing
  },
}
`;
const TOML = `# mine
model = "o3" # keep
big = 9007199254740993

[mcp_servers.other]
command = "x"
args = [
  ["nested"],
]

[projects."/home/zoë"]
trust_level = "trusted"
`;
const SAVED_AS = {
  'as typed': (text) => text,
  'with a BOM': (text) => `\uFEFF${text}`,
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with tabs': (text) => text.replaceAll('  ', '\t'),
};

for (const [name, sample] of [
  ['gemini', JSONC],
  ['codex', TOML],
]) {
  test(`${name}: connect only adds lines, and disconnect gives back the same bytes, less a BOM`, async (t) => {
    const { client, options, path } = await setUp(t, name);
    for (const [how, save] of Object.entries(SAVED_AS)) {
      put(path, save(sample));
      const original = save(sample).replace('\uFEFF', '');
      await connect(client, options);
      const once = read(path);
      assert.match(once, /--agent/, how);
      assert.equal(/[^\r]\n/.test(once), how !== 'with CRLF', how);
      const lines = once.split('\n');
      assert.deepEqual(
        original.split('\n').filter((line) => !lines.includes(line)),
        [],
        how,
      );
      await connect(client, options);
      assert.equal(read(path), once, how);
      await disconnect(client, options);
      assert.equal(read(path), original, how);
    }
  });
}

test('configs with nothing in them work', async (t) => {
  const { client, options, path } = await setUp(t, 'cursor');
  for (const text of [
    '',
    ' \r\n',
    '\uFEFF',
    '{}',
    '// none yet',
    '{ /* none */ }',
    '{"mcpServers":null}',
    '{"mcpServers":{}}',
  ]) {
    put(path, text);
    await connect(client, options);
    assert.deepEqual(Object.keys(parsed(path).mcpServers), ['tabduct'], text);
    assert.equal(read(path).includes('none'), text.includes('none'));
  }
});

test('removing the entry keeps every comment and neighbour, wherever commas and comments fall', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', ' // note, }\n', '/* note, */', '\r\n');
  const names = fc.shuffledSubarray(['a', 'tabduct', 'b'], { minLength: 1 });
  fc.assert(
    fc.property(names, fc.infiniteStream(gap), fc.boolean(), (keys, gaps, trailingComma) => {
      const next = () => gaps.next().value;
      const members = keys.map((key) => `${next()}"${key}": {}${next()}`);
      const text = `{"s": {${members.join(',')}${trailingComma ? `,${next()}` : ''}}}`;
      const edited = jsonFormat.edit(text, 's', undefined);
      assert.deepEqual(
        Object.keys(jsonFormat.parse(edited).s),
        keys.filter((key) => key !== 'tabduct'),
      );
      assert.equal(edited.split('note').length, text.split('note').length);
    }),
    { numRuns: 2000 },
  );
});

test("connecting again keeps the user's own settings for Tabduct, and drops the old connection", async (t) => {
  const { client, options, path } = await setUp(t, 'codex');
  put(
    path,
    `[mcp_servers."tabduct"] # old\nurl = "http://127.0.0.1:1/mcp"\ntool_timeout_sec = 90\n[mcp_servers.tabduct.http_headers]\nAuthorization = "Bearer old"\n
# about the next\n[mcp_servers.tabduct2]\ncommand = "x"\n[mcp_servers.tabduct.tools.click]\napproval_mode = "approve"`,
  );
  await connect(client, options);
  const { command, args, ...rest } = parsed(path).mcp_servers.tabduct;
  assert.deepEqual(rest, { tool_timeout_sec: 90, tools: { click: { approval_mode: 'approve' } } });
  assert.match(read(path), /# about the next\n\[mcp_servers.tabduct2]\ncommand = "x"/);
});

test('what a running client saves while connect prepares is kept', async (t) => {
  const { client, options, path } = await setUp(t, 'claude-code');
  put(path, '{}');
  const connecting = connect(client, options);
  put(path, '{"history": [1]}');
  await connecting;
  assert.deepEqual(Object.keys(parsed(path)), ['mcpServers', 'history']);
});

test('a config that cannot be parsed or safely edited is left as it is, with the cause and no token', async (t) => {
  const { home, options } = await setUp(t, 'cursor');
  for (const [name, content, cause] of [
    ['cursor', '{\n"a": 1\n"secret": 2}', /line 3: comma expected/],
    ['cursor', '[]', /top level is not an object/],
    ['cursor', '{"mcpServers": []}', /"mcpServers" is not an object/],
    ['cursor', '{"mcpServers": {}, "mcpServers": {"a": {}}}', /twice/],
    ['cursor', Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
    ['codex', 'a = 1\nkey = "secret', /line 2: /],
    ['codex', 'mcp_servers = { other = { command = "x" } }', /inline table/],
  ]) {
    const client = clientByName(name);
    const path = put(configPath(client, options.machine), content);
    await assert.rejects(connect(client, options), ({ message }) => {
      assert.match(message, cause);
      assert.doesNotMatch(message, /secret/);
      return message.startsWith(path);
    });
    assert.deepEqual(readFileSync(path), Buffer.from(content));
    assert.deepEqual(await tokenNames(home), ['default']);
  }
});

test('a symlink stays one, and a file keeps its mode until it holds a token', needsPosix, async (t) => {
  const { client, options, path, userHome } = await setUp(t, 'claude-code');
  const target = put(join(userHome, 'dotfiles/claude.json'), '{}', 0o644);
  symlinkSync(target, path);
  await connect(client, options);
  assert.equal(statSync(target).mode & 0o777, 0o644);
  await connect(client, { ...options, http: true });
  assert.equal(statSync(target).mode & 0o777, 0o600);
  rmSync(target);
  await connect(client, options);
  assert.ok(lstatSync(path).isSymbolicLink());
  assert.match(read(target), /--agent/);
});

test('the command offers the clients that it finds, prints without writing, and goes on past a broken config', async (t) => {
  const { tabduct, userHome, port } = await sandbox(t);
  assert.match((await tabduct('connect')).stderr, /Found no MCP client/);
  put(join(userHome, '.cursor/mcp.json'), '{');
  const offered = await tabduct('connect');
  assert.deepEqual(offered.stdout.match(/tabduct connect \S+/g), ['tabduct connect cursor']);

  const printed = await tabduct('connect', 'gemini', '--http', '--print');
  assert.equal(JSON.parse(printed.stdout).mcpServers.tabduct.url, `http://127.0.0.1:${port}/mcp`);
  assert.ok(!existsSync(join(userHome, '.gemini')));

  const both = await tabduct('connect', 'cursor', 'codex');
  assert.equal(both.code, 1);
  assert.match(both.stderr, /mcp.json cannot be parsed/);
  assert.match(both.stdout, /Connected Codex/);
  assert.match((await tabduct('connect', 'emacs')).stderr, /Use claude-code, codex/);
});
