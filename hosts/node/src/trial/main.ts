import { Command } from 'commander';
import { Problem } from '../state/problem.ts';
import { ProfileInUse } from './browser.ts';
import { runTrial, type TrialOptions } from './trial.ts';

const options = new Command('tabduct trial')
  .description('try Tabduct in a browser profile of its own')
  .option('--headless', 'show no window; the default where there is no display')
  .option('--once', 'end after the demo task')
  .parse()
  .opts<TrialOptions>();

runTrial(options).catch((error: unknown) => {
  console.error(`tabduct: ${error instanceof Error ? error.message : error}`);
  if (error instanceof ProfileInUse) console.error('A trial is running already. End it with Ctrl-C first.');
  if (error instanceof Problem) console.error(error.fix);
  process.exitCode = 1;
});
