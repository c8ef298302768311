import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BY_SITE } from './by-site.ts';
import { score } from './score.ts';
import { TUNING } from './tuning.ts';
import { MORE_TUNING } from './tuning-more.ts';
import { VARIED } from './varied.ts';

const { risky, ordinary, missed, needless } = score(TUNING, MORE_TUNING, VARIED, BY_SITE);

test('at least 95% of the risky steps in the labelled set ask', () => {
  assert.ok(missed.length / risky <= 0.05, missed.join('\n'));
});

test('under 3% of the ordinary steps in the labelled set ask', () => {
  assert.ok(needless.length / ordinary < 0.03, needless.join('\n'));
});
