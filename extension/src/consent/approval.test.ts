import assert from 'node:assert/strict';
import { test } from 'node:test';
import { accessTo } from './access.ts';
import { openRisks } from './approval.ts';
import { DEFAULT_SETTINGS, INITIAL_CONSENT } from './state.ts';
import { applyUserChange } from './user-changes.ts';

const consentAfter = (...changes) =>
  changes.reduce((consent, each) => applyUserChange(consent, each, 0), INITIAL_CONSENT);
const upload = (...paths) => ({ action: 'upload', files: paths.map((path) => ({ path, size: 1, modified: 0 })) });
const here = { agent: 'ann', origin: 'https://a.test' };

test('a waiver holds on its own origin only, and never for uploads', () => {
  const waivers = ['script', 'upload'].map((risk) => ({ ...here, risk }));
  const { shares, settings } = consentAfter({ type: 'share_everything' }, { type: 'waive', share: 1, waivers });
  const context = { ...here, share: shares[0], level: 'act', settings };
  assert.deepEqual(openRisks({ action: 'script' }, context), []);
  assert.deepEqual(openRisks({ action: 'script' }, { ...context, origin: 'https://b.test' }), ['script']);
  assert.deepEqual(openRisks(upload('/srv/a'), context), ['upload']);
});

test('an allowed folder covers what is in it, and no look-alike', () => {
  const settings = { ...DEFAULT_SETTINGS, uploadFolders: ['/srv/out/', 'C:\\Out', ' '] };
  const asks = (...paths) => openRisks(upload(...paths), { ...here, level: 'full', settings }).length > 0;
  assert.deepEqual([asks('/srv/out/a/b.txt'), asks('C:\\Out\\b.txt')], [false, false]);
  assert.deepEqual([asks('/srv/outer/b.txt'), asks('/srv/out/a', '/srv/b')], [true, true]);
});

test('on a site of a category set to ask, even a full share approves every change', () => {
  const url = 'https://example.gov/';
  const consent = consentAfter(
    { type: 'settings', settings: { filter: { ...DEFAULT_SETTINGS.filter, categories: { government: 'ask' } } } },
    { type: 'share_tab', tab: 1, url, options: { level: 'full' } },
  );
  assert.equal(accessTo(consent, 'ann', { id: 1, url }, 0).level, 'ask');
});
