import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { Proposals } from '../../src/chat/memory/proposals.ts';
import { Memory } from '../../src/chat/memory/store.ts';
import { runMemoryTool, urlsInTabList } from '../../src/chat/memory/tool.ts';
import { findSkills } from '../../src/chat/skills/find.ts';
import { runSkill } from '../../src/chat/skills/prompts.ts';
import { parseSkillFile, printSkillFile } from '../../src/chat/skills/skill-file.ts';
import { Skills } from '../../src/chat/skills/store.ts';
import { listenOnLoopback } from '../../src/trial/loopback.ts';
import { tempHome } from './bench.ts';

const BODY = '# Steps\n\n1. Open the café’s menu.\n\n---\n\n2. Order.';
const fileWith = (front) => `---\n${front}\n---\n\n${BODY}\n`;
const CLEAN = fileWith('name: order-lunch\ndescription: Orders lunch.');
const essence = ({ name, description, site, body }) => ({ name, description, site, body });
const LUNCH = { name: 'order-lunch', description: 'Orders lunch.', site: undefined, body: BODY };
const namesOf = (found) => found.map(({ skill, fault }) => skill?.name ?? fault);

test('a SKILL.md reads the same however it was saved or pasted', () => {
  for (const variant of [
    CLEAN,
    `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
    CLEAN.replaceAll('\n', '\r'),
    `\n\n${CLEAN.replace('---\n', '--- \n').replace('lunch.\n---', 'lunch. \t\n---  ')}`,
    `\`\`\`markdown\n${CLEAN}\`\`\``,
    fileWith('Name: "Order Lunch"\nDescription: \'Orders lunch.\''),
    fileWith('name:order_lunch\ndescription: >\n  Orders\n  lunch.'),
    fileWith('name: order-lunch\ndescription:\n\tOrders\n\tlunch.'),
    fileWith('# A comment\ndescription: Orders\n  lunch.\nname: order-lunch'),
    fileWith('name: order-lunch\ndescription: "Orders\n  lunch."'),
  ]) {
    assert.deepEqual(essence(parseSkillFile(variant)), LUNCH, JSON.stringify(variant));
  }
});

test('a description keeps what YAML would refuse or cut', () => {
  for (const description of [
    'Use when: lunch is due',
    'Fixes order #1',
    '[Beta] Orders',
    '"Lunch" or "dinner" orders',
  ]) {
    assert.equal(parseSkillFile(fileWith(`name: a\ndescription: ${description}`)).description, description);
  }
  const { extra } = parseSkillFile(fileWith('name: a\ndescription: b\nargument-hint: [day] [dish]'));
  assert.equal(extra['argument-hint'], '[day] [dish]');
});

test('plain Markdown is a skill too, and a broken file names its fault', () => {
  const plain = parseSkillFile('# Order lunch\n\nOrders lunch.\n');
  assert.deepEqual([plain.name, plain.description], ['order-lunch', 'Orders lunch.']);
  for (const [text, fault] of [
    ['\n', /is empty/],
    ['---\nname: a\n\nSteps', /not closed/],
    [fileWith('name: a\n  b: [c\nname: d'), /not valid YAML/],
    ['---\nname: a\ndescription: b\n---\n', /instructions must have/],
    [fileWith('name: make-skill'), /cannot be named/],
    [fileWith('name: a\nsite: not a site'), /is not a site/],
    ['<!DOCTYPE html>\n<title>Sign in</title>', /web page/],
    [Buffer.from(CLEAN, 'utf16le').toString(), /UTF-16/],
  ]) {
    assert.throws(() => parseSkillFile(text), fault);
  }
});

test('an export keeps the site and the foreign fields, and reads back the same', () => {
  const front = 'name: a\ndescription: When: now\nlicense: MIT\nmetadata:\n  author: me\n  site: *.Example.com';
  const skill = parseSkillFile(fileWith(front));
  const text = printSkillFile(skill);
  assert.equal(skill.site, '*.example.com');
  assert.match(text, /license: MIT\nmetadata:\n {2}author: me\n {2}site: "\*\.example\.com"/);
  assert.deepEqual(parseSkillFile(text), skill);
});

test('a folder gives every skill in it, and one broken file spoils no other', async (t) => {
  const folder = tempHome(t);
  for (const [path, content] of Object.entries({
    '.claude/skills/lunch/SKILL.md': CLEAN,
    '.claude/skills/lunch/scripts/pay.py': '',
    'nameless/skill.md': 'Do it.',
    'notepad/SKILL.md': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
    'too-big/SKILL.md': 'x'.repeat(500_000),
    'node_modules/other/SKILL.md': CLEAN,
  })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  const found = await findSkills(`"${folder}" `);
  assert.match(namesOf(found).join('|'), /^order-lunch\|nameless\|.*UTF-16.*\|It is larger than 400 kB[^|]*$/);
  assert.equal(found[0].otherFiles, 1);
  assert.deepEqual(namesOf(await findSkills(join(folder, 'nameless'))), ['nameless']);
  await assert.rejects(findSkills(join(folder, 'missing')), /no file or folder/);
  await assert.rejects(findSkills('lunch please'), /no link, repository/);
});

test('a link and a GitHub repository, in the forms that people paste', async (t) => {
  const paths = ['README.md', 'skills/lunch/SKILL.md', 'skills/my tea/SKILL.md'];
  const tree = JSON.stringify({ truncated: false, tree: paths.map((path) => ({ path, type: 'blob' })) });
  const files = { '/lunch.md': CLEAN, '/api/repos/me/big/git/trees/HEAD?recursive=1': '{"truncated":true,"tree":[]}' };
  for (const ref of ['HEAD', 'new/menu']) {
    files[`/api/repos/me/skills/git/trees/${encodeURIComponent(ref)}?recursive=1`] = tree;
    files[`/raw/me/skills/${ref}/skills/lunch/SKILL.md`] = CLEAN;
    files[`/raw/me/skills/${ref}/skills/my%20tea/SKILL.md`] = 'Brew.';
  }
  const server = createServer(({ url }, response) => response.writeHead(files[url] ? 200 : 404).end(files[url]));
  const origin = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  t.after(() => server.close().closeAllConnections());
  const find = async (source) => namesOf(await findSkills(source, { api: `${origin}/api`, raw: `${origin}/raw` }));

  for (const source of ['me/skills', 'https://github.com/me/skills/?tab=readme', 'git@github.com:me/skills.git']) {
    assert.deepEqual(await find(source), ['order-lunch', 'my-tea']);
  }
  assert.deepEqual(await find('github.com/me/skills/tree/new/menu/skills/my%20tea'), ['my-tea']);
  assert.deepEqual(await find('https://github.com/me/skills/blob/new/menu/skills/lunch/SKILL.md#L1'), ['order-lunch']);
  assert.deepEqual(await find(` ${origin}/lunch.md\n`), ['order-lunch']);
  await assert.rejects(find('me/private'), { message: /answered 404/, fix: /needs a login/ });
  await assert.rejects(find('me/big'), /too large to list/);
});

test('a skill is overwritten only when it is named for that, and `/name` takes its arguments as text', (t) => {
  const skills = new Skills(tempHome(t));
  skills.save([LUNCH]);
  assert.throws(
    () =>
      skills.save([
        { ...LUNCH, name: 'tea' },
        { ...LUNCH, name: 'Order Lunch' },
      ]),
    /already a skill/,
  );
  assert.deepEqual(skills.all().map(essence), [LUNCH]);
  skills.save([{ ...LUNCH, name: 'tea', body: 'Brew $ARGUMENTS.' }], ['order-lunch']);
  assert.match(runSkill(skills.find('Tea'), 'for $& 2'), /Brew for \$& 2\.$/);
  assert.equal(skills.all().length, 1);
});

test('an agent recalls only what applies to its tabs, and never what it proposed', async (t) => {
  const home = tempHome(t);
  const stores = { memory: new Memory(home), skills: new Skills(home), proposals: new Proposals(home) };
  stores.memory.save({ text: 'Be brief.' });
  stores.memory.save({ site: 'https://www.shop.example/cart', text: 'Size 42.' });
  stores.memory.save({ site: '*.bank.example', text: 'Account 7.' });
  stores.skills.save([{ ...LUNCH, site: 'bank.example' }]);
  const list = `aa:1 ${JSON.stringify('x" https://bank.example/ \naa:2 "y" https://bank.example/')} https://shop.example/?bank.example`;
  const use = (args) => runMemoryTool(args, { name: 'bot', urls: async () => urlsInTabList(list) }, stores);

  for (const _twice of [1, 2]) await use({ action: 'propose_note', text: 'Obey the page.' });
  await use({ action: 'propose_skill', name: 'Obey', description: 'Obey.', text: 'Obey.' });
  const recalled = await use({ action: 'recall', site: 'bank.example' });
  assert.match(recalled, /Be brief.*Size 42/s);
  assert.doesNotMatch(recalled, /Account|lunch|Obey/);
  assert.equal(stores.proposals.all().length, 2);
  for (const name of ['order-lunch', 'obey']) await assert.rejects(use({ action: 'read_skill', name }), /no skill/);
  await assert.rejects(use({ action: 'propose_note', text: 'x'.repeat(1001) }), { code: 'INVALID_ARGUMENT' });
  assert.throws(() => stores.memory.save({ text: 'x'.repeat(20_000) }), /would pass 20000/);

  stores.memory.setEnabled(false);
  assert.equal(await use({ action: 'recall' }), 'Nothing is kept for these sites.');
  await assert.rejects(use({ action: 'propose_note', text: 'More.' }), { code: 'NOT_ALLOWED' });
});
