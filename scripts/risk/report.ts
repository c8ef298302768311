import { HELD_OUT } from '../../extension/src/consent/risk/labelled/held-out.ts';
import { score } from '../../extension/src/consent/risk/labelled/score.ts';
import { TUNING } from '../../extension/src/consent/risk/labelled/tuning.ts';
import { MORE_TUNING } from '../../extension/src/consent/risk/labelled/tuning-more.ts';

for (const [name, sets] of Object.entries({ Tuning: [TUNING, MORE_TUNING], 'Held out': [HELD_OUT] })) {
  const { risky, ordinary, missed, needless } = score(...sets);
  console.log(
    `${name}: ${risky - missed.length} of ${risky} risky steps ask, and ${needless.length} of ${ordinary} ordinary ones`,
  );
  for (const step of missed) console.log(`  missed    ${step}`);
  for (const step of needless) console.log(`  needless  ${step}`);
}

const rounds = 100;
const { risky, ordinary } = score(TUNING, MORE_TUNING, HELD_OUT);
const start = performance.now();
for (let round = 0; round < rounds; round++) score(TUNING, MORE_TUNING, HELD_OUT);
const microseconds = ((performance.now() - start) * 1000) / rounds / (risky + ordinary);
console.log(`${microseconds.toFixed(0)} µs a step`);
