import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { isSpecType } from '@modelcontextprotocol/client';
import { EXTENSION_CHECKS } from './conformance/extension/run.ts';
import { PROFILES } from './conformance/host/run.ts';
import { CALL_DEADLINE_MS, DEFAULT_PORT, EXTENSION_ID, NATIVE_HOST_NAME, PROTOCOL_VERSION } from './constants.ts';
import { declarations } from './generated/declarations.ts';
import * as valid from './generated/validators.js';
import { parseArguments, parseToolName } from './tools.ts';
import { CHUNK_METHOD, ChunkJoiner } from './wire/chunks.ts';
import { WireCode } from './wire/errors.ts';
import * as limits from './wire/limits.ts';
import { methods } from './wire/methods.ts';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
// The formatter pads the cells of tables.
const spec = read('PROTOCOL.md').replace(/ +\|/g, ' |');
const validators = new Map(Object.entries(valid));
const all = (pattern, text = spec) => [...text.matchAll(pattern)].map((match) => match.slice(1));

const rows = new Map(
  all(/^\| `(\w+\/\w+)` \| (\w+) \| `(\w+)` \|(?: `(\w+)`)? \|/gm).map(([name, from, params, result]) => [
    name,
    { from, isParams: validators.get(`is${params}`), isResult: validators.get(`is${result}`) },
  ]),
);
const clauses = all(/^- \*\*(\d+\.\d+)\*\* (.*(?:\n {2}.*)*)/gm);
const examples = all(/^```text\n(.*?)\n```/gms).map(([block]) =>
  block.split('\n').map((line) => {
    const [, sender, json] = /^(ext|host|agent|reply)> (.*)$/.exec(line) ?? assert.fail(`No sender: ${line}`);
    return { sender, line, message: JSON.parse(json) };
  }),
);

const MCP = {
  'server/discover': ['DiscoverRequest', 'DiscoverResult'],
  initialize: ['InitializeRequest', 'InitializeResult'],
  'tools/call': ['CallToolRequest', 'CallToolResult'],
  'notifications/progress': ['ProgressNotification'],
};

test('the table of methods is the one that the code uses', () => {
  const inCode = [...Object.values(methods), { name: CHUNK_METHOD, isParams: valid.isChunkParams }];
  assert.deepEqual([...rows.keys()].sort(), inCode.map(({ name }) => name).sort());
  for (const { name, isParams, isResult } of inCode) {
    assert.equal(rows.get(name).isParams, isParams, name);
    assert.equal(rows.get(name).isResult, isResult, name);
  }
});

test('every method has an example, and every wire example fits its schema', () => {
  const shown = new Set();
  for (const example of examples) {
    const open = new Map();
    const joiner = new ChunkJoiner();
    const check = ({ sender, line, message }) => {
      const { jsonrpc, id, method, params, result, error } = message;
      assert.equal(jsonrpc, '2.0', line);
      if (!method) {
        const { isResult } = open.get(`${sender === 'ext' ? 'host' : 'ext'} ${id}`) ?? assert.fail(`Unasked: ${line}`);
        return assert.ok(error ? valid.isErrorObject(error) : isResult(result), line);
      }
      const row = rows.get(method) ?? assert.fail(`No such method: ${line}`);
      shown.add(method);
      assert.ok(row.from === 'both' || row.from.startsWith(sender), `Wrong sender: ${line}`);
      assert.ok(row.isParams(params), line);
      assert.equal(Number.isInteger(id), row.isResult !== undefined, `Request or notification: ${line}`);
      open.set(`${sender} ${id}`, row);
      if (method === 'tool/call') parseArguments(parseToolName(params.tool), params.arguments);
      const joined = method === CHUNK_METHOD && joiner.add(params);
      if (joined) check({ sender, line, message: joined });
    };
    example.filter(({ sender }) => sender === 'ext' || sender === 'host').forEach(check);
  }
  assert.deepEqual([...shown].sort(), [...rows.keys()].sort());
});

test("every MCP example fits the SDK's schema", () => {
  const lines = examples.flat().filter(({ sender }) => sender === 'agent' || sender === 'reply');
  assert.ok(lines.length > 0);
  let asked = '';
  for (const { sender, line, message } of lines) {
    if (sender === 'agent') asked = message.method;
    const [type, value] = message.method ? [MCP[message.method][0], message] : [MCP[asked][1], message.result];
    assert.ok(isSpecType[type](value), line);
  }
});

test('the error codes, limits and names are those of the code', () => {
  assert.deepEqual(
    all(/^\| (-?\d+) \|/gm)
      .flat()
      .sort(),
    Object.values(WireCode).map(String).sort(),
  );
  for (const limit of Object.values(limits))
    assert.ok(spec.includes(`| ${limit.toLocaleString('en')} `), String(limit));
  const facts = [`version ${PROTOCOL_VERSION}\n`, `| ${CALL_DEADLINE_MS / 1000} s |`, `(default ${DEFAULT_PORT})`];
  for (const fact of [...facts, EXTENSION_ID, NATIVE_HOST_NAME]) assert.ok(spec.includes(fact), fact);
  const codes = JSON.parse(read('schemas/errors.json')).oneOf.map((code) => code.const);
  for (const [code] of all(/`(?!TABDUCT_)([A-Z][A-Z_]{3,})`/g)) assert.ok(codes.includes(code), code);
  assert.ok(Object.values(declarations).every(({ route, toolset }) => route !== 'hub' || toolset !== 'default'));
});

test('every check names a clause, and every clause with a MUST has a check', () => {
  const numbers = clauses.map(([number]) => number);
  assert.equal(new Set(numbers).size, numbers.length);
  const checked = new Set([...PROFILES.hub, ...EXTENSION_CHECKS].map(({ clause }) => clause));
  for (const clause of checked) assert.ok(numbers.includes(clause), clause);
  const unchecked = clauses.filter(([number, text]) => text.includes('MUST') && !checked.has(number));
  // Every launch tests 1.1, and every failed call 6.14.
  assert.deepEqual(
    unchecked.map(([number]) => number),
    ['1.1', '6.14'],
  );
});
