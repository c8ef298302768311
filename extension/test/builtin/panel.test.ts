import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { promisify } from 'node:util';
import { cliScript, packageRoot } from '../../../hosts/node/src/setup/app.ts';
import { ScriptedAgent } from '../../../hosts/node/test/chat/scripted.ts';
import { calling, ModelServer } from '../../../hosts/node/test/model-server/index.ts';
import { finished, openPanel, openView, pickAgent, say, showsTab } from '../chat/panel.ts';
import { refIn, until, useRig } from '../rig/index.ts';
import { assertAccessible, choose, shows } from '../ui/helpers.ts';

const KEY = 'sk-test-Zq81LmNoPq72RsTuVw63';
const SHOP = '<button onclick="clicks++">Add to cart</button><script>clicks = 0</script>';
const NOW = { 'retry-after': '0' };
const rig = useRig();
const model = new ModelServer();
let panel = null;
let other = null;
let count = 0;

before(() => model.start());
after(() => model.close());

const host = async (name, params = {}) => (await rig.command({ type: 'chat', name, params })).result;
const addProvider = (provider) => host('models/save', { provider, key: KEY, baseUrl: model.url(provider) });
const back = () => panel.press('Back to the chat');
const run = (text) => say(panel, text).then(() => finished(panel));

async function openShop(site = 'a.test') {
  other ??= await ScriptedAgent.add(rig.home, 'other', {}, { title: 'Other' });
  const title = `Shop ${++count}`;
  const tab = await rig.open(rig.site.page(`<title>${title}</title>${SHOP}`, { host: site }));
  panel ??= await openPanel(rig);
  await showsTab(panel, title);
  return tab;
}

test('a key entered in the panel runs a task in every wire format, through every fault, and shows nowhere', async () => {
  const tab = await openShop();
  model.key = KEY;
  await pickAgent(panel, 'Built-in agent');
  await shows(panel, 'Set up a model');
  await panel.press('Set up a model');
  await panel.press('Set up Anthropic');
  await panel.fill('Base URL', model.url('anthropic'));
  await panel.fill('API key', 'sk-mistyped-0123456789');
  await panel.press('Save');
  await shows(panel, 'Incorrect API key provided: [key]');
  await panel.fill('API key', KEY);
  await panel.press('Save');
  await shows(panel, 'key stored');
  await assertAccessible(panel);
  await back();

  const models = { anthropic: 'claude-sonnet-4-6', openai: 'gpt-5', openrouter: 'acme/large', ollama: 'qwen3:8b' };
  for (const provider of ['openai', 'openrouter', 'ollama', 'compatible']) {
    await addProvider(provider);
  }
  await host('agents/probe', { agent: 'builtin' });
  for (const [index, [provider, id]] of Object.entries({ ...models, compatible: 'scripted' }).entries()) {
    await host('agents/choose', { agent: 'builtin', optionId: 'model', value: `${provider}/${id}` });
    const click = ({ text }) => calling('click', { ref: refIn(text, 'button "Add to cart"') });
    model.script(
      { thinking: 'Look first.', ...calling('get_dom_snapshot') },
      // Each break costs a backoff, and the agent's own tests break every format.
      ...(index === 0 ? [(request) => ({ ...click(request), breaks: 'drop' })] : []),
      click,
      { status: 429, headers: NOW },
      { status: 500, headers: NOW, message: `Failed for ${KEY}` },
      { calls: [provider === 'ollama' ? { name: 'clack' } : { name: 'close_tab', raw: '{"tabId": "' }] },
      `Added by ${provider}.`,
    );
    assert.equal(await run('Add it to the cart'), 'done', provider);
    await shows(panel, `Added by ${provider}.`);
    assert.deepEqual([await tab.evaluate('clicks'), model.requests[0].model], [index + 1, id]);
  }

  model.script({ text: 'Let me think', breaks: 'hang' });
  await say(panel, 'Ponder');
  await shows(panel, 'Let me think');
  await panel.press('Stop');
  assert.equal(await finished(panel), 'stopped');
  await until(() => model.requests[0].closed, { what: 'the request to end' });

  const holders = readdirSync(rig.home, { recursive: true }).filter((name) => {
    const path = join(rig.home, name);
    return statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path).includes(KEY);
  });
  assert.deepEqual(holders, ['models.json']);
  assert.ok(!JSON.stringify(await host('models/setup')).includes(KEY));
});

test('the three variables run a task from a shell, with a named server that gets no key', async () => {
  await openShop();
  const tab = await rig.openShared(rig.site.page(SHOP));
  const server = { command: process.execPath, args: [join(packageRoot, 'hosts/node/test/builtin/stdio-server.mjs')] };
  await openView(panel, 'Models');
  // The providers come later, and push the button down.
  await shows(panel, 'key stored');
  await panel.press('Add a server');
  await panel.fill('Configuration', JSON.stringify({ mcp: server }));
  await panel.press('Add');
  await shows(panel, process.execPath);
  await back();
  // The file's key is for another server. It stays for the tests below, whose other agent must not get it.
  const envFile = join(rig.home, 'agents.env');
  writeFileSync(envFile, `TABDUCT_OPENAI_BASE_URL=${model.url()}\nTABDUCT_OPENAI_API_KEY=${KEY}`);
  model.key = undefined;
  const variables = { TABDUCT_OPENAI_BASE_URL: model.url('openai'), TABDUCT_OPENAI_MODEL: 'mine' };
  model.script(calling('click', { selector: 'button' }), calling('mcp__tool__click'), 'All done.');
  const args = [cliScript(packageRoot), 'task', 'run', '--agent', 'builtin', '--yes', 'Add it'];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: { ...rig.env, ...variables } });
  await host('models/removeServer', { name: 'mcp' });
  assert.deepEqual([stdout.trim(), await tab.evaluate('clicks'), model.requests[0].model], ['All done.', 1, 'mine']);
  assert.equal(model.requests[0].headers.authorization, undefined);
  assert.match(model.requests[2].last.text, /PATH/);
  assert.doesNotMatch(model.requests[2].last.text, /TABDUCT/);
});

test('memory loads only where it applies, and a note counts only once the user has kept it', async () => {
  await openShop();
  await openView(panel, 'Memory');
  await panel.press('New instruction');
  await panel.fill('Text', 'My size is 42.');
  await panel.press('This site');
  await panel.press('Save');
  await shows(panel, /My size is 42\.\s+a\.test:\d+/);
  await host('memory/save', { site: 'b.test', text: 'Elsewhere, pay by card.' });
  await back();

  await pickAgent(panel, 'Other');
  const recall = [{ call: 'memory', args: { action: 'recall', site: 'b.test' } }, { say: 'Recalled: $result' }];
  const note = { call: 'memory', args: { action: 'propose_note', text: 'The cart is\u202e top\u200d left.' } };
  other.script({ remember: [note, ...recall] });
  const told = () => JSON.stringify(other.records('prompt').at(-1).prompt);
  await run('remember');
  assert.match(told(), /My size is 42/);
  await shows(panel, /Recalled: .*My size is 42/s);
  assert.doesNotMatch(told() + JSON.stringify(other.records('result')), /pay by card|left\./);
  assert.ok(!JSON.stringify(other.records('session')).includes(KEY));
  await run('again');
  assert.doesNotMatch(told(), /left\./);

  await panel.press('Review the notes');
  await shows(panel, /Other proposes a note.*The cart is⟨U\+202E⟩ top⟨U\+200D⟩ left/s);
  await assertAccessible(panel);
  await panel.press('Edit');
  await panel.fill('Text', 'The cart is top right.');
  await panel.press('Save');
  await shows(panel, /Agents’ notes\s+The cart is top right/);
  await back();
  await run('again');
  assert.match(told(), /top right/);

  await openView(panel, 'Memory');
  await panel.press('Use memory');
  await until(async () => !(await host('memory/list')).enabled);
  await back();
  await run('again');
  assert.match(told(), /Memory for all sites\W+ applies no more/);
  await host('memory/switch', { enabled: true });
  await run('again');
  assert.match(told(), /top right/);
  assert.equal(
    (await (await rig.client({ tools: 'memory' })).call('memory', { action: 'recall' })).code,
    'NOT_ALLOWED',
  );
});

test('skills are picked from a folder, run by name, made from a chat and exported', async () => {
  await openShop();
  await addProvider('compatible');
  for (const name of ['reorder', 'refund']) {
    mkdirSync(join(rig.dir, 'project', name), { recursive: true });
    const text = `\ufeff---\r\nname: ${name}\r\ndescription: Use when: I say ${name}\r\n---\r\nSteps to ${name} $ARGUMENTS.`;
    writeFileSync(join(rig.dir, 'project', name, 'SKILL.md'), text);
  }
  await openView(panel, 'Skills');
  await panel.press('Import');
  await panel.fill('Link, repository, folder or text', join(rig.dir, 'project'));
  await panel.press('Find skills');
  await panel.press('reorder');
  await shows(panel, 'Steps to reorder');
  await panel.press('This site');
  await assertAccessible(panel);
  await panel.press('Add');
  await panel.press('More for reorder');
  await panel.press('Edit');
  await panel.fill('Name', '../Re\u3164order');
  await panel.press('Save');
  await shows(panel, '/reorder');
  await back();

  await pickAgent(panel, 'Built-in agent');
  const made = { action: 'propose_skill', name: 'Quick cart', description: 'Fills the cart.', text: '1. Add to cart' };
  model.script('Reordered.', calling('memory', made), 'Proposed.');
  await run('/reorder two lamps');
  assert.match(model.requests[0].text, /reorder \(on a\.test:\d+\): Use when.*Steps to reorder two lamps\./s);
  assert.doesNotMatch(model.requests[0].text, /refund/);
  await panel.press('More');
  await panel.press('Make a skill from this chat');
  await panel.press('Review the skills');
  await shows(panel, 'Built-in agent proposes the skill /quick-cart');
  assert.equal((await host('skills/list')).skills.length, 1);
  await panel.press('Keep');
  await panel.press('More for quick-cart');
  await panel.press('Export as SKILL.md');
  const file = join(rig.downloads, 'quick-cart.SKILL.md');
  await until(() => existsSync(file) && readFileSync(file, 'utf8'), { what: 'the export' });
  assert.equal(
    readFileSync(file, 'utf8'),
    '---\nname: quick-cart\ndescription: Fills the cart.\n---\n\n1. Add to cart\n',
  );
  await back();
});

test('the critic refuses a step of any agent, and its failure becomes a card', async () => {
  const tab = await openShop();
  await addProvider('compatible');
  await openView(panel, 'Models');
  await choose(panel, 'The critic’s model', 'scripted-small');
  await panel.press('Check steps with a second model');
  await until(async () => (await rig.view()).consent.settings.critic && (await host('models/setup')).critic);
  await back();
  await pickAgent(panel, 'Other');
  const click = [{ call: 'click', args: { selector: 'button' } }, { say: '$result' }];
  other.script({ lamp: [...click, ...click, ...click] });
  model.script('REFUSE: You only asked to look.', 'PASS: Fine.', { status: 400, message: 'Broken' });

  await say(panel, 'Look for a lamp');
  await shows(panel, 'The critic could not check this step');
  await panel.press('Deny');
  await finished(panel);
  await shows(panel, /refused this step: .You only asked to look/);
  assert.equal(await tab.evaluate('clicks'), 1);
  assert.equal(model.requests[0].model, 'scripted-small');
  assert.match(model.requests[0].last.text, /Look for a lamp.*"action":"click".*Add to cart/);
});
