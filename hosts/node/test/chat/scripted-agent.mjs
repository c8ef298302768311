// An ACP agent that follows a script file. See scripted.ts for the steps.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [file] = process.argv.slice(2);
const config = () => JSON.parse(readFileSync(file, 'utf8'));
const record = (type, more) =>
  appendFileSync(`${file}.log`, `${JSON.stringify({ type, pid: process.pid, ...more })}\n`);

/** JSON-RPC on lines. The SDK would take longer to load than most tests take to run. */
function connect(input, output, handlers = {}) {
  const waiting = new Map();
  const send = (message) =>
    new Promise((sent) => output.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`, sent));
  createInterface({ input }).on('line', async (line) => {
    const { id, method, params, result, error } = JSON.parse(line);
    if (!method) return waiting.get(id)(result ?? { error });
    try {
      const answer = await handlers[method]?.(params);
      if (id !== undefined) send({ id, result: answer ?? {} });
    } catch ({ code, message }) {
      send({ id, error: { code: code ?? -32603, message } });
    }
  });
  const request = (method, params) =>
    new Promise((resolve) => send({ id: waiting.set(waiting.size + 1, resolve).size, method, params }));
  return { send, request };
}

function mcpClient({ url, headers, command, args, env }) {
  const pairs = (list) => Object.fromEntries(list.map(({ name, value }) => [name, value]));
  if (command) {
    const server = spawn(command, args, { env: pairs(env) });
    return connect(server.stdout, server.stdin).request;
  }
  return async (method, params) => {
    const response = await fetch(url, {
      method: 'POST',
      headers: { ...pairs(headers), 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
      body: JSON.stringify({ jsonrpc: '2.0', id: ++serial, method, params }),
    });
    const { result, error } = JSON.parse(
      (await response.text())
        .trim()
        .split('\n')
        .at(-1)
        .replace(/^data: /, ''),
    );
    return result ?? { error };
  };
}

let serial = 0;
let mcp;
let cancel = () => {};
let lastResult = '';
const values = { model: 'small', effort: 'low', mode: 'careful' };
const select = (id, name, category, choices) => ({
  id,
  name,
  category,
  type: 'select',
  currentValue: values[id],
  options: choices.map((choice) => ({ value: choice.toLowerCase(), name: choice })),
});
const configOptions = () => [
  select('model', 'Model', 'model', ['Small', 'Large']),
  select('effort', 'Effort', 'thought_level', ['Low', 'High']),
  ...(config().modes ? [select('mode', 'Mode', 'mode', ['Careful', 'Reckless'])] : []),
];
const update = (sessionUpdate, fields) =>
  client.send({ method: 'session/update', params: { sessionId: 's1', update: { sessionUpdate, ...fields } } });
const textBlock = (text) => ({ type: 'text', text });
const fill = (text) => text.replaceAll('$result', () => lastResult);

const STEPS = {
  say: ({ say }) => update('agent_message_chunk', { content: textBlock(fill(say)) }),
  think: ({ think }) => update('agent_thought_chunk', { content: textBlock(think) }),
  plan: ({ plan }) =>
    update('plan', { entries: plan.map(([content, status]) => ({ content, status, priority: 'medium' })) }),
  usage: ({ usage }) => update('usage_update', usage),
  update: ({ update: { sessionUpdate, ...fields } }) => update(sessionUpdate, fields),
  async call({ call, args = {} }) {
    const toolCallId = `call${++serial}`;
    const token = /\b[a-z0-9]+:[\w-]{12,}/.exec(lastResult)?.[0];
    const rawInput = JSON.parse(JSON.stringify(args).replace('$token', token));
    await update('tool_call', {
      toolCallId,
      title: `mcp__tabduct__${call}`,
      kind: 'other',
      status: 'in_progress',
      rawInput,
    });
    const { content = [], isError, error } = await mcp('tools/call', { name: call, arguments: rawInput });
    lastResult = error?.message ?? content.map(({ text }) => text).join('\n');
    record('result', { tool: call, text: lastResult });
    const status = isError || error ? 'failed' : 'completed';
    await update('tool_call_update', {
      toolCallId,
      status,
      content: [{ type: 'content', content: textBlock(lastResult) }],
    });
  },
  async ask({ ask, kind = 'execute', input }) {
    const options = [
      { optionId: 'always', name: 'Always allow', kind: 'allow_always' },
      { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
      { optionId: 'reject', name: 'Reject', kind: 'reject_once' },
    ];
    const toolCall = { toolCallId: `call${++serial}`, title: ask, kind, rawInput: input };
    const { outcome } = await client.request('session/request_permission', { sessionId: 's1', toolCall, options });
    lastResult = outcome.optionId ?? outcome.outcome;
  },
  hang: () => new Promise(() => setInterval(() => {}, 1000)),
  until: ({ until }) =>
    new Promise((resolve) => {
      const timer = setInterval(() => existsSync(`${file}.${until}`) && resolve(clearInterval(timer)), 10);
    }),
  crash: ({ crash }) => new Promise(() => process.stderr.write(`${crash}\n`, () => process.exit(3))),
  fail: ({ fail }) => Promise.reject(new Error(fail)),
  child({ child }) {
    const [program, ...args] =
      process.platform === 'win32' ? [process.execPath, '-e', 'setTimeout(() => {}, 600_000)'] : ['sleep', '600'];
    const { pid } = spawn(program, args, {
      detached: child === 'detached',
      stdio: 'ignore',
    });
    record('child', { pid });
  },
};

async function play(steps, turn) {
  for (const step of steps) {
    if (turn.cancelled) break;
    if ('stop' in step) return step.stop;
    await STEPS[Object.keys(step).find((key) => key in STEPS)](step);
  }
  return 'end_turn';
}

const client = connect(process.stdin, process.stdout, {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: {
      mcpCapabilities: { http: !config().stdio },
      promptCapabilities: { image: true, embeddedContext: true },
    },
    authMethods: config().signIn
      ? [
          { id: 'account', name: 'Sign in with an account' },
          { id: 'terminal', name: 'Sign in from a terminal', type: 'terminal', args: ['log in'] },
        ]
      : [],
  }),
  authenticate: () => writeFileSync(`${file}.signed-in`, ''),
  async 'session/new'({ cwd, mcpServers: [server] }) {
    if (config().signIn && !existsSync(`${file}.signed-in`)) throw { code: -32000, message: 'Authentication required' };
    record('session', { cwd, server, env: process.env });
    mcp = server && mcpClient(server);
    await mcp?.('initialize', {
      protocolVersion: '2025-11-25',
      capabilities: {},
      clientInfo: { name: 'scripted', version: '1' },
    });
    return { sessionId: 's1', configOptions: configOptions() };
  },
  'session/set_config_option'({ configId, value }) {
    values[configId] = value;
    return { configOptions: configOptions() };
  },
  'session/cancel': () => (config().deaf ? record('cancel') : cancel()),
  async 'session/prompt'({ prompt }) {
    const message = prompt.at(-1).text ?? '';
    record('prompt', { prompt, message, text: prompt.map(({ text }) => text ?? '').join(''), values });
    const [, steps = [{ say: `You said: ${message}` }]] =
      Object.entries(config().script).find(([key]) => message.includes(key)) ?? [];
    const turn = { cancelled: false };
    const cancelled = new Promise((resolve) => {
      cancel = () => resolve(Object.assign(turn, { cancelled: true }) && 'cancelled');
    });
    const stopReason = await Promise.race([play(steps, turn), cancelled]);
    return { stopReason, usage: { inputTokens: 1200, outputTokens: 80, totalTokens: 1280 } };
  },
});

record('start');
if (config().deaf === true) process.on('SIGTERM', () => {});
else process.stdin.on('end', () => process.exit());
