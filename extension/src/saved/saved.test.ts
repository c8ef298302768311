import assert from 'node:assert/strict';
import { test } from 'node:test';
import { echoesIn, hideFromNowOn, hideSecrets } from './echoes.ts';
import { addDraft, applyPresetChange, isForPage, parseMatch } from './presets.ts';
import { applySecretChange, isForOrigin, parseSecretSite } from './secrets.ts';

const store = (secrets) => hideFromNowOn(Object.entries(secrets).map(([name, value]) => ({ name, value, sites: [] })));

test('a secret is found in each spelling that pages and formats give it', () => {
  const value = 'p@ss w*rd_"é😀\\<&+/?';
  store({ pw: value });
  const html = value.replace(/[<&"]/g, (sign) => ({ '<': '&lt;', '&': '&amp;', '"': '&#34;' })[sign]);
  const json = JSON.stringify(value).slice(1, -1);
  const spellings = [
    value,
    value.toUpperCase(),
    html,
    new TextDecoder('windows-1252').decode(Buffer.from(value)),
    json,
    JSON.stringify(json).slice(1, -1),
    json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    value.replace(/[*_\\]/g, '\\$&'),
    encodeURIComponent(value),
    encodeURIComponent(encodeURIComponent(value)),
    new URLSearchParams({ v: value }).toString().slice(2),
  ];
  for (const spelling of spellings) assert.equal(hideSecrets(`a${spelling}b`), 'a{{SECRET:pw}}b', spelling);
  for (const user of ['al', 'ada', 'anna']) {
    for (const encoding of ['base64', 'base64url'])
      assert.match(hideSecrets(Buffer.from(`${user}:${value}`).toString(encoding)), /^.{0,8}\{\{SECRET:pw\}\}.{0,3}$/);
  }
});

test('a short secret counts only where it stands alone, and an old value stays hidden', () => {
  store({ pin: '4711', secret: 'secret', long: 'secret-and-more' });
  const hidden = hideSecrets('e4711 47112 4711 %224711%22 secret-and-more secret');
  assert.equal(hidden, 'e4711 47112 {{SECRET:pin}} %22{{SECRET:pin}}%22 {{SECRET:long}} {{SECRET:secret}}');
  assert.equal(hideSecrets(hidden), hidden);
  assert.deepEqual(echoesIn('PIN4711'), [{ name: 'pin', text: '4711' }]);
  store({ pin: '0815' });
  assert.equal(hideSecrets('4711 0815'), '{{SECRET:pin}} {{SECRET:pin}}');
});

test('a number is found however its digits are grouped', () => {
  store({ card: '4111 2222 33334444' });
  for (const spelling of ['4111222233334444', '4111-2222-3333-4444', '4111%202222%203333%204444'])
    assert.equal(hideSecrets(spelling), '{{SECRET:card}}');
});

test('a long value that was cut short is hidden too, and a short start of it confirms no guess', () => {
  const token = `tok_${'0123456789'.repeat(9)}`;
  store({ token });
  assert.equal(hideSecrets(`"${token.slice(0, 60)}…" "${token.slice(0, 12)}…"`), '"{{SECRET:token}}…" "tok_01234567…"');
});

test('the longest values and the most secrets can be searched for', () => {
  const all = Array.from({ length: 99 }, (_, index) => [`s${index}`, `${index}-Tr0ub4dor&3_x!${index}`]);
  const longest = '\\é- &'.repeat(52).slice(0, 256);
  store({ ...Object.fromEntries(all), longest });
  const hidden = hideSecrets(`${'\\ '.repeat(5000)}${all[42][1]} ${longest}`);
  assert.equal(hidden.slice(10_000), '{{SECRET:s42}} {{SECRET:longest}}');
});

test("a secret's sites take no look-alike, and no unencrypted page unless the user wrote http://", () => {
  const fits = (site, origin) => isForOrigin({ sites: [parseSecretSite(site)] }, origin);
  const cases = [
    ['https://Example.com/login ', 'https://www.example.com', true],
    ['example.com', 'http://example.com', false],
    ['example.com', 'https://sub.example.com', false],
    ['example.com', 'https://example.com.evil.org', false],
    ['*.example.com', 'https://sub.example.com', true],
    ['*.example.com', 'https://notexample.com', false],
    ['http://intranet', 'http://intranet', true],
    ['localhost:3000', 'http://localhost:3000', true],
    ['localhost:3000', 'http://localhost:3001', false],
    ['example.com', 'null', false],
  ];
  for (const [site, origin, expected] of cases) assert.equal(fits(site, origin), expected, `${site} ${origin}`);
  const saved = applySecretChange([], { type: 'save_secret', name: 'pw', value: 'abcdef', sites: ['a.com'] });
  const moved = applySecretChange(saved, { type: 'save_secret', name: 'pw', sites: ['b.com'] });
  assert.deepEqual(moved, [{ name: 'pw', value: 'abcdef', sites: ['b.com'] }]);
  assert.throws(() => applySecretChange([], { type: 'save_secret', name: 'pw', value: 'abcdef', sites: [] }));
});

test('a pattern is a site and a path', () => {
  const cases = [
    ['Example.com', 'https://example.com/any?x', true],
    ['*://*.example.com/*', 'https://a.example.com/', true],
    [' https://example.com/issues/* ', 'https://example.com/issues/1#x', true],
    ['example.com/issues/*', 'https://example.com/pulls/issues/1', false],
    ['example.com/*/edit', 'https://example.com/a/b/edit', true],
    ['example.com/a*a', 'https://example.com/a', false],
    ['example.com/café', 'https://example.com/caf%C3%A9', true],
    ['example.com/*', 'https://evil.org/example.com/', false],
  ];
  for (const [text, url, expected] of cases) assert.equal(isForPage({ match: parseMatch(text) }, url), expected, text);
  assert.equal(parseMatch('/issues/*'), undefined);
});

test('a tick counts only for the draft that the user saw, and replaces only its namesake on that site', () => {
  const content = (match, code) => ({ name: 'n', match, css: '', code });
  const save = (presets, match, id) =>
    applyPresetChange(presets, { type: 'save_preset', content: content(match, id) }, id);
  const own = save(save([], 'a.com/*', 'a'), 'b.com/*', 'b');
  const swapped = addDraft(
    addDraft(own, content('a.com/*', 'seen'), 'agent', 'seen'),
    content('a.com/*', 'new'),
    'agent',
    'new',
  );
  const running = (id) =>
    applyPresetChange(swapped, { type: 'tick_preset', id, ticked: true }, '').flatMap((each) =>
      each.ticked ? each.code : [],
    );
  assert.deepEqual(running('seen'), ['a', 'b']);
  assert.deepEqual(running('new'), ['b', 'new']);
});
