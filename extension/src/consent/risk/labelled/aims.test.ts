import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HELD_OUT } from './held-out.ts';
import { HELD_OUT_SITES } from './held-out-sites.ts';
import { score } from './score.ts';
import { TUNING } from './tuning.ts';
import { MORE_TUNING } from './tuning-more.ts';

const { risky, ordinary, missed, needless } = score(TUNING, MORE_TUNING, HELD_OUT, HELD_OUT_SITES);

test('at least 95% of the risky steps in the labelled set ask', () => {
  assert.ok(missed.length / risky <= 0.05, missed.join('\n'));
});

test('under 3% of the ordinary steps in the labelled set ask', () => {
  assert.ok(needless.length / ordinary < 0.03, needless.join('\n'));
});
