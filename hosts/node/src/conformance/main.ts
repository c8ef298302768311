import { Command, InvalidArgumentError, Option } from 'commander';
import { type CheckResult, isSelected } from '../../../../protocol/conformance/check.ts';
import { checkHost, PROFILES } from '../../../../protocol/conformance/host/run.ts';
import { formatResult, tally } from '../../../../protocol/conformance/report.ts';
import { PROTOCOL_VERSION } from '../../../../protocol/constants.ts';
import { messageOf } from '../../../../protocol/wire/errors.ts';

const EXIT = { conforms: 0, fails: 1, cannotRun: 2 };

interface Flags {
  profile: keyof typeof PROFILES;
  only: string[];
  timeout: number;
  slow?: boolean;
  json?: boolean;
}

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds >= 1 && seconds <= 3600) return seconds;
  throw new InvalidArgumentError('Give a number of seconds from 1 to 3600.');
}

async function run(command: string[], { profile, only, timeout, slow, json }: Flags): Promise<void> {
  const unknown = only.find((wanted) => !PROFILES[profile].some(({ clause }) => isSelected(clause, [wanted])));
  if (unknown !== undefined) throw new Error(`The profile ${profile} has no check for ${JSON.stringify(unknown)}.`);
  const controller = new AbortController();
  const interrupt = (): void => controller.abort(new Error('Interrupted.'));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, interrupt);
  process.stdout.on('error', interrupt);

  const results: CheckResult[] = [];
  const options = { command, profile, only, slow, patienceMs: timeout * 1000, signal: controller.signal };
  for await (const result of checkHost(options)) {
    results.push(result);
    if (!json) console.log(formatResult(result));
  }
  const { passed, failed, skipped } = tally(results);
  const report = { version: 1, protocolVersion: PROTOCOL_VERSION, profile, ok: failed === 0, checks: results };
  const summary = `\nProfile ${profile}: ${passed} passed, ${failed} failed, ${skipped} skipped.`;
  console.log(json ? JSON.stringify(report, null, 2) : `${summary} The numbers are clauses of protocol/PROTOCOL.md.`);
  exit(failed === 0 ? EXIT.conforms : EXIT.fails);
}

/** A check that was cut short may still have timers running. */
function exit(code: number): void {
  process.stdout.write('', () => process.exit(code));
}

new Command('tabduct conformance')
  .description('Checks a host against the wire protocol. It plays the extension and the agent, and needs no browser.')
  .argument('<command...>', 'the host and its arguments, after any options')
  .addOption(
    new Option('--profile <name>', 'host: one browser; hub: several').choices(Object.keys(PROFILES)).default('host'),
  )
  .option('--only <clauses>', 'run only these sections or clauses, such as 5,6.12', (list) => list.split(','), [])
  .option('--timeout <seconds>', 'how long to wait for what should happen at once', parseSeconds, 10)
  .option('--slow', "also wait out a call's deadline, which takes a minute")
  .option('--json', 'print the results as JSON')
  .passThroughOptions()
  .addHelpText('after', '\nExit code: 0 if no check fails, 1 if one does, 2 if the checks could not run.')
  .showHelpAfterError('Example: tabduct conformance --profile hub -- node hosts/node/dist/host.cjs')
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.cannotRun))
  .action(run)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(`tabduct conformance: ${messageOf(error)}`);
    exit(EXIT.cannotRun);
  });
