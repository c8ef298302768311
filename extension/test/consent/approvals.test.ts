import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, test } from 'node:test';
import { until, useRig } from '../rig/index.ts';
import { advanceClock, answer, answering, assertRefused, goTo, installClock, nextCard, park } from './helpers.ts';

const rig = useRig({ settings: { groupTabs: false } });
beforeEach(() => installClock(rig));

const BANK = `<title>Bank</title><script>done = []</script>
<form onsubmit="done.push('paid ' + amount.value); return false">
  <label>Amount <input id=amount name=amount value=5></label><button id=pay>Pay now</button>
</form>
<button id=more onclick="done.push('more'); later.hidden = false">More</button>
<button id=later hidden onclick="done.push('deleted')">Delete account</button>
<button id=ask onclick="done.push(confirm('Sure?'))">Check</button>
<label>Password <input id=secret type=password></label>
<input id=file type=file onchange="done.push(files[0].name)">`;
const done = (tab) => tab.evaluate('done');
const pay = (tab) => tab.call('click', { selector: '#pay' });
const step = (selector, action = 'click', text = undefined) => ({ action, selector, text });
const commit = (token, client = rig) => client.call('commit', { token });

test('a risky step waits for Approve, on a card that names the agent, the site and the values', async () => {
  const tab = await rig.openShared(BANK);
  const call = (await rig.client({ agent: 'ann' })).call('click', { tabId: tab.tabId, selector: '#pay' });
  const { agent, question } = await nextCard(rig);
  assert.deepEqual([agent.name, question.origin, question.steps[0].risks], ['ann', new URL(tab.url).origin, ['pay']]);
  assert.deepEqual(
    question.steps[0].facts.control.form.fields.map(({ value }) => value),
    ['5'],
  );
  assert.deepEqual(await done(tab), []);
  await rig.answerCard('Approve');
  assert.equal((await call).isError, false);
  assert.deepEqual(await done(tab), ['paid 5']);
});

test('Deny runs nothing and says not to retry', async () => {
  const tab = await rig.openShared(BANK);
  const call = pay(tab);
  await answer(rig, { approved: false });
  assert.match((await call).text, /^APPROVAL_DENIED.*Do not retry.*not_started/s);
  assert.deepEqual(await done(tab), []);
});

test('each kind of risk asks at the level act, and none at full', async () => {
  const tab = await rig.openShared(BANK);
  const calls = {
    pay: ['type', { selector: '#amount', text: '7', submit: true }],
    secret: ['type', { selector: '#secret', text: 'pw' }],
    dialog: ['click', { selector: '#ask', dialog: 'accept' }],
    script: ['execute_script', { code: 'done.push("script")' }],
  };
  for (const [risk, call] of Object.entries(calls)) {
    const { card } = await answering(rig, tab.call(...call), { approved: false });
    assert.deepEqual(card.question.steps[0].risks, [risk]);
  }
  const enter = await answering(rig, tab.call('press_key', { selector: '#amount', key: 'Enter' }), { approved: false });
  assert.deepEqual(enter.card.question.steps[0].risks, ['pay']);
  assert.deepEqual(await done(tab), []);
  await tab.grant({ level: 'full' });
  for (const call of Object.values(calls)) await tab.ok(...call);
  assert.deepEqual(await done(tab), ['paid 7', true, 'script']);
});

test('at the level ask one card covers a whole batch, and reading asks nothing', async () => {
  const tab = await rig.openShared(BANK, { level: 'ask' });
  await tab.ok('get_dom_snapshot');
  const steps = [step('#amount', 'type', '90'), step('#more'), step('#pay')];
  const { card, text } = await answering(rig, tab.call('act', { steps }));
  assert.deepEqual(
    card.question.steps.map(({ facts }) => facts.text ?? facts.control.name),
    ['90', 'More', 'Pay now'],
  );
  assert.deepEqual(await done(tab), ['more', 'paid 90'], text);
});

test('a risky step that the card did not show stops the batch and asks again', async () => {
  const tab = await rig.openShared(BANK.replace('later.hidden = false', "later.hidden = false; later.id = 'fresh'"));
  const call = tab.call('act', { steps: [step('#pay'), step('#more'), step('#fresh')] });
  await answer(rig);
  const { card, text } = await answering(rig, call, { approved: false });
  assert.deepEqual(card.question.steps[0].risks, ['delete']);
  assert.match(text, /^APPROVAL_DENIED.*Steps done.*partial/s);
  assert.deepEqual(await done(tab), ['paid 5', 'more']);
});

test('a card shows how often a step is repeated, and a repeat cannot take over the card of a single one', async () => {
  const tab = await rig.openShared(BANK);
  const press = (count) => tab.call('act', { steps: [{ action: 'press', selector: '#pay', key: 'Enter', count }] });
  const once = press();
  await nextCard(rig);
  const repeated = press(5);
  await until(async () => (await rig.view()).cards.length === 2);
  await answer(rig);
  await once;
  const { card } = await answering(rig, repeated, { approved: false });
  assert.deepEqual([card.question.steps[0].facts.count, await done(tab)], [5, ['paid 5']]);
});

test('a plan that adds to a field, or only touches it, asks again if another call changed that field', async () => {
  const tab = await rig.openShared(BANK);
  for (const touch of [{ ...step('#amount', 'type', '0'), clear: false }, step('#amount', 'hover')]) {
    const call = tab.call('act', { steps: [step('#secret', 'type', 'pw'), touch, step('#pay')] });
    await nextCard(rig);
    await tab.ok('type', { selector: '#amount', text: '9', clear: false });
    await answer(rig);
    assertRefused(await answering(rig, call, { approved: false }), 'APPROVAL_DENIED');
  }
  assert.deepEqual(await done(tab), []);
});

test('an approval is void if a value changed while a second card asked for DevTools', async () => {
  const tab = await rig.openShared(BANK);
  const call = tab.call('click', { selector: '#pay', trusted: true });
  await answer(rig);
  assert.equal((await nextCard(rig)).question.kind, 'devtools');
  await tab.ok('type', { selector: '#amount', text: '900' });
  assertRefused(await answering(rig, call), 'APPROVAL_VOID');
  assert.deepEqual(await done(tab), []);
});

test('a short drag on a button is judged like a click, and never ends in one', async () => {
  const tab = await rig.openShared(BANK, { devtools: true });
  const { card, isError } = await answering(
    rig,
    tab.call('act', { trusted: true, steps: [{ ...step('#pay', 'drag'), dx: 2 }] }),
  );
  assert.deepEqual([card.question.steps[0].risks, isError, await done(tab)], [['pay'], false, []]);
  await tab.ok('click', { selector: '#more', trusted: true });
  assert.deepEqual(await done(tab), ['more']);
});

for (const [what, change] of [
  ['a value', 'amount.value = 5000'],
  ['the element', 'pay.replaceWith(pay.cloneNode(true))'],
  ['the name', 'pay.textContent = "Pay everything"'],
]) {
  test(`an approval is void if ${what} changed while the card waited`, async () => {
    const tab = await rig.openShared(BANK);
    const call = pay(tab);
    await nextCard(rig);
    await tab.evaluate(change);
    await answer(rig);
    assert.match((await call).code, /APPROVAL_VOID|STALE_REF/);
    assert.deepEqual(await done(tab), []);
  });
}

for (const [what, code, happen] of [
  ['a reload', 'APPROVAL_VOID', (tab) => goTo(tab, `${tab.url}?again`)],
  ['a revoke', 'TAB_NOT_FOUND', (tab) => rig.change({ type: 'unshare', target: { tab: tab.chromeId } })],
  ['Pause', 'TAB_HELD', (tab) => rig.change({ type: 'hold', tab: tab.chromeId, held: true })],
  ['Read-only', 'READ_ONLY', () => rig.settings({ readOnly: true })],
]) {
  test(`${what} withdraws a waiting card`, async () => {
    const tab = await rig.openShared(BANK);
    const call = pay(tab);
    await nextCard(rig);
    await happen(tab);
    assertRefused(await call, code);
    assert.deepEqual([(await rig.view()).cards, await done(tab)], [[], []]);
  });
}

test("waiting for the user frees the tab's queue", async () => {
  const tab = await rig.openShared(BANK);
  const call = pay(tab);
  await nextCard(rig);
  await tab.ok('click', { selector: '#more' });
  await answering(rig, call);
  assert.deepEqual(await done(tab), ['more', 'paid 5']);
});

test('after APPROVAL_PENDING only commit runs the step, once, and only in that conversation', async () => {
  const tab = await rig.openShared(BANK);
  const token = await park(rig, pay(tab));
  await answer(rig);
  await tab.ok('get_dom_snapshot');
  assert.deepEqual(await done(tab), []);
  assertRefused(await commit(token, await rig.client({ agent: 'other' })), 'APPROVAL_VOID');
  assertRefused(await commit(token, await rig.client({ era: 'legacy' })), 'APPROVAL_VOID');
  assert.equal((await commit(token)).isError, false);
  assertRefused(await commit(token), 'APPROVAL_VOID');
  assert.deepEqual(await done(tab), ['paid 5']);
});

test('commit waits for the answer too, for any kind of card', async () => {
  const tab = await rig.openShared(BANK);
  const token = await park(rig, tab.call('handoff', { reason: 'Sign in' }));
  assert.match((await answering(rig, commit(token))).text, /done/);
});

test('an unanswered card is denied after 5 minutes', async () => {
  const tab = await rig.openShared(BANK);
  const token = await park(rig, pay(tab));
  await advanceClock(rig, 5 * 60_000);
  assert.deepEqual((await rig.view()).cards, []);
  assertRefused(await commit(token), 'APPROVAL_DENIED');
});

test('an approval is void after 5 minutes, and after a revoke', async () => {
  const tab = await rig.openShared(BANK);
  const stale = await park(rig, pay(tab));
  await answer(rig);
  await advanceClock(rig, 5 * 60_000);
  assertRefused(await commit(stale), 'APPROVAL_VOID');
  const revoked = await park(rig, pay(tab));
  await answer(rig);
  await rig.change({ type: 'unshare', target: { tab: tab.chromeId } });
  await tab.grant();
  assertRefused(await commit(revoked), 'TAB_NOT_FOUND');
  assert.deepEqual(await done(tab), []);
});

test('an approval to open a tab is void once the share that allowed its site is revoked', async () => {
  const tab = await rig.openShared(BANK, { level: 'ask' });
  const call = rig.call('open_tab', { url: tab.url });
  await nextCard(rig);
  await rig.change({ type: 'unshare', target: { tab: tab.chromeId } });
  assertRefused(await answering(rig, call), 'APPROVAL_VOID');
  assert.deepEqual((await rig.view()).consent.owned, []);
});

test('"for the rest of this share" covers that agent and risk across reloads, and no other', async () => {
  const tab = await rig.openShared(BANK);
  await answering(rig, pay(tab), { remember: 'share' });
  await tab.ok('navigate', { history: 'reload' });
  assert.equal((await pay(tab)).isError, false);
  await answering(rig, tab.call('execute_script', { code: 'return 1' }), { approved: false });
  const other = await rig.client({ agent: 'other' });
  await answering(rig, other.call('click', { tabId: tab.tabId, selector: '#pay' }), { approved: false });
  assert.deepEqual(await done(tab), ['paid 5']);
});

test('duplicate requests merge into one card that runs once, and an agent has at most three', async () => {
  const tab = await rig.openShared(BANK);
  const first = pay(tab);
  await nextCard(rig);
  const second = pay(tab);
  assertRefused(await first, 'APPROVAL_VOID');
  const scripts = [1, 2].map((n) => tab.call('execute_script', { code: `return ${n}` }));
  await until(async () => (await rig.view()).cards.length === 3);
  assertRefused(await tab.call('execute_script', { code: 'return 3' }), 'BUSY');
  for (let left = 3; left > 0; left--) await answer(rig);
  await Promise.all([second, ...scripts]);
  assert.deepEqual(await done(tab), ['paid 5']);
});

test('an upload asks even at full, unless its folder is allowed, and never reads the state folder', async () => {
  const path = join(rig.downloads, 'note.txt');
  writeFileSync(path, 'hello');
  const tab = await rig.openShared(BANK, { level: 'full' });
  const upload = (file) => tab.call('act', { steps: [{ action: 'upload', selector: '#file', values: [file] }] });
  const { card } = await answering(rig, upload(path), { approved: false });
  assert.deepEqual([card.question.waivable, card.question.steps[0].facts.files[0].path], [false, path]);
  await rig.settings({ uploadFolders: [rig.dir] });
  assertRefused(await upload(join(rig.home, 'tokens.json')), 'FILE_FAILED');
  assert.deepEqual(await done(tab), []);
  assert.equal((await upload(path)).isError, false);
  assert.deepEqual(await done(tab), ['note.txt']);
});

test('an agent learns whether a file exists only once the user has approved its upload', async () => {
  const [present, missing] = ['present.txt', 'missing.txt'].map((name) => join(rig.dir, name));
  writeFileSync(present, 'hello');
  await rig.settings({ uploadFolders: [rig.downloads] });
  const tab = await rig.openShared(BANK, { level: 'full' });
  const upload = (file) => tab.call('act', { steps: [{ action: 'upload', selector: '#file', values: [file] }] });
  const denials = [];
  for (const file of [present, missing, `${rig.downloads}/../missing.txt`])
    denials.push((await answering(rig, upload(file), { approved: false })).text);
  assert.equal(new Set(denials).size, 1);
  const approved = await answering(rig, upload(missing));
  assert.match(approved.card.question.steps[0].facts.files[0].problem, /does not exist/);
  assert.match(approved.text, /^FILE_FAILED.*does not exist.*not_started/s);
});

test('an approval is bound to the text of an editor that lies outside a form', async () => {
  const editors = {
    '<textarea id=draft aria-label=Message>Hello</textarea>': 'draft.value += "!"',
    '<div id=draft contenteditable aria-label=Message><p>Hello</p></div>': 'draft.append("!")',
    '<iframe id=draft title=Message srcdoc="<body contenteditable>Hello"></iframe>':
      'draft.contentDocument.body.append("!")',
  };
  for (const [editor, change] of Object.entries(editors)) {
    const tab = await rig.openShared(`<script>done = []</script><textarea id=far>Notes</textarea>
      <section>${editor}<div><button id=send onclick="done.push('sent')">Send</button></div></section>`);
    const changed = tab.call('click', { selector: '#send' });
    const { drafts } = (await nextCard(rig)).question.steps[0].facts;
    assert.deepEqual(
      drafts.map(({ label, value }) => [label, value.trim()]),
      [['Message', 'Hello']],
    );
    await tab.evaluate(change);
    await answer(rig);
    assertRefused(await changed, 'APPROVAL_VOID');
    assert.deepEqual(await done(tab), []);
  }
});

test('one card covers typing into such an editor and sending it, whatever changes elsewhere', async () => {
  const tab = await rig.openShared(
    `<script>done = []</script><textarea id=far></textarea><section><div id=draft contenteditable>Old</div>
    <button id=send onclick="done.push(draft.innerText)">Send</button></section>`,
    { level: 'ask' },
  );
  const call = tab.call('act', { steps: [step('#draft', 'type', 'New'), step('#send')] });
  await nextCard(rig);
  await tab.evaluate('far.value = "Notes"');
  await answer(rig);
  assert.equal((await call).isError, false);
  assert.deepEqual(await done(tab), ['New']);
});

test('the audit file holds each grant, call, decision and revocation, and nothing that was typed', async () => {
  const tab = await rig.openShared(BANK);
  const ann = await rig.client({ agent: 'ann' });
  await answering(rig, ann.call('type', { tabId: tab.tabId, selector: '#secret', text: 'hunter2' }));
  await rig.change({ type: 'revoke_all' });
  const lines = await until(() => {
    const all = readFileSync(join(rig.home, 'audit.jsonl'), 'utf8').split('\n');
    const ofTab = all.filter((line) => line.includes(`"${tab.tabId}"`));
    return ofTab.length === 4 && ofTab;
  });
  const site = new URL(tab.url).host;
  assert.deepEqual(
    lines.map((line) => JSON.parse(line)).map((event) => [event.kind, event.agent, event.site]),
    [
      ['grant', undefined, site],
      ['decision', 'ann', site],
      ['call', 'ann', site],
      ['revocation', undefined, site],
    ],
  );
  assert.doesNotMatch(lines.join(), /hunter2|Bank|Password/);
  await rig.settings({ lock: false, uploadFolders: ['/srv/private'] });
  await until(() =>
    readFileSync(join(rig.home, 'audit.jsonl'), 'utf8').includes('"settings: lock=false uploadFolders"'),
  );
});
