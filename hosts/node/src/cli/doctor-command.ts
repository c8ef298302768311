import type { Command } from 'commander';
import { type Check, runDoctor } from '../setup/doctor/doctor.ts';
import { thisMachine } from '../setup/machine.ts';
import { stateHome } from '../state/home.ts';

const LABELS: Record<Check['status'], string> = { ok: 'ok', warn: 'warn', fail: 'FAIL', skip: 'skip' };

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('follow the chain from Node to a real call, and name the first broken link')
    .option('--fix', 'mend what can be mended safely')
    .option('--json', 'print the report as JSON')
    .action(async ({ fix, json }: { fix?: boolean; json?: boolean }) => {
      const report = await runDoctor({ home: stateHome(), machine: thisMachine(), fix });
      console.log(json ? JSON.stringify(report, null, 2) : render(report.checks));
      process.exitCode = report.ok ? 0 : 1;
    });
}

function render(checks: Check[]): string {
  const lines = checks.flatMap(({ link, status, detail, fix, fixed }) => [
    `${LABELS[status].padEnd(5)} ${link}: ${detail}`,
    ...(fixed ? [`      Mended: ${fixed}`] : []),
    ...(fix ? [`      Fix: ${fix}`] : []),
  ]);
  const broken = checks.find(({ status }) => status === 'fail');
  return [...lines, '', broken ? `First broken link: ${broken.link}. ${broken.fix}` : 'Tabduct works.'].join('\n');
}
