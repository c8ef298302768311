import assert from 'node:assert/strict';
import { test } from 'node:test';
import { judgeSite, mayReadFrame, parsePattern } from './filter.ts';
import { isSameSite, parseSite, siteOf } from './origins.ts';

const blocking = (...block) => ({ mode: 'block', block: block.map(parsePattern), allow: [], categories: {} });

test('patterns are read as people type and paste them', () => {
  const cases = {
    ' Example.COM ': 'example.com',
    'https://user:pw@example.com/a?b=c:80': 'example.com',
    '*.example.com': '*.example.com',
    '.example.com': '*.example.com',
    'https://*.example.com/*': '*.example.com',
    '*://*.example.com/*': '*.example.com',
    'localhost:3000': 'localhost:3000',
    'example.com:80': 'example.com:80',
    'example.com.': 'example.com',
    'bücher.de': 'xn--bcher-kva.de',
    '[::1]:8080': '[::1]:8080',
    '[::1]': '[::1]',
  };
  for (const [text, pattern] of Object.entries(cases)) assert.equal(parsePattern(text), pattern, text);
  for (const text of ['', '*', 'two words', 'ftp://example.com', 'a*b.com'])
    assert.equal(parsePattern(text), undefined, text);
});

test('a block list matches its sites in every spelling, and no look-alike', () => {
  const filter = blocking('example.com', '*.bank.test', 'localhost:3000', 'bücher.de');
  const blocked = [
    'https://example.com:8443/',
    'https://www.EXAMPLE.com./',
    'blob:https://example.com/1',
    'view-source:https://example.com/',
    'wss://example.com/socket',
    'https://bank.test/',
    'https://a.b.bank.test/',
    'http://localhost:3000/',
    'https://BÜCHER.de/',
  ];
  const allowed = [
    'https://notexample.com/',
    'https://example.com.evil.test/',
    'https://mybank.test/',
    'http://localhost:3001/',
  ];
  for (const url of blocked) assert.equal(judgeSite(filter, url), 'block', url);
  for (const url of allowed) assert.equal(judgeSite(filter, url), 'allow', url);
});

test('an allow list excludes everything else, local files included', () => {
  const filter = { mode: 'allow', block: [], allow: ['a.test'], categories: {} };
  const verdicts = ['http://a.test/', 'about:blank', 'http://b.test/', 'file:///etc/passwd'].map((url) =>
    judgeSite(filter, url),
  );
  assert.deepEqual(verdicts, ['allow', 'allow', 'block', 'block']);
});

test('a frame is read only if its own site may be', () => {
  const filter = { ...blocking('b.test'), categories: { government: 'ask' } };
  const mayRead = (url) => mayReadFrame(filter, 'http://a.test/', url);
  for (const url of ['http://c.test/', 'about:srcdoc', 'data:text/html,x']) assert.ok(mayRead(url), url);
  for (const url of [
    'http://b.test/',
    'blob:http://b.test/1',
    'https://irs.gov/',
    'chrome-extension://abc/',
    'file:///x',
  ])
    assert.ok(!mayRead(url), url);
});

test('the lock allows www and an upgrade to https, and nothing else', () => {
  assert.ok(isSameSite('http://example.com', 'https://www.example.com/a'));
  assert.ok(isSameSite('https://www.example.com', 'https://example.com/'));
  for (const url of [
    'http://example.com/',
    'https://app.example.com/',
    'https://example.com:444/',
    'https://example.com@evil.test/',
  ])
    assert.ok(!isSameSite('https://example.com', url), url);
  assert.ok(!isSameSite('file:///a.html', 'file:///b.html'));
});

test("a site's short name never holds a path", () => {
  const names = ['https://a.test:8/x?y', 'file:///home/x.html', 'data:text/html,secret', 'about:blank'].map(siteOf);
  assert.deepEqual(names, ['a.test:8', 'file:', 'data:', 'about:blank']);
  assert.equal(parseSite('Example.com/page'), 'http://example.com');
});
