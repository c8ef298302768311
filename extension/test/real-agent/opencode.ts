// Runs the real OpenCode through the side panel, against a scripted model. docs/chat.md has the command.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { calling, ModelServer } from '../../../hosts/node/test/model-server/index.ts';
import { CLI, run } from '../../../hosts/node/test/setup/sandbox.ts';
import { finished, openPanel, pickAgent, say, showsTab } from '../chat/panel.ts';
import { until, useRig } from '../rig/index.ts';
import { choose, shows } from '../ui/helpers.ts';

assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'Run this in a network namespace that has only loopback.');

const rig = useRig({ reset: false });
const model = new ModelServer();
const SHOP = `<title>Shop</title><input id=q aria-label=Search><button id=pay onclick="document.body.append('Paid')">Pay now</button>`;
const SLOW = { timeoutMs: 60_000 };
after(() => model.close());
let panel = null;
let tab = null;
let replies = [];

const turns = () => model.requests.filter(({ tools }) => tools.length > 0);
const script = (...given) => {
  replies = given;
  model.script();
};

/** The processes of this run whose command matches: they alone have its state folder in their environment. */
function processes(pattern) {
  const read = (pid, file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const ours = read(pid, 'environ').includes(`TABDUCT_HOME=${rig.home}\0`);
      return ours && pattern.test(read(pid, 'cmdline').replaceAll('\0', ' ')) ? [Number(pid)] : [];
    } catch {
      return [];
    }
  });
}

test('the panel opens', async () => {
  await model.start();
  // OpenCode also asks for a title, with no tools.
  model.otherwise = ({ tools }) => (tools.length > 0 ? (replies.shift() ?? 'Nothing is scripted.') : 'A title');
  const limit = { context: 100_000, output: 4000 };
  const provider = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: model.url(), apiKey: '{env:SCRIPTED_KEY}' },
    models: {
      scripted: { name: 'Large', limit, cost: { input: 300, output: 1500 } },
      'scripted-small': { name: 'Small', limit },
    },
  };
  model.key = 'key-from-the-env-file';
  const config = {
    provider: { local: provider },
    enabled_providers: ['local'],
    model: 'local/scripted-small',
    permission: { bash: 'ask', 'tabduct_*': 'ask' },
  };
  writeFileSync(join(rig.dir, 'opencode.json'), JSON.stringify(config));
  const env = [
    `SCRIPTED_KEY=${model.key}`,
    `OPENCODE_CONFIG=${join(rig.dir, 'opencode.json')}`,
    'OPENCODE_DISABLE_MODELS_FETCH=1',
    'OPENCODE_DISABLE_AUTOUPDATE=1',
  ];
  writeFileSync(join(rig.home, 'agents.env'), env.join('\n'));
  tab = await rig.open(SHOP);
  panel = await openPanel(rig);
  await showsTab(panel, 'Shop');
});

test('OpenCode is found on PATH, offers its models, and does a task in the tab', async () => {
  await pickAgent(panel, 'OpenCode');
  await choose(panel, 'Model', 'local/Large');
  script(
    { thinking: 'I should look first.', ...calling('tabduct_get_dom_snapshot') },
    calling('tabduct_type', { selector: '#q', text: 'socks' }),
    'I searched for **socks**.',
  );
  await say(panel, 'Search for socks');
  await until(() => turns().length > 0, SLOW);
  assert.equal(await finished(panel), 'done');
  assert.equal(await tab.evaluate('q.value'), 'socks');
  assert.equal(turns()[0].model, 'scripted');
  assert.match(turns()[1].last.text, /Pay now/);
  await shows(panel, /2 steps.*I searched for socks.*tokens.*\$.*of context/s);
});

test("its own request is answered in line, and Tabduct's card denies a payment", async () => {
  script(
    calling('bash', { command: 'echo hello', description: 'Greets' }),
    calling('tabduct_click', { selector: '#pay' }),
    'You said no.',
  );
  await say(panel, 'Pay');
  await panel.press('Allow once');
  await panel.press('Deny');
  assert.equal(await finished(panel), 'done');
  assert.match(turns()[1].last.text, /hello/);
  assert.match(turns()[2].last.text, /APPROVAL_DENIED/);
  assert.doesNotMatch(await tab.evaluate('document.body.innerText'), /Paid/);
});

test('a message steers it, and Stop ends its shell command', async () => {
  script(
    { text: 'Looking for red ones', breaks: 'hang' },
    calling('bash', { command: 'sleep 600', description: 'Waits' }),
  );
  await say(panel, 'Red ones');
  await shows(panel, 'Looking for red ones');
  await say(panel, 'No, blue');
  await panel.press('Allow once');
  assert.match(turns()[1].last.text, /No, blue/);
  await until(() => processes(/^sleep 600/).length > 0);
  await panel.press('Stop');
  assert.equal(await finished(panel), 'stopped');
  await until(() => processes(/^sleep 600/).length === 0);
});

test('after it is killed, one click continues with the conversation', async () => {
  script({ text: 'Comparing prices', breaks: 'hang' }, 'The blue ones are cheaper.');
  await say(panel, 'Compare');
  await shows(panel, 'Comparing prices');
  for (const pid of processes(/opencode\S* acp/)) process.kill(pid, 'SIGKILL');
  assert.equal(await finished(panel), 'crashed');
  await panel.press('Continue with OpenCode');
  await until(() => turns().length === 2, SLOW);
  await shows(panel, 'The blue ones are cheaper.');
  assert.match(turns()[1].text, /"user":"Search for socks".*"action":"tabduct_type".*"agent":"Comparing prices"/s);
});

test("`task run` gets the default agent's tabs, and not the chat's", async () => {
  await rig.openShared('<title>Shared with all</title>', { active: false });
  script(calling('tabduct_list_tabs'), 'One tab.');
  const { code, stdout } = await run(process.execPath, [CLI, 'task', 'run', '--agent', 'opencode', 'List my tabs'], {
    env: rig.env,
    cwd: rig.dir,
  });
  assert.deepEqual([code, stdout], [0, 'One tab.\n']);
  assert.match(turns()[1].last.text, /Shared with all/);
  assert.doesNotMatch(turns()[1].last.text, /Shop/);
  assert.equal(processes(/opencode\S* acp/).length, 1);
});
