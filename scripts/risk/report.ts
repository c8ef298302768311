import { BY_SITE } from '../../extension/src/consent/risk/labelled/by-site.ts';
import { score } from '../../extension/src/consent/risk/labelled/score.ts';
import { TUNING } from '../../extension/src/consent/risk/labelled/tuning.ts';
import { MORE_TUNING } from '../../extension/src/consent/risk/labelled/tuning-more.ts';
import { VARIED } from '../../extension/src/consent/risk/labelled/varied.ts';

const SETS = { Tuning: [TUNING, MORE_TUNING], Varied: [VARIED], 'By site': [BY_SITE] };
const ALL = Object.values(SETS).flat();

for (const [name, sets] of Object.entries(SETS)) {
  const { risky, ordinary, missed, needless } = score(...sets);
  console.log(
    `${name}: ${risky - missed.length} of ${risky} risky steps ask, and ${needless.length} of ${ordinary} ordinary ones`,
  );
  for (const step of missed) console.log(`  missed    ${step}`);
  for (const step of needless) console.log(`  needless  ${step}`);
}

const rounds = 100;
const { risky, ordinary } = score(...ALL);
const start = performance.now();
for (let round = 0; round < rounds; round++) score(...ALL);
const microseconds = ((performance.now() - start) * 1000) / rounds / (risky + ordinary);
console.log(`${microseconds.toFixed(0)} µs a step`);
